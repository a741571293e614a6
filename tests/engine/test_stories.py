import random
import re
from collections import Counter

import pytest

from engine import stories
from engine.chance import Chance
from engine.drama import WEAK, Feat
from engine.game import Result, Step, View
from engine.games import GAMES, make_game
from engine.games.blinds import Betting
from engine.games.clairvoyant import Streets
from engine.games.clock import Climb
from engine.games.sealed_bets import Deal
from engine.games.smallest_number import Picks
from engine.games.two_thirds import Guesses
from engine.stories import Finished

BET_FOLD, BET_CALL = ((0, "bet"), (1, "fold")), ((0, "bet"), (1, "call"))


def told(name, state, seat=None):
    game = make_game(name)
    story = game.story(game.view(state, seat), game.next_step(state))
    return story and (story.hero, f"{story.headline}. {story.detail}")


@pytest.mark.parametrize(
    ("game", "state", "hero", "words"),
    [
        (
            "Thirteen cards",
            Deal((10, 2, 0, 7), 0, (60, 100, 10, 20)),
            1,
            "A bluff takes 190. A four outbet a queen",
        ),
        ("Thirteen cards", Deal((12, 11), 0, (100, 100)), 0, "A photo finish. An ace edged a king"),
        ("sealed-poker", Deal((9000, 8000), 0, (61, 60)), 0, "Won by 1 chip. A bet of 61 edged 60"),
        (
            "sealed-poker",
            Deal((1, 5000, 9000), 0, (100,) * 3),
            2,
            "3 go all-in at once. The pot swelled to 300 chips",
        ),
        ("duel", Deal((2, 8), 0, (50, 50)), 0, "An upset, on a 20% chance. 2 bullets beat 8"),
        (
            "smallest-number",
            Picks(4, (1, 1, 1, 2)),
            3,
            "3 collide, and 2 wins. 2 slipped past 3 lower picks",
        ),
        ("unique-bid", Picks(3, (2, 2, 2)), None, "Everyone collides. Not one number stood alone"),
        ("two-thirds", Guesses(3, 0, (20, 30, 40)), 0, "Bullseye. 20 on a target of 20.0"),
        (
            "blinds",
            Betting((9000, 3000), ("triple", "call")),
            1,
            "A bluff is caught. 0.3000 called the raise, and won 30",
        ),
        (
            "One street",
            Streets((0,), BET_CALL),
            1,
            "A bluff is caught. The defender called, and won 30",
        ),
        (
            "clock",
            Climb((1, 9000), (100, 80), 7, (1,)),
            0,
            "Nerve holds to 80. Still in when the rival dropped at 80",
        ),
    ],
)
def test_a_remarkable_hand_has_its_story(game, state, hero, words):
    assert told(game, state) == (hero, words)


@pytest.mark.parametrize(
    ("game", "state"),
    [
        ("sealed-poker", Deal((9000, 100), 0, (100, 10))),
        ("sealed-poker", Deal((100, 9000), 0, (11, 10))),
        ("sealed-poker", Deal((100, 50), 0, (100, 10))),  # Weak, but the best there was.
        ("sealed-poker", Deal((5001, 5000), 0, (10, 10))),
        ("duel", Deal((8, 2), 0, (50, 50))),
        ("smallest-number", Picks(3, (1, 2, 3))),
        ("two-thirds", Guesses(3, 0, (0, 0, 0))),
        ("blinds", Betting((9000, 100), ("fold",))),
        ("clock", Climb((1, 9000), (100, 10), 0, (1,))),
    ],
)
def test_a_dull_hand_gets_no_fanfare(game, state):
    assert told(game, state) is None


@pytest.mark.parametrize(
    ("name", "bluff", "honest"),
    [
        (
            "blinds",
            Betting((9000, 100), ("triple", "fold")),
            Betting((50, 100), ("triple", "fold")),
        ),
        ("One street", Streets((0,), BET_FOLD), Streets((1,), BET_FOLD)),
        ("clock", Climb((1, 9000), (100, 30), 2, (1,)), Climb((9999, 9000), (100, 30), 2, (1,))),
    ],
)
def test_only_its_owner_can_tell_a_hidden_bluff_from_a_good_hand(name, bluff, honest):
    game = make_game(name)

    def hidden(state, seat):
        own, public = game.view(state, seat), game.view(state, None)
        return stories.hidden_bluff(game, own, public, game.next_step(state))

    assert [told(name, bluff, seat) for seat in (None, 1)] == [told(name, honest)] * 2
    assert hidden(bluff, 0).headline.startswith("A bluff takes")
    assert hidden(honest, 0) is hidden(bluff, 1) is None


def random_hands(game, count, seats):
    choices = random.Random(game.key)
    for number in range(1, count + 1):
        state = game.deal(seats, Chance(str(number).encode()))
        while isinstance(step := game.next_step(state), Step):
            moves = {
                seat: choices.choice([*ask.quick.values(), *ask.moves[:2]])
                for seat, ask in step.asks.items()
            }
            state = game.advance(state, moves)
        yield Finished(number, range(seats), game.view(state, None), step)


@pytest.mark.parametrize("name", [*GAMES, "Thirteen cards"])
def test_no_story_is_untrue_and_most_hands_have_none(name):
    game, feats = make_game(name), Counter()
    for hand in random_hands(game, 600, game.default_seats):
        if story := game.story(hand.view, hand.result):
            feats[story.feat] += 1
            assert hand.result.winners == (story.hero,) or story.hero is None
            shown = [game.hand_text(each) for each in hand.view.hands if each is not None]
            assert set(re.findall(r"0\.\d{4}", story.detail)) <= set(shown)
            if story.feat == Feat.BLUFF:
                assert game.hand_look(hand.view.hands[story.hero]).strength < WEAK
                assert hand.view.hands[story.hero] < max(hand.view.hands)
    assert 0 < feats.total() < 300


def with_payoffs(*hands):
    """Hands of poker in which nothing remarkable was shown."""
    return [
        Finished(
            number, "abc", View(None, (9000, 1, 1), ((0, 50), (1, 10), (2, 10))), Result(each, (0,))
        )
        for number, each in enumerate(hands, 1)
    ]


def test_a_change_of_leader_is_news_only_from_well_behind():
    game, (hand,) = make_game("sealed-poker"), with_payoffs((60, -50, -10))
    story = stories.story_of(game, hand, {"a": 30, "b": 20, "c": -50})
    assert (story.hero, story.detail) == (0, "From 100 behind to 10 ahead")
    assert stories.story_of(game, hand, {"a": 60, "b": -40, "c": -20}) is None
    assert stories.story_of(game, hand, {"a": 30, "b": 30, "c": -60}) is None
    assert stories.story_of(game, hand, {}) is None


def test_awards_are_spread_around_and_people_come_before_bots():
    game = make_game("sealed-poker")
    hands = with_payoffs((-50, 25, 25), (-10, 20, -10), (-10, 20, -10), (100, -50, -50))
    assert stories.race(hands)["a"] == [0, -50, -60, -70, 30]
    assert stories.awards(game, hands, lambda who: True) == [
        ("Comeback", "a", "From 70 down to 30 up"),
        ("Hot streak", "b", "3 hands in a row"),
        ("Biggest win", "a", "100 in one hand"),
    ]
    assert [each.who for each in stories.awards(game, hands, "b".__eq__)] == ["b", "b", "a"]
    assert stories.awards(game, hands[:1], lambda who: True) == []
