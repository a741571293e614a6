"""In split or steal: an exact best response to copies of one character, and the shark's share."""

from functools import cache
from itertools import product
from math import prod

import numpy as np

from engine.families.split_or_steal import CHARACTERS
from engine.games.split_or_steal import MOVES, STEAL, Bargain, promises
from engine.opponents.scripted import Turn
from engine.solvers import lone_thief


def gain(table, bot, count, seeds):
    """As `benchmarks.shark.Table.gain`, whose table this takes. The shark has the first seat."""
    game, seats = table.game, table.seats

    def chance(said, seat, move):
        state = Bargain(seats, 0, said)
        turn = Turn(game, seats, game.view(state, seat), game.next_step(state).asks[seat], ())
        weights = CHARACTERS[bot][0](turn)
        return weights.get(move, 0) / sum(weights.values())

    @cache
    def choosing(said):
        return lone_thief.worth([chance(said, seat, STEAL) for seat in range(1, seats)])

    promising = sum(
        prod(chance((), seat, move) for seat, move in enumerate(theirs, 1))
        * np.array([choosing((own, *theirs)).max() for own in MOVES])
        for theirs in product(MOVES, repeat=seats - 1)
    )

    def scored(choices):
        (_, promise), (view, choice) = choices
        worth = choosing(tuple(promises(view)))
        return promising[promise] - (worth.max() - worth[choice])

    gains = [
        np.mean([scored(choices) for choices, _, _ in table.hands("shark", bot, count, seed)])
        for seed in range(seeds)
    ]
    return np.array(gains), promising.max()
