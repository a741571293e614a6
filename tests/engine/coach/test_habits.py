from functools import cache

import numpy as np
import pytest

from benchmarks.shark import Table
from engine.coach.habits import FEWEST_HANDS, find_leak
from engine.game import TurnBased, View
from engine.modelling.layout import layout_of
from engine.modelling.scoring import gains
from engine.opponents import policy_of
from engine.solvers.best_response import evaluate
from engine.solvers.lowest_unique import picking
from engine.solvers.tree import hand_chances, public_tree

table_of = cache(Table)


def leak_of(table, player, hands, seed=0, rival="nash"):
    return find_leak(*table.rules, table.views(player, rival, hands, seed))


def test_it_waits_for_enough_hands():
    table = table_of("sealed-poker", "", 2)
    assert find_leak(*table.rules, []) is None
    assert leak_of(table, "maniac", FEWEST_HANDS - 1) is None
    leak = leak_of(table, "maniac", FEWEST_HANDS)
    assert leak.habit == "You go all-in far more than a balanced player would."
    assert "bet only the ante with weak hands" in leak.counter
    assert leak == leak_of(table, "maniac", FEWEST_HANDS)


@pytest.mark.parametrize(
    ("key", "options", "player", "rival"),
    [
        ("sealed-poker", "", "maniac", "nash"),
        ("sealed-poker", "", "rock", "nash"),
        ("duel", "", "maniac", "nash"),
        ("clock", "", "maniac", "random"),
        ("clock", "", "rock", "nash"),
        ("blinds", "opens=min-raise", "maniac", "random"),
        ("clairvoyant", "", "maniac", "nash"),
        ("clairvoyant", "", "rock", "random"),
    ],
)
def test_the_estimate_is_near_the_true_gain(key, options, player, rival):
    table = table_of(key, options, 2)
    leak, best = leak_of(table, player, 240, rival=rival), []
    for seat, (value, worths) in enumerate(table.answers(player)):
        best.append(value - equilibrium_value(table, player, seat, worths))
    assert 0 < leak.low < leak.gain < leak.high
    assert leak.gain == pytest.approx(np.mean(best), abs=leak.high - leak.low)


def equilibrium_value(table, player, seat, worths):
    game = table.game
    if isinstance(game, TurnBased):
        root, chances = public_tree(game), hand_chances(game, game.hand_values)
        return evaluate(root, chances, seat, policy_of(player, *table.rules), table.equilibrium)[0]
    rows = table.equilibrium[""].rows
    return (rows.repeat(game.hand_values // len(rows), axis=0) * worths[""]).sum(axis=1).mean()


@pytest.mark.parametrize(
    ("key", "options", "seats"),
    [
        ("sealed-poker", "", 4),
        ("clock", "", 2),
        ("smallest-number", "", 3),
        ("blinds", "opens=min-raise", 2),
        ("clairvoyant", "", 2),
    ],
)
def test_an_equilibrium_player_has_no_leak(key, options, seats):
    table = table_of(key, options, seats)
    assert [leak_of(table, "nash", 50, seed) for seed in range(4)] == [None] * 4


def test_other_seats_are_taken_to_play_the_equilibrium():
    """Beside a constant 1, a 2 wins two stakes half the time, and else loses one."""
    table = table_of("smallest-number", "", 3)
    layout = layout_of(*table.rules)
    views = [View(0, (None,) * 3, ((0, 1), (1, 2), (2, 3)))] * 60
    two = picking(np.eye(len(layout.spots[""].moves))[1])
    assert gains(layout, two, views[:1], views) == [pytest.approx(0.5, abs=1e-4)]
    leak = find_leak(*table.rules, views)
    assert leak.habit == "You pick 1 far more than a balanced player would."
    assert leak.gain == pytest.approx(0.5, abs=0.01)
