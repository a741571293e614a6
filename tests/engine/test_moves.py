from collections import Counter
from itertools import product

import numpy as np
import pytest

from engine import contract, options
from engine.chance import Chance
from engine.game import Ask, Step
from engine.games import make_game, read_game
from engine.moves import Lists, written
from engine.opponents.scripted import BotFault, scripted
from engine.reading import BadInput
from tests.engine.small_games import Stick

PLAN = Ask("pick", Lists(5, 20), None, {"Even": (4,) * 5}, "Divide 20 troops.")


def test_lists_are_every_division_once_and_in_order():
    every = [each for each in product(range(6), repeat=4) if sum(each) == 5]
    assert list(Lists(4, 5)) == every
    assert Lists(13, 100)[-1] == (100, *[0] * 12)
    drawn = Counter(Lists(4, 5).sample((n + 0.5) / 560) for n in range(560))
    assert drawn == dict.fromkeys(every, 10)
    assert Lists(13, 100).sample(1 - 2**-53) in Lists(13, 100)


@pytest.mark.parametrize(
    "typed",
    [
        *("1 3 4 5 7", "1,3,4,5,7", "1, 3, 4, 5, 7.", "1-3-4-5-7", "1 - 3 - 4 - 5 - 7"),
        *("1/3/4/5/7", "[1, 3, 4, 5, 7]", "`１ 3  4\n5 7`", "/pick 1 3 4 5 7"),
    ],
)
def test_a_list_as_people_type_it(typed):
    assert PLAN.read(typed) == (1, 3, 4, 5, 7)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1 3 4 5 10", "adds up to 23: take 3 away"),
        ("1 3 4 5 0", "adds up to 13: place 7 more"),
        ("20", "has 1 number, and it takes 5"),
        ("4 4 4 4 2 2", "has 6 numbers"),
        *((bad, "here. Divide 20") for bad in ("1 3 -4 5 7", "1 3 4 5 6.5", "1,,3,4,5,7", "")),
        ("1 " * 5_000, "here. Divide 20"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(typed, cause):
    with pytest.raises(BadInput, match=cause):
        PLAN.read(typed)


@pytest.mark.parametrize(
    "moves", [range(-3, 4), (10, 20), ("7", "fold", 8), Lists(1, 4), Lists(3, 2)]
)
def test_a_stored_move_comes_back_as_what_it_was(moves):
    ask = Ask("pick", moves, None, {}, "")
    assert [ask.space.restore(written(move)) for move in moves] == list(moves)
    assert [ask.read(written(move)) for move in moves] == list(moves)


def test_a_bot_from_a_file_may_answer_with_any_kind_of_list():
    def move(answer):
        return scripted("mine", "", make_game("castles"), lambda turn: answer).player(2)(
            None, PLAN, 0.5, ()
        )

    assert move([4] * 5) == move(tuple(np.full(5, 4))) == move({(4,) * 5: 1}) == (4,) * 5
    for wrong in ([4] * 4, [4.0] * 5, [-1, 21, 0, 0, 0], [[20], 0, 0, 0, 0]):
        with pytest.raises(BotFault, match="not a legal move"):
            move(wrong)


@pytest.mark.parametrize("worth", ["4,5,60", "4, 5, 60", "4 5 60", "4/5/60", "4-5-60"])
def test_an_option_may_be_a_list_and_a_round_may_take_more_than_a_table(worth):
    game = read_game("castles", f"worth={worth} troops=100")
    assert options.as_text(game) == "stake=1 troops=100 worth=4,5,60"
    with pytest.raises(BadInput, match="A table takes at most 70"):
        make_game("castles", f"worth={worth} troops=100")
    with pytest.raises(BadInput, match="must list 2 to 13 numbers"):
        make_game("castles", "worth=4")


def test_the_small_game_keeps_the_contract():
    contract.check(Stick)


def test_a_shuffle_is_uniform():
    orders = Counter(Chance(n.to_bytes(2)).shuffled("abc", "card").cards for n in range(6_000))
    assert len(orders) == 6 and 900 < min(orders.values()) < max(orders.values()) < 1_100


def peeking_view(self, state, seat):
    return Stick.view(self, state, seat)._replace(stage=state.deck.cards[state.deck.turned] > 6)


def own_peek_at_the_end(self, state, seat):
    is_over = not isinstance(self.next_step(state), Step)
    return Stick.view(self, state, seat)._replace(stage=is_over and seat and state.deck.cards[-1])


def peeking_step(self, state):
    step = Stick.next_step(self, state)
    return step._replace(pace=state.deck.cards[-1]) if isinstance(step, Step) else step


def whole_deck(self, state, seat):
    return Stick.view(self, state, seat)._replace(facts=state.deck)


@pytest.mark.parametrize(
    ("method", "broken"),
    [
        ("view", peeking_view),
        ("view", own_peek_at_the_end),
        ("view", whole_deck),
        ("next_step", peeking_step),
    ],
)
def test_the_contract_finds_a_card_that_shows_too_soon(method, broken):
    with pytest.raises(AssertionError, match="a card that is not turned"):
        contract.no_card_shows_before_it_is_turned(type("Broken", (Stick,), {method: broken})(), 3)
