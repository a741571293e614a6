"""House players: a view in, a move out."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType

from engine.families import bettors, turns, unique_numbers
from engine.game import AnyGame, Ask, Move, TurnBased, View
from engine.games.clock import Clock
from engine.games.sealed_bets import SealedBets
from engine.games.sealed_poker import SealedPoker
from engine.games.smallest_number import SmallestNumber
from engine.games.unique_bid import UniqueBid
from engine.opponents import collusion, shark
from engine.policy import Policy

NASH = "nash"
SHARK = "shark"
TEXTBOOK = "textbook"
MANIAC = "maniac"
ROCK = "rock"
EAGER = "eager"
PATIENT = "patient"
PARTNER = "partner"
RANDOM = "random"
OPPONENTS = {
    NASH: "plays the equilibrium",
    SHARK: "learns your habits, and punishes them",
    TEXTBOOK: "plays by the book, mistakes included",
    MANIAC: "always makes the most aggressive move",
    ROCK: "waits for a good hand, and never bluffs",
    EAGER: "picks low numbers too often",
    PATIENT: "picks high numbers too often",
    PARTNER: "two or more of them collude",
    RANDOM: "moves at random",
}

Player = Callable[[View, Ask, float], Move]
"""A move, from a view, an ask and a uniform fraction."""

_ONE_BET_A_HAND = {TEXTBOOK: bettors.textbook, ROCK: bettors.rock}
_STOP_CHANCES = {EAGER: 0.6, TEXTBOOK: 0.5, PATIENT: 0.4}
_NO_READS: Mapping[int, shark.Read] = MappingProxyType({})


def opponents_for(game: AnyGame) -> list[str]:
    """The bots that can play a game."""
    names = {NASH, SHARK, TEXTBOOK, RANDOM}
    if isinstance(game, SmallestNumber):
        names |= {EAGER, PATIENT}
    if isinstance(game, SealedBets | Clock | TurnBased):
        names |= {MANIAC, ROCK}
    if isinstance(game, SealedBets | SmallestNumber):
        names.add(PARTNER)
    return [name for name in OPPONENTS if name in names]


def choose(
    name: str,
    game: AnyGame,
    seats: int,
    equilibrium: Policy,
    view: View,
    ask: Ask,
    fraction: float,
    partners: Sequence[View] = (),
    reads: Mapping[int, shark.Read] = _NO_READS,
) -> Move:
    """A bot's move. `partners` are the other partners' views, and `reads` are by rival's seat."""
    if (settled := settled_move(ask)) is not None:
        return settled
    if name == SHARK:
        return shark.move(game, seats, equilibrium, reads, view, ask, fraction)
    if name == PARTNER and partners:
        return collusion.move(view, partners, ask)
    return fixed_player(name, game, seats, equilibrium)(view, ask, fraction)


def settled_move(ask: Ask) -> Move | None:
    """The move, if no bot has anything to decide: its own standing order, or the only one."""
    if ask.standing and ask.default is not None:
        return ask.default
    return ask.moves[0] if len(ask.moves) == 1 else None


def fixed_player(name: str, game: AnyGame, seats: int, equilibrium: Policy) -> Player:
    """A fixed bot, looked up once for many hands. It is not for settled moves."""
    if _has_one_bet_a_hand(name, game):
        # A table of those bets is up to a thousand times smaller than their policy.
        rungs = _ONE_BET_A_HAND[name](game, seats)
        return lambda view, ask, _: ask.moves[rungs.item(view.hand or 0)]
    policy, hand_values = policy_of(name, game, seats, equilibrium), game.hand_values
    if len(policy) == 1:  # As in every sealed game, so there is no line to spell out.
        (node,) = policy.values()
        return lambda view, _, fraction: node.draw(view.hand, hand_values, fraction)
    return lambda view, _, fraction: policy[view.line].draw(view.hand, hand_values, fraction)


def policy_of(name: str, game: AnyGame, seats: int, equilibrium: Policy) -> Policy:
    """What a fixed bot plays. A partner with no team, and a shark with no read, play as `nash`."""
    if name in (NASH, SHARK, PARTNER):
        return equilibrium
    build = _large_policy if _has_one_bet_a_hand(name, game) else _small_policy
    return build(name, game, seats) or equilibrium


def _has_one_bet_a_hand(name: str, game: AnyGame) -> bool:
    if name == ROCK:
        return isinstance(game, SealedBets | Clock)
    return name == TEXTBOOK and isinstance(game, SealedPoker | Clock)


@lru_cache(maxsize=4)
def _large_policy(name: str, game: bettors.Laddered, seats: int) -> Policy:
    return bettors.as_policy(game, _ONE_BET_A_HAND[name](game, seats))


@lru_cache(maxsize=32)
def _small_policy(name: str, game: AnyGame, seats: int) -> Policy | None:
    """None where the textbook has nothing to say."""
    if name not in opponents_for(game):
        raise ValueError(f"{name} does not play {game.key}.")
    match game:
        case TurnBased():
            styles = {MANIAC: turns.maniac, ROCK: turns.rock, RANDOM: turns.uniform}
            return turns.textbook(game) if name == TEXTBOOK else styles[name](game)
        case SealedBets() | Clock() if name != TEXTBOOK:
            return bettors.maniac(game) if name == MANIAC else bettors.uniform(game)
        case SmallestNumber() if name == RANDOM:
            return unique_numbers.uniform(game.largest_pick(seats))
        case SmallestNumber() if name != TEXTBOOK or not isinstance(game, UniqueBid):
            return unique_numbers.geometric(_STOP_CHANCES[name], game.largest_pick(seats))
    return None
