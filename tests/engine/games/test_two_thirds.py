from itertools import product

import numpy as np
import pytest

from engine.chance import Chance
from engine.families.two_thirds import payoffs
from engine.game import View
from engine.games import make_game
from engine.opponents import choose, opponents_for
from engine.policy import Node
from engine.simulation import Simulation
from engine.solvers import measure, solve

GAME = make_game("two-thirds")
ASK = GAME.next_step(GAME.deal(3, Chance(b""))).asks[0]


def played(*picks, game=GAME, seed=b""):
    return game.advance(game.deal(len(picks), Chance(seed)), dict(enumerate(picks)))


@pytest.mark.parametrize(
    ("picks", "won", "verdict"),
    [
        ((0, 30, 60), (-10, 20, -10), "B wins with 30: the average was 30, so the target was 20."),
        ((10, 30, 50), (5, 5, -10), "A and B share the pot with 10 and 30: the average was 30"),
        ((0, 1, 1), (20, -10, -10), "A wins with 0: the average was 0.67, so the target was 0.44."),
        ((0, 0, 0), (0, 0, 0), "A, B and C all picked 0, so no chips move."),
    ],
)
def test_the_nearest_wins(picks, won, verdict):
    result = GAME.next_step(state := played(*picks))
    assert result.payoffs == won
    assert GAME.verdict(GAME.view(state, None), result, "ABC").startswith(verdict)


def test_an_odd_chip_goes_by_lot():
    game = make_game("two-thirds", "stake=1")
    ends = {game.next_step(played(10, 30, 50, game=game, seed=bytes(n))).payoffs for n in range(20)}
    assert ends == {(1, 0, -1), (0, 1, -1)}


@pytest.mark.parametrize("seats", [3, 5, 25])
def test_all_zeros_is_an_equilibrium_and_all_fifties_is_not(seats):
    assert solve(GAME, seats)[""].actions == (0,)
    assert measure(GAME, seats, solve(GAME, seats)) == pytest.approx((0, 0), abs=1e-12)
    fifty = {"": Node((50,), np.ones((1, 1)))}
    assert measure(GAME, seats, fifty) == pytest.approx((0, seats - 1), abs=1e-9)


@pytest.mark.parametrize("seats", [3, 4])
def test_the_solvers_payoffs_are_those_of_the_rules(seats):
    game, mix = make_game("two-thirds", "stake=12"), {0: 0.1, 10: 0.2, 30: 0.3, 50: 0.4}
    chances = np.array([mix.get(pick, 0) for pick in range(101)])
    by_the_rules = [
        sum(
            chances[list(rivals)].prod()
            * game.next_step(played(pick, *rivals, game=game)).payoffs[0]
            for rivals in product(mix, repeat=seats - 1)
        )
        for pick in range(101)
    ]
    assert 12 * payoffs(seats, chances) == pytest.approx(by_the_rules, abs=1e-9)


def crowds_picks(*last):
    view, past = View(0, (None,) * 3), [GAME.view(played(*last), 0)] if last else []
    return {choose("crowd", GAME, 3, {}, view, ASK, n / 200, past=past) for n in range(200)}


def test_the_crowd_starts_where_people_do_and_then_follows_the_last_mean():
    assert crowds_picks() == {*range(19, 26), *range(30, 37), *range(47, 54)}
    assert crowds_picks(0, 30, 60) == set(range(17, 24))
    assert crowds_picks(0, 0, 0) == {0}


def test_nash_loses_to_a_fresh_crowd_until_it_has_worn_down_to_0():
    bots = [opponents_for(GAME)[name] for name in ("nash", *["crowd"] * 4)]
    simulation = Simulation(GAME, bots, solve(GAME, 5), b"test")
    simulation.play(2)
    assert simulation.estimates()[0].mean == -1
    simulation.play(18)
    settled = simulation.estimates()[0].mean * simulation.hands
    simulation.play(20)
    assert simulation.estimates()[0].mean * simulation.hands == pytest.approx(settled)
