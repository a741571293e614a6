from itertools import product

import pytest

from engine.game import Step
from engine.games import make_game
from engine.games.clock import Climb, Clock
from engine.games.sealed_bets import Deal
from engine.solvers import measure, solve

GAME = Clock(step=40)


def run(hands, orders):
    states = [Climb(hands), GAME.advance(Climb(hands), dict(enumerate(orders)))]
    while isinstance(step := GAME.next_step(states[-1]), Step):
        states.append(
            GAME.advance(states[-1], {seat: ask.default for seat, ask in step.asks.items()})
        )
    return states


def test_payoffs_are_those_of_sealed_poker_on_the_same_ladder():
    poker = make_game("sealed-poker", "step=40")
    for hands, orders in product([(1, 2), (2, 1), (3, 3)], product(GAME.ladder, repeat=2)):
        sealed = poker.next_step(Deal(hands, 0, orders))
        assert GAME.next_step(run(hands, orders)[-1]).payoffs == sealed.payoffs


def test_a_drop_price_stays_secret_and_a_drop_hides_both_hands():
    early, late = run((1, 2), (50, 90)), run((1, 2), (50, 100))
    for seat in (None, 0):
        assert [GAME.view(state, seat) for state in early] == [
            GAME.view(state, seat) for state in late
        ]
    assert GAME.view(early[-1], None).hands == (None, None)
    assert GAME.view(run((1, 2), (50, 50))[-1], None).hands == (1, 2)


def test_whoever_is_not_ready_drops_at_the_ante():
    assert GAME.next_step(Climb((1, 2))).asks[0].default == 10


@pytest.mark.parametrize(
    "given", ["", "step=5", "ante=1 stack=200 step=11", "stack=2000 step=1989", "stack=11"]
)
def test_the_equilibrium_is_within_a_tenth_of_a_milli(given):
    game = make_game("clock", given)
    assert measure(game, 2, solve(game, 2)).exploitability < 0.1e-3
