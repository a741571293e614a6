"""At each fork, the least chance of going home at which nobody would rather go more often."""

import numpy as np

from engine.policy import Floats
from engine.solvers.cave.layers import Cavern, binomial, is_asked, padded

_GRID = np.linspace(0, 1, 65)
_HALVINGS = 30
_TIE = 1e-12


def equilibrium(cavern: Cavern) -> tuple[Floats, float]:
    """The chance of going home at each fork, and the gems that each seat banks in a hand."""
    homes, gems = list[Floats](), np.zeros(0)
    for layer in reversed(cavern.layers):
        ahead = padded((layer.chances * padded(gems)[layer.onward]).sum(axis=1) + layer.last_gems)
        forks = layer.forks
        asked = is_asked(forks)
        home, gems = np.zeros((2, len(asked)))
        for inside, here in layer.crowds():
            going = np.arange(inside + 1)
            # By how many go home: the gems of one who goes, of one who stays, and of them all.
            banked = forks.carried[here, None] + forks.floor[here, None] // np.maximum(going, 1)
            hoped = ahead[layer.leads[here, : inside + 1]]
            total = going * banked + (inside - going) * hoped
            if_home = (cavern.seats * banked - total)[:, 1:]
            if_deeper = (cavern.seats * hoped - total)[:, :-1]
            home[here] = np.where(asked[here], _least_root(if_home - if_deeper), 0)
            gems[here] = (binomial(inside, home[here]) * total).sum(axis=1) / inside
        homes.append(home)
    return np.concatenate(homes[::-1]), float(gems[0])


def _least_root(gains: Floats) -> Floats:
    """From what going home gains, by how many rivals go. It is 1 where that always pays."""
    rivals = gains.shape[1] - 1
    is_enough = gains @ binomial(rivals, _GRID).T <= _TIE
    first = is_enough.argmax(axis=1)
    chances = np.where(is_enough.any(axis=1), 0.0, 1.0)
    mixes = first > 0
    low, high, gains = _GRID[first[mixes] - 1], _GRID[first[mixes]], np.asfortranarray(gains[mixes])
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        pays = (gains * binomial(rivals, middle)).sum(axis=1) > 0
        low, high = np.where(pays, middle, low), np.where(pays, high, middle)
    chances[mixes] = high
    return chances
