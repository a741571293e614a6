import re

import pytest

from engine.coach.guide import read_hand
from engine.coach.habits import FEWEST_HANDS, find_leak
from tests.engine.coach.tables import (
    always,
    average,
    bot,
    by_strength,
    deals,
    either,
    sides,
    table,
)

RAISES, CALLS = always("triple", "raise", "call"), always("limp", "call", "check")
HONEST = either(1, always("check", "fold"), always("bet"))
WORDS = {
    "bet the ante": always(10),
    "go all-in": always(100),
    "drop at once": always(10),
    "stay in to the end": always(100),
    "fold": always("fold"),
    "raise": always("raise"),
    "check or fold": always("check", "fold"),
    "check or call": always("check", "call"),
    "fold to every bet": always("fold"),
    "call every bet": always("call"),
    "always bet": always("bet"),
    "bet every winner and never bluff": HONEST,
}


def leak_of(rules, style, hands, seed=0, rival="nash"):
    game, seats, _ = rules
    others = [bot(rival, *rules) if rival != "zero" else always(0)] * (seats - 1)
    return find_leak(*rules, sides(game, [style, *others], hands, seed))


def as_a_reader_would(rules, sentence):
    """The style of someone who has only a counter's words to go by."""
    words = sentence.partition(" can ")[2].removesuffix(".").removesuffix(" with every hand")
    if words == "just play soundly":
        return bot("nash", *rules)
    if parts := re.fullmatch(r"(.+) with a hand below (.+), and otherwise (.+)", words):
        low, high = (as_a_reader_would(rules, f" can {parts[n]}") for n in (1, 3))
        return either(read_hand(rules[0], parts[2]), low, high)
    if opening := re.fullmatch(r"(.+) \((fold|call)ing if raised\)", words):
        ways = {"limp": "limp", "raise to 20": "min-raise", "raise to 30": "triple"}
        return always(ways[opening[1]], opening[2])
    return WORDS.get(words) or always(int(words.split()[-1]))


def true_gain(rules, style, counter):
    game, seats, _ = rules
    me = int(bool(game.roles) and game.roles[1] in counter.partition(",")[0])
    styles = [style, *[bot("nash", *rules)] * (seats - 2)]
    styles.insert(me, as_a_reader_would(rules, counter))
    return average(game, deals(game, seats, me), me, styles) / game.unit


def test_ten_blind_all_ins_give_two_antes_a_hand_to_whoever_notices():
    rules = table("sealed-poker")
    assert leak_of(rules, always(100), FEWEST_HANDS - 1) is None
    leak = leak_of(rules, always(100), 10)
    assert leak.habit.startswith("You go all-in with every hand: 10 of 10 ")
    assert leak.counter == (
        "A rival who notices can bet the ante with a hand below 0.4500, and otherwise go all-in."
    )
    assert leak.gain == pytest.approx(2.025, abs=0.001)


@pytest.mark.parametrize(
    ("terms", "seats", "style", "said"),
    [
        ("sealed-poker", 2, always(100), "You go all-in with every hand: 60 of 60"),
        ("sealed-poker", 2, always(10), "You bet the ante with every hand"),
        ("sealed-poker", 2, always(50), "You bet 50 with every hand"),
        ("sealed-poker:cards=4", 3, always(100), "You go all-in with every hand"),
        ("duel", 2, always(10), "You bet the ante with every hand"),
        ("duel", 2, always(100), "You go all-in with every hand"),
        ("clock", 2, always(10), "You drop at once with every hand"),
        ("clock", 2, always(100), "You never drop"),
        ("clock", 2, always(30), "You always drop at 30"),
        ("blinds", 2, RAISES, "you raise to 30 with every hand"),
        ("blinds", 2, CALLS, "you limp with every hand"),
        ("blinds", 2, always("fold", "check"), "you fold with every hand"),
        ("clairvoyant", 2, always("bet", "call"), "you bet with every hand"),
        ("clairvoyant", 2, HONEST, "you never bet with a loser"),
        ("smallest-number", 3, always(1), "You pick 1 every time"),
        ("smallest-number", 4, always(777), "You pick 777 every time"),
        ("unique-bid", 3, always(2), "You bid 2 every time"),
        ("two-thirds", 5, always(33), "You pick 33 every time"),
    ],
)
def test_a_plain_style_is_named_and_its_counter_wins_what_is_said(terms, seats, style, said):
    rules = table(terms, seats)
    leak = leak_of(rules, style, 60)
    assert said in leak.habit
    assert len(leak.counter) < 160
    assert leak.gain == pytest.approx(true_gain(rules, style, leak.counter), rel=0.03)


@pytest.mark.parametrize("terms", ["sealed-poker", "duel", "clock"])
def test_betting_by_strength_is_named_and_the_truth_is_within_the_range(terms):
    rules = table(terms)
    plain = by_strength(rules[0])

    def style(view, ask):
        return {ask.default: 1} if ask.standing else plain(view, ask)

    leak = leak_of(rules, style, 100)
    assert "by your hand: the better it is" in leak.habit
    assert leak.low <= true_gain(rules, style, leak.counter) <= leak.high


def test_no_counter_rests_on_a_price_that_was_never_reached():
    rules = table("clock")
    leak = find_leak(*rules, sides(rules[0], [always(100), always(10)], 40))
    assert (leak.habit.startswith("You never drop"), leak.counter) == (True, None)


@pytest.mark.parametrize(
    ("terms", "seats"),
    [
        ("sealed-poker", 4),
        ("duel", 4),
        ("clock", 2),
        ("smallest-number", 3),
        ("unique-bid", 3),
        ("blinds:opens=min-raise", 2),
        ("clairvoyant", 2),
        ("two-thirds", 3),
    ],
)
def test_an_equilibrium_player_has_no_leak(terms, seats):
    rules = table(terms, seats)
    assert [leak_of(rules, bot("nash", *rules), 50, seed) for seed in range(4)] == [None] * 4


@pytest.mark.parametrize(("terms", "seats"), [("sealed-poker", 2), ("smallest-number", 3)])
def test_ten_hands_of_equilibrium_play_are_rarely_accused(terms, seats):
    rules = table(terms, seats)
    assert sum(bool(leak_of(rules, bot("nash", *rules), 10, seed)) for seed in range(100)) <= 2
