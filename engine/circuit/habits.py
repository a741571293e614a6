"""The habits of the circuit's rivals. Each takes a rival's view, and the last hand's moves.

The player has seat 0 of a sealed game. In a game of two roles, no habit looks at the last hand.
"""

from collections.abc import Mapping, Sequence

from engine.circuit.rivals import Habit, Last
from engine.game import Move, View
from engine.games.clairvoyant import CLAIRVOYANT, WINNER
from engine.games.sealed_poker import RANKS
from engine.games.split_or_steal import PROMISE, SPLIT, STEAL
from engine.moves import as_number

ANTE, ALL_IN = 10, 100
# Who steals, hand by hand, in a gang of three.
_HEISTS = ((STEAL, STEAL, SPLIT), (SPLIT, SPLIT, SPLIT), (SPLIT, STEAL, STEAL))


def in_turn(*rounds: Sequence[Move]) -> Habit:
    """Goes round a list, in which each item has a move for each rival."""
    return lambda view, last: _following(rounds, last)[_nth(view)]


def always(*moves: Move) -> Habit:
    return in_turn(moves)


def _following(rounds: Sequence[Sequence[Move]], last: Last) -> Sequence[Move]:
    theirs = last[-len(rounds[0]) :]
    return rounds[(rounds.index(theirs) + 1) % len(rounds)] if theirs in rounds else rounds[0]


def _nth(view: View) -> int:
    """Which of the rivals this is."""
    return (view.seat or 0) - 1


def rock(view: View, last: Last) -> Move:
    return ALL_IN if (view.hand or 0) >= RANKS.index("9") else ANTE


def copycat(opening: Move) -> Habit:
    return lambda view, last: last[0] if last else opening


def gloater(view: View, last: Last) -> Move:
    return 2 * ANTE if last and as_number(last[1]) > as_number(last[0]) else ALL_IN


def chasers(view: View, last: Last) -> Move:
    return 1 if last[:1] == (1,) else 2 + _nth(view)


def honest(view: View, last: Last) -> Move:
    return _following(_HEISTS, last)[_nth(view)]


def fibber(view: View, last: Last) -> Move:
    plan = honest(view, last)
    if view.line == PROMISE:
        return STEAL if plan == SPLIT else SPLIT
    return plan


def wary(view: View, last: Last) -> Move:
    return _two_steal_if(view.line != PROMISE and view.actions[0][1] == SPLIT, view)


def avenger(view: View, last: Last) -> Move:
    own_choice = len(view.hands)  # It follows every seat's promise.
    return _two_steal_if(view.line != PROMISE and bool(last) and last[own_choice] == STEAL, view)


def _two_steal_if(is_provoked: bool, view: View) -> Move:
    return STEAL if is_provoked and _nth(view) < 2 else SPLIT


def stubborn(view: View, last: Last) -> Move:
    """Never checks and never folds, in the clairvoyant."""
    return "bet" if view.seat == CLAIRVOYANT else "call"


def meek(view: View, last: Last) -> Move:
    if view.seat != CLAIRVOYANT:
        return "fold"
    return "bet" if view.hand == WINNER else "check"


def threatener(view: View, last: Last) -> Move | Mapping[Move, float]:
    if view.seat != CLAIRVOYANT:
        return "fold"
    return {"bet": 1, "check": 1} if view.line and view.hand != WINNER else "bet"


def raiser(view: View, last: Last) -> Move:
    return "call" if view.line else "triple"
