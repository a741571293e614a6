from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import options
from engine.chance import Chance
from engine.game import Ask, Step
from engine.games import GAMES, abouts, make_game, read_games
from engine.opponents import opponents_for, read_bot, read_bots
from engine.reading import BadInput, number_between, whole_number
from tests.typed import anything_like

PICK = make_game("smallest-number").entry
ASK = make_game("sealed-poker", "ante=10 stack=2000 step=2").ask


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[
            (text, 40)
            for text in (" 40 ", "40 chips", "４０", "٤٠", "40.0", "+40", "$40", "4\u200b0")
        ],
        *[(text, 1000) for text in ("1,000", "1k", "1 K", "1 000", "1\xa0000", "1,000 chips")],
        *[(text, 1500) for text in ("1.5k", "1,5k", "1.500k", "1.500,00", "1500 €", "/bet 1500")],
        *[(text, 2000) for text in ("All-in 2,000", "all in 2000", "All-in 2.000")],
        *[(text, 2000) for text in ("ALL IN", "all-in", "All_In!", "allin", "max", "2000")],
        *[(text, 10) for text in ("min", "Ante", "10")],
    ],
)
def test_a_bet_is_read_as_meant(typed, meant):
    assert ASK.read(typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "-5",
        "−40",
        "0",
        "1e99",
        "12.5",
        "abc",
        "9" * 5000,
        "",
        "41",
        "2002",
        "1,00",
        "40.000",
        "4 0",
        "All-in 100",
        "10,00",
    ],
    ids=lambda text: text[:8],
)
def test_a_bad_bet_is_told_the_range(typed):
    with pytest.raises(BadInput, match=r"from 10 \(the ante\) to 2,000 \(all-in\), in steps of 2"):
        ASK.read(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "ante=5 stack=1000",
        "Ante = 5, Stack = 1,000",
        "stack:1k;ante:5",
        "ante 5 stack 1000",
        "--ante=5 --stack=1000",
        '"ante=5 stack=1000 chips"',
        "ante=5,stack=1000",
        "stack=1 000,00 ante=5",
        "stack=1,0k,ante=5",
        "ante 5 · stack 1 k",
    ],
)
def test_options_are_read_as_meant(typed):
    game = make_game("Sealed Poker", typed)
    assert (game.ante, game.stack) == (5, 1000)


@pytest.mark.parametrize(
    ("game", "typed", "advice"),
    [
        ("sealed-pokr", "", "Did you mean `sealed-poker`"),
        ("sealed-poker: ante=5", "", "There is no game"),
        ("sealed-poker", "stack=1.000", "leave the separator out: `1000`"),
        ("sealed-poker", "anti=5", "Did you mean `ante`"),
        ("sealed-poker", "ante=100", "from 101 to 20,000"),
        ("sealed-poker", "ante=1 stack=201", "from 2 to 200"),
        ("sealed-poker", "stack=2000", "Use `step=2` or more"),
        ("sealed-poker", "ante=0", "from 1 to 1,000,000"),
        ("sealed-poker", "ante=5 ante=6", "given twice"),
        ("sealed-poker", "ante", "like `ante=5 stack=50`"),
        ("sealed-poker", "ante=5 " * 100, "at most 300 characters"),
        ("sealed-poker", "cards=53", "from 2 to 52"),
        ("sealed-poker", "cards=13 step=1", "the most is 20"),
        ("duel", "stack=300", "at most 20 antes"),
        ("clock", "step=1", "Use `step=5` or more"),
        ("unique-bid", "stake=1", "from 2 to"),
        ("blinds", "opens=limpp", "Did you mean `limp`"),
        ("blinds", "reraise=maybe", "`true` or `false`"),
        ("clairvoyant", "streets=4", "from 1 to 3"),
        *[
            ("clairvoyant", f"chance={bad}", "above 0 and below 1")
            for bad in ["0", "1", "1/0", "-0.2", "25", "nan", "1e-9"]
        ],
        ("smallest-number", "payout=prize", "no smallest-number option"),
        ("smallest-number", "stake=1000001", "from 1 to 1,000,000"),
    ],
)
def test_options_that_make_no_game_are_refused_with_advice(game, typed, advice):
    with pytest.raises(BadInput, match=advice):
        make_game(game, typed)


@pytest.mark.parametrize("typed", ["1/4", "0.25", ".25", "25%", "0,25", "¼", "2 / 8", "25,0 %"])
def test_a_chance_is_read_as_meant(typed):
    assert make_game("clairvoyant", f"chance={typed} redraw=No").chance == 0.25


def test_a_refusal_does_not_repeat_markup():
    with pytest.raises(BadInput) as refusal:
        make_game("@everyone [x](y) **b**")
    assert "“everyone x y b”" in str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("1.000.000", 10**6), ("1,00,000", 10**5), ("10,00,000", 10**6), ("0,25m", 250_000)],
)
def test_a_number_that_can_mean_only_one_thing_needs_no_locale(typed, meant):
    assert number_between("amount", typed, 1, 10**6) == PICK.read(typed) == meant


@pytest.mark.parametrize("typed", ["1.000", "250.000 chips", "10,00", "1.00.0"])
def test_a_separator_in_doubt_is_named(typed):
    for read in (ASK.read, PICK.read, lambda text: number_between("amount", text, 1, 10**6)):
        with pytest.raises(BadInput, match="separator"):
            read(typed)


def test_a_label_never_takes_the_place_of_a_move():
    ask = Ask("pick", range(3), None, {"1": 0, "2": 1, "3": 2}, "Pick.")
    assert [ask.read(text) for text in "123"] == [1, 2, 2]
    with pytest.raises(BadInput):
        ask.read("-3")


@given(st.integers(0, 10**12), st.sampled_from([",", " ", "\u202f", "’", "_", ""]))
def test_a_number_reads_back_however_it_is_grouped(number, separator):
    assert whole_number(f"{number:,}".replace(",", separator)) == number


@given(st.integers(0, 10**12))
def test_a_number_grouped_by_dots_is_never_misread(number):
    in_doubt = 1000 <= number < 10**6
    assert whole_number(f"{number:,}".replace(",", ".")) == (None if in_doubt else number)


@given(anything_like("k m $ chips all-in ante max bet call"))
def test_any_text_is_a_number_and_a_legal_move_or_is_refused(text):
    with suppress(BadInput):
        assert 0 <= number_between("amount", text, 0, 1000) <= 1000
    with suppress(BadInput):
        assert ASK.read(text) in ASK.moves


@given(st.sampled_from([*abouts()]), st.data())
def test_every_label_of_a_move_reads_back(name, data):
    game = make_game(name)
    state = game.deal(game.default_seats, Chance(b"seed"))
    while isinstance(step := game.next_step(state), Step):
        for ask in step.asks.values():
            assert {label: ask.read(label) for label in ask.quick} == ask.quick
        quick = {seat: [*ask.quick.values()] for seat, ask in step.asks.items()}
        state = game.advance(state, {n: data.draw(st.sampled_from(q)) for n, q in quick.items()})


@given(st.sampled_from([*GAMES]), anything_like("ante= stack= step= chance= stake= = off % k"))
def test_any_text_is_options_that_read_back_or_is_refused(key, text):
    try:
        game = make_game(key, text)
    except BadInput:
        return
    assert make_game(key, options.as_text(game)) == game


@given(anything_like("nash rock shark: duel clock blinds: and flush threat plays"))
def test_any_text_is_a_list_of_games_or_bots_or_is_refused(text):
    with suppress(BadInput):
        assert set(read_games(text)) <= abouts().keys()
    with suppress(BadInput):
        assert set(read_bots(make_game("duel"), text)) <= opponents_for(make_game("duel")).keys()


@given(st.lists(st.sampled_from([*abouts()]), max_size=5))
def test_a_list_of_games_reads_back_with_or_without_their_labels(names):
    assert read_games(", ".join(names)) == names
    assert read_games(", ".join(f"{name}: {abouts()[name]}" for name in names)) == names


@given(st.sampled_from([*GAMES]), st.data())
def test_a_list_of_bots_reads_back_with_their_labels_even_if_cut_short(key, data):
    game = make_game(key)
    bots = data.draw(
        st.lists(st.sampled_from([*opponents_for(game).values()]), min_size=1, max_size=5)
    )
    text = ", ".join(f"{bot.name}: {bot.about}" for bot in bots)
    cut = data.draw(st.integers(0, len(bots[-1].about)))
    assert read_bots(game, text[: len(text) - cut]) == tuple(bot.name for bot in bots)
    assert read_bot(game, f"{bots[0].name}: {bots[0].about}") == bots[0]


def test_lists_as_people_type_them():
    assert read_games("duel clock; Limp or fold and blinds") == [
        "duel",
        "clock",
        "Limp or fold",
        "blinds",
    ]
    assert read_bots(make_game("duel"), "Nash & rock，shark") == ("nash", "rock", "shark")


def test_text_past_the_limit_is_refused_though_it_could_be_read():
    padding = " " * 10**6
    assert whole_number(f"40{padding}") is None
    for read, text in ((ASK.read, "max"), (read_games, "duel")):
        with pytest.raises(BadInput):
            read(text + padding)
