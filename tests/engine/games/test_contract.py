"""What every listed game must do, whatever its rules."""

from dataclasses import replace

import pytest

from engine import contract, options
from engine.family import family_of
from engine.game import View
from engine.games import GAMES, PRESETS, make_game

VARIANTS = {
    "sealed-poker": ["ante=1 stack=3", "ante=7 stack=100 step=13", "cards=3"],
    "blinds": ["opens=limp reraise=false", "opens=triple blind=1"],
    "clairvoyant": ["streets=1", "streets=3 chance=0.6", "streets=3 redraw=false"],
    "castles": ["troops=2 worth=3,3 stake=7"],
    "clock": ["ante=3 stack=10 step=4"],
    "duel": ["ante=1 stack=2"],
    "split-or-steal": ["stake=1"],
    "two-thirds": ["stake=1"],
    "unique-bid": ["stake=2"],
    "smallest-number": ["stake=1"],
}
TABLES = [
    pytest.param(game, seats, id=f"{key} {options.as_text(game)} {seats}")
    for key, rules in GAMES.items()
    for game, seats in dict.fromkeys(contract.tables(rules, *VARIANTS.get(key, [])))
]


@pytest.mark.parametrize("rule", contract.RULES)
@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_a_listed_game_keeps_the_contract(game, seats, rule):
    rule(game, seats)


@pytest.mark.parametrize(
    ("method", "broken", "fault"),
    [
        ("view", lambda self, state, seat: View(seat, state.hands), "sees a hand"),
        (
            "view",
            lambda self, state, seat: View(seat, (None,) * len(state.hands), (), state.hands[0]),
            "gives the deal away",
        ),
        ("most_at_stake", lambda self: 1, "lost more than"),
        ("advance", lambda self, state, moves: state, "does not end"),
        ("verdict", lambda *_: "Someone wins.", "not named"),
    ],
)
def test_the_contract_names_a_fault(method, broken, fault):
    with pytest.raises(AssertionError, match=fault):
        contract.check(type("Broken", (GAMES["duel"],), {method: broken}))


@pytest.mark.parametrize("place", ["the next", "the last"])
def test_the_contract_finds_a_card_that_shows_too_soon(place):
    class Peeking(GAMES["cave"]):
        def view(self, state, seat):
            card = state.deck.cards[state.deck.turned if place == "the next" else -1]
            return super().view(state, seat)._replace(stage=int(seat == 1 and card == 17))

    with pytest.raises(AssertionError, match="not turned"):
        contract.no_card_shows_before_it_is_turned(Peeking(), 3)


def test_the_contract_finds_public_buttons_that_are_one_seats_own():
    class Uneven(GAMES["split-or-steal"]):
        def next_step(self, state):
            step = super().next_step(state)
            if not state.promises:
                return step._replace(asks={**step.asks, 0: replace(step.asks[0], quick={})})
            return step

    with pytest.raises(AssertionError, match="quick moves differ"):
        contract.public_asks_are_alike(Uneven(), 3)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_a_game_whose_options_can_be_overridden(name):
    first = next(iter(options.declared(PRESETS[name])))
    assert getattr(make_game(name.upper(), f"{first}=12"), first) == 12


@pytest.mark.parametrize("rules", GAMES.values())
def test_a_listed_game_has_a_solver_whose_moves_are_legal(rules):
    assert family_of(rules()).solver
    contract.solver_moves_legally(rules(), rules.default_seats)
