"""A Bayesian model of one player, weighing three accounts of them.

They play the equilibrium; or they stray from it a little; or they play in a way of their own. The
last two are fitted to the same counts, and each account is judged by how well it foretold each
hand before that hand was counted.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.game import View
from engine.modelling.layout import Layout, Spot
from engine.modelling.sightings import Sighting, sightings
from engine.policy import Floats, Node

VERSION = 1

PRIOR = (0.8, 0.1, 0.1)
# For each account: the share of moves made at random, so that one slip proves nothing.
SLIPS = np.array([0.001, 0.02, 0.15])[:, None, None]
# For each fitted account: how many hands its first guess is worth, overall and within one band.
OVERALL_GUESS = np.array([40.0, 3.0])[:, None, None]
BAND_GUESS = np.array([40.0, 5.0])[:, None, None]
TILTS = 6

# People change: old hands fade, and no account is ever ruled out.
MEMORY = 500
FRESH_START = 0.002

MOST_FAVOURITES = 30


@dataclass
class Model:
    layout: Layout
    beliefs: Floats = field(default_factory=lambda: np.array(PRIOR))
    counts: dict[str, Floats] = field(default_factory=dict)
    """By line: bands by groups. What was hidden is shared out among what it could have been."""
    favourites: dict[int, float] = field(default_factory=dict)
    """Counts of the commonest exact bets, by rung, since people favour round numbers."""

    @classmethod
    def load(cls, layout: Layout, stored: Mapping[str, Any]) -> "Model":
        """Reads a stored model. One from another version or layout starts afresh."""
        if stored.get("version") != VERSION:
            return cls(layout)
        counts = {line: np.array(table, float) for line, table in stored["counts"].items()}
        favourites = dict(stored["favourites"])
        shapes = {line: spot.balanced.shape for line, spot in layout.spots.items()}
        if any(table.shape != shapes.get(line) for line, table in counts.items()):
            return cls(layout)
        if any(rung >= len(layout.spots[""].moves) for rung in favourites):
            return cls(layout)
        return cls(layout, np.array(stored["beliefs"]), counts, favourites)

    def stored(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "beliefs": self.beliefs.tolist(),
            "counts": {line: table.round(4).tolist() for line, table in self.counts.items()},
            "favourites": [[rung, round(count, 4)] for rung, count in self.favourites.items()],
        }

    @property
    def suspicion(self) -> float:
        """The chance that this is no equilibrium player."""
        return float(1 - self.beliefs[0])

    def learn(self, view: View, seat: int) -> None:
        kept = 1 - 1 / MEMORY
        self.counts = {line: table * kept for line, table in self.counts.items()}
        self.favourites = {rung: count * kept for rung, count in self.favourites.items()}
        for sighting in sightings(self.layout, view, seat):
            self._count(sighting)

    def policy(self, mover: int = 0) -> dict[str, Node]:
        """The best guess at a mover's play: each account, as far as it is believed."""
        policy = {}
        for line, spot in self.layout.spots.items():
            if spot.mover == mover:
                rows = spot.rows
                if line in self.counts:
                    fitted = (self.beliefs[1:, None, None] * self._accounts(line)[1:]).sum(axis=0)
                    by_move = fitted[:, spot.groups] * self._within_groups(spot, 1)
                    rows = self.beliefs[0] * rows + by_move[self.layout.bands]
                policy[line] = Node(spot.moves, rows)
        return policy

    def _count(self, sighting: Sighting) -> None:
        layout = self.layout
        if sighting.hand is None:
            mover = layout.spots[sighting.choices[0].line].mover
            held = np.bincount(layout.bands, layout.chances[mover])
        else:
            held = np.eye(layout.bands[-1] + 1)[layout.bands[layout.range_of(sighting.hand)]]
        joint, possible = self.beliefs[:, None] * held, []
        for line, first, last in sighting.choices:
            groups = layout.spots[line].groups
            columns = slice(groups[first], groups[last] + 1)
            chances = self._accounts(line)[..., columns]
            joint = joint * chances.sum(axis=2)
            possible.append((line, columns, _normalised(chances)))
            if len(groups) > groups[-1] + 1:
                self._favour(first)
        joint /= joint.sum()
        for line, columns, shares in possible:
            table = self.counts.setdefault(line, np.zeros_like(layout.spots[line].balanced))
            table[:, columns] += (joint[..., None] * shares).sum(axis=0)
        self.beliefs = (1 - FRESH_START) * joint.sum(axis=1) + FRESH_START * np.array(PRIOR)

    def _accounts(self, line: str) -> Floats:
        """Each account's chance of each group of moves: accounts by bands by groups."""
        spot = self.layout.spots[line]
        accounts, arrivals = with_slips(spot), spot.arrivals[:, None]
        if line in self.counts:
            accounts[1:] = fit(accounts[1:], arrivals, self.counts[line], OVERALL_GUESS, BAND_GUESS)
        return accounts

    def _favour(self, rung: int) -> None:
        if rung not in self.favourites and len(self.favourites) >= MOST_FAVOURITES:
            del self.favourites[min(self.favourites, key=self.favourites.__getitem__)]
        self.favourites[rung] = self.favourites.get(rung, 0) + 1

    def _within_groups(self, spot: Spot, guess: float) -> Floats:
        """Each move's share of its group. An even spread counts for `guess` hands."""
        weights = guess / np.bincount(spot.groups)[spot.groups]
        for rung, count in self.favourites.items():
            weights[rung] += max(count - 0.5, 0)  # Most bets made only once are no favourites.
        shares: Floats = weights / np.bincount(spot.groups, weights)[spot.groups]
        return shares


def with_slips(spot: Spot) -> Floats:
    """Each account before any hand is seen: accounts by bands by groups."""
    accounts: Floats = (1 - SLIPS) * spot.balanced + SLIPS / spot.balanced.shape[1]
    return accounts


def fit(
    guesses: Floats, arrivals: Floats, counts: Floats, overall: Floats, in_band: Floats
) -> Floats:
    """Tilts every band alike until each move is as common as seen, then heeds each band's counts.

    The tilt is what makes learning quick: five all-ins say something of the hands not yet seen.
    """
    seen, expected = counts.sum(axis=1, keepdims=True), overall * arrivals
    wanted = counts.sum(axis=0) + (expected * guesses).sum(axis=1, keepdims=True)
    if not seen[1:].any() and not arrivals[1:].any():  # The mover holds no hand.
        return _normalised(wanted)
    weights = (seen + expected).swapaxes(1, 2)
    for _ in range(TILTS):
        guesses = _normalised(guesses * (wanted / (weights @ guesses)))
    return _normalised(counts + in_band * guesses)


def _normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
