from collections import Counter
from itertools import product

import numpy as np
import pytest

from engine.games import make_game
from engine.games.duel import Duel
from engine.games.sealed_bets import Deal
from engine.policy import Node
from engine.solvers import few_hands

GAME = Duel()


def winners(hands, bets, draws):
    return Counter(GAME.next_step(Deal(hands, luck, bets)).winners for luck in range(draws))


def test_the_highest_bet_wins_without_a_shot():
    assert GAME.next_step(Deal((0, 10, 5), 0, (40, 30, 10))).payoffs == (40, -30, -10)


def test_a_shoot_out_is_won_in_proportion_to_bullets():
    assert winners((6, 2, 0), (100, 100, 100), 8) == {(0,): 6, (1,): 2}


def test_empty_guns_have_equal_chances():
    assert winners((0, 0, 9, 0), (20, 20, 10, 20), 6) == {(0,): 2, (1,): 2, (3,): 2}


def test_only_those_tied_for_the_highest_bet_fight():
    assert winners((1, 10, 2), (50, 40, 50), 39) == {(0,): 13, (2,): 26}


def test_the_survivor_takes_the_whole_pot():
    assert GAME.next_step(Deal((0, 3, 9), 0, (50, 50, 20))).payoffs == (-50, 70, -20)


@pytest.mark.parametrize("seats", [2, 3, 4, 10])
@pytest.mark.parametrize(
    "given", ["", "stack=11", "stack=200", "stack=191", "ante=999981 stack=1000000 step=1"]
)
def test_the_equilibrium_is_within_half_a_milli(given, seats):
    game = make_game("duel", given)
    value, exploitability = few_hands.measure(game, seats, few_hands.equilibrium(game, seats))
    assert value == pytest.approx(0, abs=1e-9)
    assert 0 <= exploitability < 0.5e-3


def test_solving_twice_gives_the_same_policy():
    assert np.array_equal(
        few_hands.equilibrium(GAME, 4)[""].rows, few_hands.equilibrium(GAME, 4)[""].rows
    )


def test_a_rival_who_always_bets_the_ante_loses_it_to_any_raise():
    policy = {"": Node(GAME.ladder, np.eye(10)[:1])}
    assert few_hands.measure(GAME, 2, policy) == pytest.approx((0, 1))


def test_the_fullest_shoot_out_is_integrated_exactly():
    all_in = np.eye(10)[[-1] * 11]
    totals = np.polynomial.polynomial.polypow(np.full(11, 1 / 11), 9)
    wins = [totals @ (bullets / (bullets + np.arange(91))) for bullets in range(1, 11)]
    expected = 100 * np.array([totals[0] / 10, *wins]) - 10
    assert few_hands.worth(GAME, 10, all_in)[:, -1] == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(("seats", "stack"), [(2, 45), (3, 15)])
def test_the_solvers_payoffs_are_those_of_the_rules(seats, stack):
    game = Duel(stack=stack)
    rows = np.random.default_rng(1).dirichlet(np.ones(len(game.ladder)), size=11)
    expected = np.zeros_like(rows)
    for mine, *rivals in product(np.ndindex(rows.shape), repeat=seats):
        hands, rungs = zip(mine, *rivals, strict=True)
        moves = dict(enumerate(game.ladder[rung] for rung in rungs))
        tied = [hand for hand, rung in (mine, *rivals) if rung == max(rungs)]
        draws = sum(tied) or len(tied)  # The outcome repeats with this period in the luck.
        states = [game.advance(Deal(hands, luck), moves) for luck in range(draws)]
        chips = sum(game.next_step(state).payoffs[0] for state in states) / draws
        expected[mine] += np.prod([rows[each] / 11 for each in rivals]) * chips / game.ante
    assert few_hands.worth(game, seats, rows) == pytest.approx(expected)
