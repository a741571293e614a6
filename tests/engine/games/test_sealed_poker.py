from collections import Counter
from itertools import product

import numpy as np
import pytest

from engine.games import make_game
from engine.games.sealed_bets import Deal
from engine.games.sealed_poker import SealedPoker
from engine.policy import Node
from engine.solvers import few_hands, measure, sealed_bets, solve

GAME = SealedPoker()


def payoffs(hands, bets, luck=0):
    return GAME.next_step(Deal(hands, luck, bets)).payoffs


def test_the_highest_bet_wins_whatever_the_hands():
    assert payoffs((0, 9999, 5000), (41, 40, 10)) == (50, -40, -10)


def test_hands_break_a_tie_among_the_highest_bets_only():
    assert payoffs((1, 2, 9999), (40, 40, 39)) == (-40, 79, -39)


def test_odd_chips_go_evenly_to_different_sharers():
    seen = Counter(payoffs((7, 7, 7, 0), (20, 20, 20, 11), luck) for luck in range(6))
    assert seen == {(4, 4, 3, -11): 2, (4, 3, 4, -11): 2, (3, 4, 4, -11): 2}


def test_all_in_is_always_on_the_ladder():
    assert make_game("sealed-poker", "step=40").ladder == (10, 50, 90, 100)


@pytest.mark.parametrize("seats", range(2, 11))
@pytest.mark.parametrize("given", ["", "ante=1 stack=2", "ante=1 stack=200", "stack=2000 step=500"])
def test_the_equilibrium_is_within_a_tenth_of_a_milli(given, seats):
    game = make_game("sealed-poker", given)
    value, exploitability = measure(game, seats, solve(game, seats))
    assert value == pytest.approx(0, abs=1e-9)
    assert abs(exploitability) < 0.1e-3


def test_the_longest_ladder_is_within_a_tenth_of_a_milli():
    game = make_game("sealed-poker", "ante=5 stack=1000")
    assert measure(game, 10, solve(game, 10)).exploitability < 0.1e-3


@pytest.mark.parametrize(
    ("seats", "ante", "all_in"),
    [
        (2, 0.047619, 0.312692),
        (3, 0.179605, 0.222342),
        (6, 0.439475, 0.140275),
        (10, 0.598822, 0.10356),
    ],
)
def test_known_shares_of_the_ante_and_all_in(seats, ante, all_in):
    shares = solve(GAME, seats)[""].rows.mean(axis=0)
    assert (shares[0], shares[-1]) == pytest.approx((ante, all_in), abs=1e-6)


def rounded_curve(game, seats):
    a, n, x = game.ante / game.stack, seats - 1, (np.arange(10_000) + 0.5) / 10_000
    bets = game.stack * np.minimum(1, a * (1 + (n - 1) * x**n) / (1 - x**n) ** 2)
    return {"": Node(game.ladder, np.eye(len(game.ladder))[bets.round().astype(int) - game.ante])}


@pytest.mark.parametrize(
    ("given", "seats", "milli"),
    [("", 2, 32), ("", 3, 33), ("", 6, 26), ("ante=1 stack=10", 2, 215)],
)
def test_the_best_response_finds_the_known_flaw_in_the_rounded_curve(given, seats, milli):
    game = make_game("sealed-poker", given)
    exploitability = measure(game, seats, rounded_curve(game, seats)).exploitability
    assert exploitability * 1000 == pytest.approx(milli, abs=0.6)


def test_the_solvers_payoffs_are_those_of_the_rules():
    game, seats = SealedPoker(ante=6, stack=18, step=6, cards=3), 4  # Sixes split evenly.
    rows = np.random.default_rng(1).dirichlet([1, 1, 1], size=3)
    expected = np.zeros((3, 3))
    cases = list(product(range(3), range(3)))
    for mine, *rivals in product(cases, repeat=seats):
        hands, rungs = zip(mine, *rivals, strict=True)
        state = game.advance(Deal(hands, 0), dict(enumerate(game.ladder[rung] for rung in rungs)))
        result = game.next_step(state)
        share = sum(state.bets) / len(result.winners) * (0 in result.winners)
        assert abs(result.payoffs[0] - (share - state.bets[0])) < 1
        expected[mine] += np.prod([rows[each] / 3 for each in rivals]) * (share - state.bets[0]) / 6
    ((_, worth),) = sealed_bets.payoffs(game, seats, Node(game.ladder, rows))
    assert worth == pytest.approx(expected)
    assert few_hands.worth(game, seats, rows) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("given", "seats"),
    [
        ("cards=13", 4),
        ("cards=2 ante=1 stack=2", 2),
        ("cards=2 stack=200", 10),
        ("cards=52 stack=11", 10),
        ("cards=7 ante=50000 stack=950001 step=50000", 3),
        ("cards=13 ante=999981 stack=1000000 step=1", 6),
        ("cards=52 stack=200", 2),
        ("cards=52 stack=200", 10),
    ],
)
def test_the_equilibrium_with_cards_is_within_half_a_milli(given, seats):
    game = make_game("sealed-poker", given)
    policy = few_hands.equilibrium(game, seats)
    assert policy[""].rows.sum(axis=1) == pytest.approx(np.ones(game.cards))
    value, exploitability = few_hands.measure(game, seats, policy)
    assert value == pytest.approx(0, abs=1e-9)
    assert 0 <= exploitability < 0.5e-3


def test_both_best_responses_agree_on_a_policy_with_fewer_rows_than_cards():
    game = SealedPoker(cards=13)
    policy = {"": Node(game.ladder, np.random.default_rng(2).dirichlet(np.ones(10), size=1))}
    assert few_hands.measure(game, 5, policy) == pytest.approx(sealed_bets.measure(game, 5, policy))
