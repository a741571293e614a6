import pytest

from engine.games import make_game
from engine.reading import BadInput

ASK = make_game("sealed-poker", "ante=10 stack=2000 step=2").ask


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[
            (text, 40)
            for text in (" 40 ", "40 chips", "４０", "٤٠", "40.0", "+40", "$40", "4\u200b0")
        ],
        *[(text, 1000) for text in ("1,000", "1k", "1 K", "1 000", "1\xa0000", "1,000 chips")],
        ("1.5k", 1500),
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
    ],
)
def test_options_are_read_as_meant(typed):
    game = make_game("Sealed Poker", typed)
    assert (game.ante, game.stack) == (5, 1000)


@pytest.mark.parametrize(
    ("game", "typed", "advice"),
    [
        ("sealed-pokr", "", "Did you mean `sealed-poker`"),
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


@pytest.mark.parametrize("typed", ["1/4", "0.25", ".25", "25%", "0,25", "¼", "2 / 8"])
def test_a_chance_is_read_as_meant(typed):
    assert make_game("clairvoyant", f"chance={typed} redraw=No").chance == 0.25


def test_a_refusal_does_not_repeat_markup():
    with pytest.raises(BadInput) as refusal:
        make_game("@everyone [x](y) **b**")
    assert "“everyone x y b”" in str(refusal.value)
