from itertools import product

import numpy as np
import pytest

from engine.games.smallest_number import Picks, SmallestNumber
from engine.policy import Node
from engine.solvers import lowest_unique, measure, solve

GAME = SmallestNumber()


@pytest.mark.parametrize(
    ("numbers", "payoffs"),
    [((1, 1, 4), (-10, -10, 20)), ((3, 2, 9), (-10, 20, -10)), ((2, 1, 1, 2), (0, 0, 0, 0))],
)
def test_the_smallest_unique_number_takes_a_stake_from_each(numbers, payoffs):
    assert GAME.next_step(Picks(len(numbers), numbers)).payoffs == payoffs


@pytest.mark.parametrize("seats", GAME.seat_range)
def test_the_equilibrium_is_within_a_thousandth_of_a_milli(seats):
    value, exploitability = measure(GAME, seats, solve(GAME, seats))
    assert value == pytest.approx(0, abs=1e-9)
    assert exploitability < 0.001e-3


@pytest.mark.parametrize(
    ("seats", "chances"),
    [
        (3, [2.0**-number for number in range(1, 21)]),
        (4, [0.5, 0.5]),
        (5, [0.37177, 0.33747, 0.19743, 0.08336, 0.00997]),
        (6, [0.33473, 0.30911, 0.24753, 0.10862]),
        (10, [0.23688, 0.22310, 0.20268, 0.16962, 0.11567, 0.04813, 0.00392]),
    ],
)
def test_known_equilibria(seats, chances):
    assert solve(GAME, seats)[""].rows[0] == pytest.approx(chances, abs=6e-6)


def test_at_three_seats_nobody_wins_one_hand_in_seven():
    chances = solve(GAME, 3)[""].rows[0]
    assert chances @ lowest_unique.outcomes(chances, 2)[1] == pytest.approx(1 / 7)


@pytest.mark.parametrize(("stop", "gain"), [(0.4, 0.24), (0.6, 2 / 7)])
def test_known_gains_against_geometric_pickers(stop, gain):
    chances = stop * (1 - stop) ** np.arange(60)
    policy = {"": Node(tuple(range(1, 61)), chances[None])}
    assert measure(GAME, 3, policy).exploitability == pytest.approx(gain)


@pytest.mark.parametrize("seats", [3, 5])
def test_the_solvers_payoffs_are_those_of_the_rules(seats):
    chances, expected = np.array([0.4, 0.1, 0.3, 0.2, 0]), np.zeros(5)
    for picks in product(range(5), repeat=seats):
        state = GAME.advance(Picks(seats), {seat: pick + 1 for seat, pick in enumerate(picks)})
        expected[picks[0]] += (
            chances[list(picks[1:])].prod() * GAME.next_step(state).payoffs[0] / 10
        )
    assert lowest_unique.payoffs(GAME, seats, chances) == pytest.approx(expected)
