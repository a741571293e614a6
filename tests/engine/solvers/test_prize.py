from itertools import product
from math import exp, factorial, log

import numpy as np
import pytest

from engine.games.smallest_number import Picks, SmallestNumber
from engine.reading import BadInput
from engine.solvers import prize
from engine.solvers.lowest_unique import outcomes, picking


def test_the_known_equilibrium_of_three_entrants():
    chances = prize.equilibrium(3)[""].rows[0]
    assert chances[:3] == pytest.approx([0.45631, 0.24809, 0.13488], abs=6e-6)


def test_two_entrants_both_pick_one_and_neither_wins():
    policy = prize.equilibrium(2)
    assert policy[""].actions == (1,)
    assert prize.measure(2, policy) == (0, 0)


@pytest.mark.parametrize("entrants", [3, 4, 10, prize.LARGEST_EXACT])
def test_the_exact_equilibrium_is_within_a_thousandth_of_a_milli(entrants):
    value, exploitability = prize.measure(entrants, prize.equilibrium(entrants))
    assert 0 < value < 1 / entrants
    assert abs(exploitability) < 0.001e-3


@pytest.mark.parametrize("entrants", [prize.LARGEST_EXACT + 1, 1000, prize.LARGEST_CROWD])
def test_a_crowd_follows_the_poisson_model(entrants):
    policy = prize.equilibrium(entrants)
    first = log(1 + entrants)
    second = first + log(1 - first * exp(-first))
    assert policy[""].rows[0, :2] * entrants == pytest.approx([first, second])
    value, exploitability = prize.measure(entrants, policy)
    assert value == pytest.approx(1 / (entrants + 1))
    assert abs(exploitability) < 1e-6 * value


def test_the_best_response_steps_past_a_crowd_on_one():
    assert prize.measure(1000, picking(np.ones(1))) == pytest.approx((0, 1))


@pytest.mark.parametrize("entrants", [1, prize.LARGEST_CROWD + 1])
def test_a_crowd_out_of_range_is_refused(entrants):
    with pytest.raises(BadInput, match="entrants"):
        prize.equilibrium(entrants)


@pytest.mark.parametrize("entrants", [2, 3, 5])
def test_the_solvers_chances_are_those_of_the_rules(entrants):
    game, chances, expected = SmallestNumber(), np.array([0.4, 0.1, 0.3, 0.2, 0]), np.zeros(5)
    for picks in product(range(5), repeat=entrants):
        state = game.advance(Picks(entrants), {seat: pick + 1 for seat, pick in enumerate(picks)})
        expected[picks[0]] += chances[list(picks[1:])].prod() * (0 in game.next_step(state).winners)
    assert prize.wins(entrants, chances) == pytest.approx(expected)


def test_the_poisson_model_is_the_exact_game_with_a_random_number_of_rivals():
    chances = np.array([0.02, 0.05, 0.03, 0.9, 0])
    expected = sum(
        exp(-30) * 30**rivals / factorial(rivals) * outcomes(chances, rivals)[0]
        for rivals in range(80)
    )
    assert prize.wins(30, chances) == pytest.approx(expected)
