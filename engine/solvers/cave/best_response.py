"""One seat's exact best play against rivals who share any policy, written apart from the solver.

A payoff here counts only the gems that are still to be banked, since no choice changes the rest.
"""

from typing import NamedTuple

import numpy as np

from engine.policy import Floats
from engine.solvers.cave.layers import Cavern, binomial, is_asked, padded


class Response(NamedTuple):
    gain: float
    """In gems, for each hand."""
    worth: Floats
    """Forks by moves: what going deeper and going home expect, with the best play afterwards."""


def best_response(cavern: Cavern, home: Floats) -> Response:
    """`home` is each rival's chance of going home at each fork."""
    # At each fork of the next layer: my payoff if I am inside, and what is banked if I am not.
    mine, theirs, worths = np.zeros(0), np.zeros(0), []
    for layer, chance in zip(cavern.layers[::-1], cavern.by_layer(home)[::-1], strict=True):
        staying = layer.staying
        with_me = (layer.chances * padded(mine)[layer.onward]).sum(axis=1)
        with_me = padded(with_me + (cavern.seats - staying) * layer.last_gems)
        without_me = (layer.chances * padded(theirs)[layer.onward]).sum(axis=1)
        without_me = padded(without_me + staying * layer.last_gems)

        forks = layer.forks
        (deeper, leaving), theirs = np.zeros((2, len(chance))), np.zeros(len(chance))
        for inside, at in layer.crowds():
            # Each list is by how many go home.
            leads = layer.leads[at].T
            share = [forks.carried[at] + forks.floor[at] // (n or 1) for n in range(inside + 1)]
            banked = [n * share[n] + without_me[leads[n]] for n in range(inside + 1)]
            for rivals, likely in enumerate(binomial(inside - 1, chance[at]).T):
                deeper[at] += likely * (with_me[leads[rivals]] - rivals * share[rivals])
                leaving[at] += likely * (cavern.seats * share[rivals + 1] - banked[rivals + 1])
                # Without me, one more rival stands in my place, and may go or stay.
                stand_in = chance[at] * banked[rivals + 1] + (1 - chance[at]) * banked[rivals]
                theirs[at] += likely * stand_in
        mine = np.where(is_asked(forks), np.maximum(deeper, leaving), deeper)
        worths.append(np.column_stack([deeper, leaving]))
    return Response(float(mine[0]), np.concatenate(worths[::-1]))
