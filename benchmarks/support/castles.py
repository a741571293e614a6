"""What the shark takes at castles, by what each of its plans expects against a bot's true mix."""

import numpy as np

from engine.opponents import policy_of
from engine.solvers.castle_replies import best_plan, expected, gains, garrisons_of

CHARACTERS = ("textbook", "sentry", "besieger")


def gain(table, bot, count, seeds):
    """The shark's expected gain a hand with each seed, and the best response's."""
    theirs = garrisons_of(table.game, policy_of(bot, *table.rules))
    worth = (table.seats - 1) * gains(table.game, theirs)
    taken = [
        np.mean(
            [expected(worth, side.turns[0][1]) for side in table.sides("shark", bot, count, seed)]
        )
        for seed in range(seeds)
    ]
    return np.array(taken), expected(worth, best_plan(worth))
