"""Every point that play can reach, and where each leads, in a layer for each card turned.

A *fork* is a point at which those inside choose. A *passage* is what their choices leave, just
before the next card. Both are `Point`s, which pack into integers for NumPy to sort and find.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.games.cave_trail import (
    ALL_GEMS,
    ALL_TREASURES,
    CARDS,
    COPIES,
    DANGERS,
    TREASURES,
    Point,
)
from engine.policy import Floats, Indexes

Links = NDArray[np.int32]
Columns = Any
"""A `Point` whose every field is an array."""

_SIZES = (16, ALL_GEMS + 1, ALL_GEMS + 1, *[COPIES + 1] * len(TREASURES), len(DANGERS) + 1)
NOWHERE = -1
"""As an index it reads the last value, so a list of values is padded with a 0."""


class Layer(NamedTuple):
    """Its passages lead to the next layer's forks."""

    forks: Columns
    """In order of how many are inside."""
    leads: Links
    """Forks by how many go home: the passage, or `NOWHERE` if nobody is left."""
    staying: Indexes
    """How many are inside each passage."""
    chances: Floats
    """Passages by the cards that are survived: each treasure, and then a new danger."""
    onward: Links
    """Likewise: the fork, or `NOWHERE` after the last treasure."""
    last_gems: Floats
    """For each passage: the gems that each inside expects from the last treasure coming next."""

    def crowds(self) -> Iterator[tuple[int, slice]]:
        """Each number who may be inside, and its run of the forks."""
        ends = np.bincount(self.forks.inside).cumsum().tolist()
        return enumerate((slice(*run) for run in pairwise(ends)), 1)


class Cavern(NamedTuple):
    seats: int
    layers: list[Layer]
    """The first layer has one fork, where a hand starts."""
    forks: Columns
    """Those of every layer, in turn."""

    def by_layer(self, values: Floats) -> list[Floats]:
        """Splits a value for each of `forks`."""
        return np.split(values, np.cumsum([len(layer.leads) for layer in self.layers])[:-1])


def packed(point: Columns) -> Indexes:
    return np.asarray(np.ravel_multi_index(tuple(point), _SIZES))


def unpacked(codes: Indexes) -> Columns:
    return Point._make(map(np.ascontiguousarray, np.unravel_index(codes, _SIZES)))


def is_asked(points: Columns) -> NDArray[np.bool_]:
    """A fork before the first treasure is only passed through."""
    return np.asarray(points.turned > points.dangers)


def padded(values: Floats) -> Floats:
    return np.append(values, 0)


def binomial(count: int, chance: Floats) -> Floats:
    """For each chance: how likely it is that 0, 1 and so on of `count` players go home."""
    going, staying = [np.ones_like(chance)], [np.ones_like(chance)]
    for _ in range(count):  # Several times quicker than powers.
        going.append(going[-1] * chance)
        staying.append(staying[-1] * (1 - chance))
    return np.array([comb(count, n) * going[n] * staying[count - n] for n in range(count + 1)]).T


def cavern_of(seats: int) -> Cavern:
    codes, layers = [packed(Point(seats, 0, 0, 0, 0, 0, 0)).reshape(1)], []
    while len(codes[-1]):
        forks = unpacked(codes[-1])
        passages, leads = _listed(_after_choices(seats, forks))
        chances, reached, last_gems = _after_a_card(unpacked(passages))
        following, onward = _listed(reached)
        layers.append(Layer(forks, leads, unpacked(passages).inside, chances, onward, last_gems))
        codes.append(following)
    return Cavern(seats, layers, unpacked(np.concatenate(codes)))


def _listed(codes: Indexes) -> tuple[Indexes, Links]:
    """The distinct points, and where each code is among them."""
    is_real = codes != NOWHERE
    links = np.full(codes.shape, NOWHERE, np.int32)
    distinct, links[is_real] = np.unique(codes[is_real], return_inverse=True)
    return distinct, links


def _after_choices(seats: int, forks: Columns) -> Indexes:
    codes = np.full((len(forks.inside), seats + 1), NOWHERE)
    codes[:, 0] = packed(forks)
    for going in range(1, seats):
        left = forks._replace(inside=np.maximum(forks.inside - going, 0), floor=forks.floor % going)
        codes[:, going] = np.where(is_asked(forks) & (left.inside > 0), packed(left), NOWHERE)
    return codes


def _after_a_card(passages: Columns) -> tuple[Floats, Indexes, Floats]:
    unturned = len(CARDS) - passages.turned
    is_last = passages.turned - passages.dangers == ALL_TREASURES - 1
    chances, codes, last_gems = [], [], np.zeros(len(unturned))
    for gems, name in zip(TREASURES, ("fives", "elevens", "seventeens"), strict=True):
        found = getattr(passages, name)
        share, odd = np.divmod(gems * (found < COPIES), passages.inside)
        after = passages._replace(
            carried=passages.carried + share,
            floor=passages.floor + odd,
            **{name: np.minimum(found + 1, COPIES)},
        )
        chances.append((COPIES - found) / unturned)
        codes.append(np.where((found < COPIES) & ~is_last, packed(after), NOWHERE))
        last_gems += is_last * chances[-1] * (after.carried + after.floor // after.inside)
    unseen = len(DANGERS) - passages.dangers
    after = passages._replace(dangers=np.minimum(passages.dangers + 1, len(DANGERS)))
    chances.append(COPIES * unseen / unturned)
    codes.append(np.where(unseen > 0, packed(after), NOWHERE))
    return np.column_stack(chances), np.column_stack(codes), last_gems


def reach(cavern: Cavern, home: Floats) -> Floats:
    """How often a hand comes to each fork, when all go home with these chances."""
    reached = [np.ones(1)]
    for layer, chance in zip(cavern.layers, cavern.by_layer(home), strict=True):
        passing = np.zeros(len(layer.staying) + 1)
        for count, here in layer.crowds():
            flows = reached[-1][here, None] * binomial(count, chance[here])
            np.add.at(passing, layer.leads[here, : count + 1], flows)
        arriving = np.zeros(layer.onward.max() + 2)
        np.add.at(arriving, layer.onward, passing[:-1, None] * layer.chances)
        reached.append(arriving[:-1])
    return np.concatenate(reached)
