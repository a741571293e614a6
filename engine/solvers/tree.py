"""A turn-based game's public tree, found by playing its own rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.game import Move, Result, Step, TurnBased
from engine.policy import Floats


class Leaf(NamedTuple):
    """The first seat's payoff in units, by how its hand compares with the other's."""

    lower: float
    equal: float
    higher: float

    def seen_from(self, seat: int) -> "Leaf":
        return Leaf(-self.higher, -self.equal, -self.lower) if seat else self

    def worth(self, rival: Floats) -> Floats:
        """To each hand, given the weight of each of the rival's hands here."""
        weaker = rival.cumsum() - rival
        stronger = rival.sum() - weaker - rival
        worth: Floats = self.higher * weaker + self.equal * rival + self.lower * stronger
        return worth


@dataclass(frozen=True)
class Point:
    line: str
    mover: int
    after: dict[Move, "Point | Leaf"]
    fresh: bool
    """The first seat has just drawn a new hand, so a game of its own begins here."""

    def points(self) -> Iterator["Point"]:
        """Itself, and all below it."""
        yield self
        for child in self.after.values():
            if isinstance(child, Point):
                yield from child.points()


def public_tree(game: TurnBased[Any]) -> Point:
    def grow(states: list[Any]) -> Point | Leaf:
        steps = [game.next_step(state) for state in states]
        if not isinstance(steps[0], Step):
            return Leaf(*(end.payoffs[0] / game.unit for end in steps if isinstance(end, Result)))
        ((mover, ask),) = steps[0].asks.items()
        after = {
            move: grow([game.advance(each, {mover: move}) for each in states]) for move in ask.moves
        }
        return Point(game.view(states[0], None).line, mover, after, game.just_redrew(states[0]))

    root = grow([game.dealt(hands) for hands in ((0, 1), (0, 0), (1, 0))])
    assert isinstance(root, Point)
    return root


def hand_chances(game: TurnBased[Any], ranges: int) -> Floats:
    """For each seat, the chance of each equal range of hands. Holding none counts as the lowest."""
    chances = np.zeros((2, game.hand_values))
    for seat in (0, 1):
        given = game.hand_chances(seat)
        chances[seat, : len(given)] = given
    by_range: Floats = chances.reshape(2, ranges, -1).sum(axis=2)
    return by_range
