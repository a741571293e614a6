import re

import pytest

from engine.chance import Chance
from engine.game import Step
from engine.games import make_game

NAMES = ["Ann", "Bob"]


def decisions(game, state):
    if isinstance(step := game.next_step(state), Step):
        ((mover, ask),) = step.asks.items()
        yield state, mover, ask
        for move in ask.moves:
            yield from decisions(game, game.advance(state, {mover: move}))


@pytest.mark.parametrize(
    "terms",
    [
        *[("blinds", f"opens={opens}") for opens in ("all", "limp", "min-raise", "triple")],
        ("blinds", "reraise=false"),
        ("clairvoyant", "streets=3"),
    ],
)
def test_a_price_is_that_of_a_call_on_offer_and_says_whose_it_is(terms):
    game = make_game(*terms)
    for state, mover, ask in decisions(game, game.deal(2, Chance(b"deal"))):
        calls = [label for label, move in ask.quick.items() if move in ("call", "limp")]
        prices = [re.search(r"[\d,]+", label)[0] for label in calls]
        for seat in (0, 1, None):
            told = " ".join(game.situation(game.view(state, seat), NAMES))
            payer = "" if seat == mover else f" {NAMES[mover]}"
            assert re.findall(r"A call costs.*", told) == [
                f"A call costs{payer} **{price}**." for price in prices
            ]
