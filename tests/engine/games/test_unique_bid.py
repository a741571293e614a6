from itertools import product

import numpy as np
import pytest

from engine.game import Result
from engine.games.smallest_number import Picks
from engine.games.unique_bid import UniqueBid
from engine.policy import Node
from engine.solvers import lowest_unique

GAME = UniqueBid()


def test_the_winner_takes_the_prize_and_pays_their_bid_to_the_house():
    assert GAME.next_step(Picks(3, (1, 1, 4))) == Result((-10, -10, 16), (2,), house=4)


def test_with_no_unique_bid_the_stakes_go_back():
    assert GAME.next_step(Picks(4, (2, 1, 1, 2))) == Result((0, 0, 0, 0), (), house=0)


def test_the_known_equilibrium_and_its_value():
    policy = lowest_unique.equilibrium(GAME, 3)
    assert policy[""].rows[0] == pytest.approx([0.51548, 0.26885, 0.15731, 0.05837], abs=6e-6)
    assert lowest_unique.measure(GAME, 3, policy).value == pytest.approx(-0.053471, abs=1e-6)


@pytest.mark.parametrize("seats", [3, 4, 25])
@pytest.mark.parametrize("stake", [2, 10, 1_000_000])
def test_the_equilibrium_is_legal_and_within_a_thousandth_of_a_milli(stake, seats):
    game = UniqueBid(stake)
    policy = lowest_unique.equilibrium(game, seats)
    assert all(game.ask(seats).allows(bid) for bid in policy[""].actions)
    assert abs(lowest_unique.measure(game, seats, policy).exploitability) < 0.001e-3


@pytest.mark.parametrize(
    ("stake", "chances"),
    [(2, [0.3, 0.1, 0.2, 0.2, 0.1, 0.1]), (3, [0.9, 0.1]), (2, [0.4, 0.1, 0.3, 0.2])],
)
def test_the_solvers_payoffs_and_best_response_are_those_of_the_rules(stake, chances):
    game, bids = UniqueBid(stake), 3 * stake
    padded, expected = np.pad(chances, (0, bids - len(chances))), np.zeros(bids)
    for picks in product(range(bids), repeat=3):
        state = game.advance(Picks(3), {seat: pick + 1 for seat, pick in enumerate(picks)})
        chips = game.next_step(state).payoffs[0]
        expected[picks[0]] += padded[list(picks[1:])].prod() * chips / stake
    assert lowest_unique.payoffs(game, 3, padded) == pytest.approx(expected)
    policy = {"": Node(tuple(range(1, len(chances) + 1)), np.array([chances]))}
    value = padded @ expected
    assert lowest_unique.measure(game, 3, policy) == pytest.approx((value, expected.max() - value))
