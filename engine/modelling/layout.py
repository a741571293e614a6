"""A game cut down to what can be learnt of a player: ranges of hands, by groups of moves."""

from dataclasses import dataclass
from functools import cached_property
from math import gcd
from weakref import WeakKeyDictionary

import numpy as np

from engine.family import Habits, SealedModel, family_of
from engine.game import AnyGame, Move, TurnBased
from engine.policy import Floats, Indexes, Node, Policy
from engine.solvers.best_response import mixes_at
from engine.solvers.lowest_unique import NUMBERS
from engine.solvers.sequence_form import RANGES
from engine.solvers.tree import Point, hand_chances, public_tree

BANDS = 10
MOST_SINGLE_MOVES = NUMBERS + 1
MIDDLE_GROUPS = 8
NEVER = 1e-12


@dataclass(frozen=True, eq=False)
class Spot:
    """A point at which a player has a choice."""

    mover: int
    moves: tuple[Move, ...]
    groups: Indexes
    """For each move."""
    rows: Floats
    """The equilibrium: ranges by moves."""
    balanced: Floats
    """The equilibrium: bands by groups."""
    arrivals: Floats
    """Each band's share of the hands that the equilibrium brings here."""


@dataclass(frozen=True, eq=False)
class Layout:
    """Responses are worked out on narrow ranges of hands. Habits are counted in wider bands."""

    game: AnyGame
    seats: int
    spots: dict[str, Spot]
    chances: Floats
    """Movers by ranges. Where all move at once, every seat is mover 0."""
    bands: Indexes
    """For each range."""
    root: Point | None

    @cached_property
    def habits(self) -> Habits:
        habits = family_of(self.game).habits
        assert habits is not None
        return habits

    def worth(self, plays: Floats) -> Floats:
        """Where all move at once: ranges by moves, for each way that all rivals might play."""
        return _sealed_model(self.game).worth(self.seats, plays)

    def range_of(self, hand: int | None) -> int:
        return (hand or 0) * len(self.bands) // self.game.hand_values

    def balanced(self) -> dict[str, Node]:
        return {line: Node(spot.moves, spot.rows) for line, spot in self.spots.items()}


# Weak keys, so that a layout never keeps a large equilibrium alive.
_LAYOUTS: WeakKeyDictionary[Node, Layout] = WeakKeyDictionary()


def layout_of(game: AnyGame, seats: int, equilibrium: Policy) -> Layout:
    layout = _LAYOUTS.get(equilibrium[""])
    if layout is None or (layout.game, layout.seats) != (game, seats):
        layout = _LAYOUTS[equilibrium[""]] = _lay_out(game, seats, equilibrium)
    return layout


def reaches(root: Point, chances: Floats, policy: Policy) -> dict[str, Floats]:
    """For each point, seats by ranges: the chance of holding that hand and playing to there."""
    found = {}

    def walk(point: Point, reach: Floats) -> None:
        if point.fresh:
            reach = np.stack([chances[0] * reach[0].sum(), reach[1]])
        found[point.line] = reach
        mixes = mixes_at(policy, point, chances.shape[1])
        for child, shares in zip(point.after.values(), mixes.T, strict=True):
            if isinstance(child, Point):
                onward = reach.copy()
                onward[point.mover] *= shares + NEVER  # Unplayed lines need hands too.
                walk(child, onward)

    walk(root, chances)
    return found


def tally(table: Floats, bands: Indexes, groups: Indexes) -> Floats:
    """Adds up ranges by moves into bands by groups."""
    by_band = np.add.reduceat(table, np.unique(bands, return_index=True)[1])
    return np.add.reduceat(by_band, np.unique(groups, return_index=True)[1], axis=1)


def _lay_out(game: AnyGame, seats: int, equilibrium: Policy) -> Layout:
    if isinstance(game, TurnBased):
        ranges = gcd(game.hand_values, RANGES)
        root, chances, bands = public_tree(game), hand_chances(game, ranges), _bands(ranges)
        reach = reaches(root, chances, equilibrium)
        spots = {
            point.line: _spot(
                point.mover,
                Node(tuple(point.after), mixes_at(equilibrium, point, ranges)),
                reach[point.line][point.mover],
                bands,
            )
            for point in root.points()
            if len(point.after) > 1
        }
        return Layout(game, seats, spots, chances, bands, root)
    node = _sealed_model(game).coarse(seats, equilibrium[""])
    ranges = len(node.rows)
    chances, bands = np.full((1, ranges), 1 / ranges), _bands(ranges)
    return Layout(game, seats, {"": _spot(0, node, chances[0], bands)}, chances, bands, None)


def _sealed_model(game: AnyGame) -> SealedModel:
    habits = family_of(game).habits
    assert habits is not None and habits.sealed is not None
    return habits.sealed


def _bands(ranges: int) -> Indexes:
    return np.arange(ranges) * min(BANDS, ranges) // ranges


def _groups(moves: int) -> Indexes:
    """Each move's group. On a long ladder both ends stand alone, and groups widen as bets grow."""
    if moves <= MOST_SINGLE_MOVES:
        return np.arange(moves)
    middle = np.sqrt(np.linspace(0, 1, moves - 2, endpoint=False)) * MIDDLE_GROUPS // 1
    return np.unique([-1, *middle, MIDDLE_GROUPS], return_inverse=True)[1]


def _spot(mover: int, node: Node, reach: Floats, bands: Indexes) -> Spot:
    groups, reach = _groups(len(node.actions)), reach / reach.sum()
    table = tally(node.rows * (reach[:, None] + NEVER), bands, groups)
    balanced = table / table.sum(axis=1, keepdims=True)
    arrivals = np.bincount(bands, reach).astype(float)
    return Spot(mover, node.actions, groups, node.rows, balanced, arrivals)
