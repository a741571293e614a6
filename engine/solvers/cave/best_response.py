"""One seat's exact best play against rivals who share any policy, written apart from the solver.

A payoff here counts only the gems that are still to be banked, since no choice changes the rest.
"""

from typing import NamedTuple

import numpy as np

from engine.policy import Floats
from engine.solvers.cave.layers import Cavern, binomial, is_asked, padded, unpacked


class Response(NamedTuple):
    gain: float
    """In gems, for each hand."""
    worth: Floats
    """Forks by moves: what going deeper and going home expect, with the best play afterwards."""


def best_response(cavern: Cavern, home: Floats) -> Response:
    """`home` is each rival's chance of going home at each fork."""
    each_gem = cavern.seats - 1
    # At each fork of the next layer: my payoff if I am inside, and what is banked if I am not.
    mine, theirs, worths = np.zeros(0), np.zeros(0), []
    for layer, chance in zip(cavern.layers[::-1], cavern.by_layer(home)[::-1], strict=True):
        staying = unpacked(layer.passages).inside
        with_me = (layer.chances * padded(mine)[layer.onward]).sum(axis=1)
        with_me = padded(with_me + (each_gem - (staying - 1)) * layer.last_gems)
        without_me = (layer.chances * padded(theirs)[layer.onward]).sum(axis=1)
        without_me = padded(without_me + staying * layer.last_gems)

        forks = unpacked(layer.forks)
        worth, theirs = np.zeros((len(chance), 2)), np.zeros(len(chance))
        for inside in np.unique(forks.inside):
            at = np.flatnonzero(forks.inside == inside)
            carried, floor, leads = forks.carried[at], forks.floor[at], layer.leads[at]
            for rivals, likely in enumerate(binomial(inside - 1, chance[at]).T):
                taken = rivals * (carried + floor // max(rivals, 1))
                share = carried + floor // (rivals + 1)
                later = without_me[leads[:, rivals + 1]]
                worth[at, 0] += likely * (with_me[leads[:, rivals]] - taken)
                worth[at, 1] += likely * ((each_gem - rivals) * share - later)
            for rivals, likely in enumerate(binomial(inside, chance[at]).T):
                taken = rivals * (carried + floor // max(rivals, 1))
                theirs[at] += likely * (taken + without_me[leads[:, rivals]])
        mine = np.where(is_asked(forks), worth.max(axis=1), worth[:, 0])
        worths.append(worth)
    return Response(float(mine[0]), np.concatenate(worths[::-1]))
