"""Sets each decision of a finished hand beside what else the player could have done."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.game import AnyGame, Move, Step, TurnBased, View
from engine.games.clock import Clock
from engine.games.sealed_bets import SealedBets
from engine.games.smallest_number import SmallestNumber
from engine.games.unique_bid import UniqueBid
from engine.policy import Floats, Node, Policy
from engine.solvers import FEW_HANDS, few_hands, lowest_unique, sealed_bets
from engine.solvers.best_response import evaluate
from engine.solvers.tree import hand_chances, public_tree

# In units. At any one hand a policy is only about this exact, so a smaller loss counts as a tie.
TIE = 0.02
TREMBLE = 1e-6


class Side(NamedTuple):
    """One player's side of a finished hand."""

    turns: tuple[tuple[View, Move], ...]
    """What they saw each time that they were asked, and what they did."""
    end: View
    payoff: int


class Decision(NamedTuple):
    view: View
    made: Move
    moves: tuple[Move, ...]
    mix: Floats
    """How often the policy makes each move here."""
    worth: Floats
    """What each move expects, in units, against rivals who play the policy."""
    open_ended: bool = False
    """The hand ended before the move was tested, so it counts as the best of `made` or more."""

    @property
    def loss(self) -> float:
        """What the move expects less than the best one. Exactly 0 for a tie."""
        made = self.moves.index(self.made)
        loss = float(
            self.worth.max() - self.worth[made : None if self.open_ended else made + 1].max()
        )
        return loss if loss > TIE else 0

    @property
    def ties(self) -> list[Move]:
        """The best moves, the policy's favourite first."""
        best = np.flatnonzero(self.worth >= self.worth.max() - TIE)
        return [self.moves[index] for index in sorted(best, key=lambda index: -self.mix[index])]


def side_of(game: AnyGame, states: Sequence[object], moves: Sequence[Move], seat: int) -> Side:
    """From each state of a finished hand, and one seat's moves in order."""
    *steps, result = map(game.next_step, states)
    assert not isinstance(result, Step)
    asked = [
        game.view(state, seat)
        for state, step in zip(states, steps, strict=False)
        if isinstance(step, Step) and seat in step.asks
    ]
    turns = tuple(zip(asked, moves, strict=True))
    return Side(turns, game.view(states[-1], seat), result.payoffs[seat])


class Judge:
    """Weighs moves against rivals who all play one policy."""

    def __init__(self, game: AnyGame, seats: int, policy: Policy) -> None:
        self._game, self._seats, self._policy = game, seats, policy

    def decisions(self, side: Side) -> Iterator[Decision]:
        if isinstance(self._game, Clock):
            yield self._drop_price(self._game, side)
            return
        for view, made in side.turns:
            if view.line in self._policy:
                yield self._weigh(view, made)

    def _drop_price(self, game: Clock, side: Side) -> Decision:
        """However it came about, a hand on the clock is one decision: where to drop."""
        end, first_view = side.end, side.turns[0][0]
        dropped = any(seat == end.seat for seat, _ in end.actions)
        if dropped or not end.actions:
            return self._weigh(first_view, game.ladder[end.stage - 1])
        return self._weigh(first_view, game.ladder[end.stage])._replace(open_ended=True)

    def _weigh(self, view: View, made: Move) -> Decision:
        game, node, hand = self._game, self._policy[view.line], view.hand or 0
        moves, mix = node.actions, node.mix(hand, game.hand_values)
        if isinstance(game, SmallestNumber):
            return Decision(view, made, *self._picks(game, node, int(made)))
        if isinstance(game, TurnBased):
            return Decision(view, made, moves, mix, self._turn_worths[view.line][hand])
        assert isinstance(game, SealedBets | Clock)
        return Decision(view, made, moves, mix, self._bet_worths(game, node, hand))

    def _picks(
        self, game: SmallestNumber, node: Node, made: int
    ) -> tuple[tuple[Move, ...], Floats, Floats]:
        """The picks that rivals make, the next one up, and mine if it is higher still."""
        mix = np.append(node.rows[0], 0)[: game.largest_pick(self._seats)]
        moves, worth = tuple(range(1, len(mix) + 1)), lowest_unique.payoffs(game, self._seats, mix)
        if made in moves:
            return moves, mix, worth
        wins = lowest_unique.outcomes(mix, self._seats - 1)[0][-1]
        dearer = (made - moves[-1]) / game.stake * wins if isinstance(game, UniqueBid) else 0
        return (*moves, made), np.append(mix, 0), np.append(worth, worth[-1] - dearer)

    def _bet_worths(self, game: SealedBets | Clock, node: Node, hand: int) -> Floats:
        values = game.hand_values
        if isinstance(game, SealedBets) and values <= FEW_HANDS:
            rows = np.array([node.mix(each, values) for each in range(values)])
            worth: Floats = few_hands.worth(game, self._seats, rows)[hand]
            return worth
        bets = np.array(game.ladder) / game.ante
        beneath, weighted = sealed_bets.lower_bets(node.rows, bets)
        row, within = divmod(hand, values // len(node.rows))
        tied = node.rows[row] / values
        weaker = node.rows[:row].sum(axis=0) / len(node.rows) + within * tied
        return sealed_bets.showdown(
            beneath + weaker, tied, weighted + weaker * bets, bets, self._seats
        )

    @cached_property
    def _turn_worths(self) -> dict[str, Floats]:
        assert isinstance(self._game, TurnBased)
        root, chances = public_tree(self._game), hand_chances(self._game, self._game.hand_values)
        # People go where the policy never would, and must be judged there too.
        shaky = {
            line: Node(node.actions, node.rows + TREMBLE) for line, node in self._policy.items()
        }
        return evaluate(root, chances, 0, shaky)[1] | evaluate(root, chances, 1, shaky)[1]
