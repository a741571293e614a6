"""The exact best response in castles: a knapsack, which shares nothing with the solver."""

from collections.abc import Sequence

import numpy as np

from engine.games.castles import Castles, Plan
from engine.moves import as_list
from engine.policy import Floats, Measure, Policy


def garrisons(game: Castles, plans: Sequence[Plan], weights: Floats | float) -> Floats:
    """By castle and number of troops: the weight of the plans that send so many there."""
    found = np.zeros((len(game.worth), game.troops + 1))
    np.add.at(found, (np.arange(len(found)), np.array(plans)), np.reshape(weights, (-1, 1)))
    return found


def garrisons_of(game: Castles, policy: Policy) -> Floats:
    return garrisons(game, [*map(as_list, policy[""].actions)], policy[""].rows[0])


def gains(game: Castles, theirs: Floats) -> Floats:
    """By castle and number of troops: the points that they expect against those garrisons."""
    up_to = theirs.cumsum(axis=1)
    fewer, more = up_to - theirs, up_to[:, -1:] - up_to
    table: Floats = np.array(game.worth)[:, None] * (fewer - more)
    return table


def expected(table: Floats, plan: Plan) -> float:
    """A plan's points, from a table of `gains`."""
    return float(table[np.arange(len(plan)), plan].sum())


def best_plan(table: Floats) -> Plan:
    """The plan that expects most, from a table of `gains`."""
    counts = np.arange(table.shape[1])
    left_over = counts[:, None] - counts
    best, choices = table[0], []
    for gain in table[1:]:
        totals = np.where(left_over >= 0, best[left_over] + gain, -np.inf)
        best = totals.max(axis=1)
        choices.append(totals.argmax(axis=1))
    left, backwards = int(counts[-1]), []
    for choice in reversed(choices):
        backwards.append(int(choice[left]))
        left -= backwards[-1]
    return left, *reversed(backwards)


def measure(game: Castles, seats: int, policy: Policy) -> Measure:
    table = gains(game, garrisons_of(game, policy))
    return Measure(0, (seats - 1) * expected(table, best_plan(table)))
