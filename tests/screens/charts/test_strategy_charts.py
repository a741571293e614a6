import io
from functools import cache

import numpy as np
import PIL.Image
import pytest
from PIL.ImageColor import getrgb

from bot.screens.charts import chart_names, strategy_chart, winnings_chart
from bot.screens.charts.areas import areas, example
from bot.screens.charts.mix import pooled
from bot.screens.charts.value import her_value
from bot.screens.core.language import speaking
from bot.screens.pictures import sketch
from engine.amounts import outcome, percent
from engine.family import advice_on
from engine.games import GAMES, make_game
from engine.reading import BadInput
from engine.solvers import measure, prize, sealed_bets, solve

NOON = 1_800_014_400  # 15 January 2027.


@cache
def table(key, options="", seats=2):
    game = make_game(key, options)
    return game, seats, solve(game, seats)


def pixels_of(picture):
    return np.array(PIL.Image.open(io.BytesIO(picture.png)).convert("RGBA")).astype(int)


def painted(picture, colour):
    return (abs(pixels_of(picture)[..., :3] - getrgb(colour)) < 8).all(axis=2)


def alt_of(picture):
    assert (pixels_of(picture)[..., 3] == 255).all(), "either theme would show through"
    assert len(picture.alt) <= 1024 and not picture.alt.endswith("…")
    return picture.alt


@pytest.mark.parametrize("language", ["en-US", "es-ES", "pt-BR"])
@pytest.mark.parametrize(
    "terms",
    [
        *((key, "", rules.default_seats) for key, rules in GAMES.items()),
        ("sealed-poker", "ante=5000 stack=1000000 step=199000", 10),
        ("sealed-poker", "ante=1 stack=2"),
        ("clairvoyant", "streets=3 ante=10000 chance=0.999"),
    ],
)
def test_nothing_in_a_chart_runs_off_its_edge(terms, language):
    game, seats, policy = table(*terms)
    for name in chart_names(game):
        with speaking(language):
            paper = painted(strategy_chart(game, seats, policy, name), sketch.PAPER)
        assert paper[[0, -1]].all() and paper[:, [0, -1]].all() and not paper.all(), name


def test_a_band_is_divided_where_the_policy_changes():
    chart = strategy_chart(*table("Limp or fold"), "ranges")
    limps, folds = painted(chart, sketch.BLUE), painted(chart, sketch.GRID)
    row = limps.sum(axis=1).argmax()
    assert limps[row].sum() / folds[row].sum() == pytest.approx(3, rel=0.03)
    assert limps[row].argmax() < folds[row].argmax()


def test_a_heat_map_has_good_hands_on_the_right_and_high_bets_on_top():
    always = painted(strategy_chart(*table("duel", "", 4), "mix"), "#fde725")
    top, *_, bottom = always[always.sum(axis=1) > 100, :560]  # Left of the scale.
    assert top.argmax() == pytest.approx(np.flatnonzero(bottom)[-1], abs=2)
    assert top.sum() / bottom.sum() == pytest.approx(5 / 6, rel=0.03)  # All-in from 6 bullets.


def test_each_game_offers_its_own_charts():
    assert all(chart_names(make_game(key)) for key in GAMES)
    assert list(chart_names(make_game("sealed-poker"))) == ["curve", "mix", "areas"]
    assert list(chart_names(make_game("All or ante"))) == ["mix", "areas", "curve"]
    assert list(chart_names(make_game("Thirteen cards"))) == ["mix"]
    with pytest.raises(BadInput, match="mix"):
        strategy_chart(*table("duel", "", 4), "curve")


@pytest.mark.parametrize(
    ("terms", "name", "told"),
    [
        (("sealed-poker",), "curve", "2 seats a hand of 0.5 bets 40, and hands from 0.68 up"),
        (("sealed-poker", "", 4), "mix", "from 10 to 100, at 4 seats. With 0.82"),
        (("duel", "", 4), "mix", "With 6 bullets or better"),
        (("clock",), "areas", "Dropping at 40 with"),
        (("smallest-number", "", 3), "chances", "3 players. 1: 50%, 2: 25%"),
        (("blinds", "opens=min-raise reraise=false"), "ranges", "call up to 0.50, fold up to 1.00"),
        (("clairvoyant", "redraw=false"), "value", "33% with 1 round, 22% with 2 rounds, 15%"),
        (("clairvoyant",), "frequencies", "check: she bets 100% of winners and 17% of losers"),
    ],
)
def test_alt_text_gives_the_figures(terms, name, told):
    assert told in alt_of(strategy_chart(*table(*terms), name))


def test_a_crowds_chart_and_sentences_say_that_they_are_approximate():
    crowd = make_game("smallest-number"), 100_000, prize.equilibrium(100_000)
    assert "approximate equilibrium for 100,000" in alt_of(strategy_chart(*crowd, "chances"))
    first, _, last = advice_on(*crowd)
    assert "even 1 gets only 0.012%" in first and "approximate" in last


@pytest.mark.parametrize("seats", [2, 3, 10])
def test_the_two_areas_differ_by_what_the_solver_says_the_bet_is_worth(seats):
    game, _, policy = table("sealed-poker", "", seats)
    hand, rung = example(game, policy[""])
    won, lost = areas(game, seats, policy[""], hand, rung)
    worth = np.concatenate([block for _, block in sealed_bets.payoffs(game, seats, policy[""])])
    assert policy[""].mix(hand, game.hand_values)[rung] > 0
    assert (won - lost).mean() == pytest.approx(worth[hand, rung] * game.ante, abs=1e-6)
    assert (won[-1], lost[-1]) == (0, game.ladder[rung])  # The best hand is all-in.


@pytest.mark.parametrize("bets", [2, 3, 20, 21, 1000])
def test_pooling_loses_no_chance_and_keeps_the_ends_apart(bets):
    cells, firsts = pooled(np.full((250, bets), 1 / bets))
    assert cells.shape == (100, len(firsts)) and len(firsts) <= 20
    assert cells.sum(axis=1) == pytest.approx(1)
    assert cells[:, [0, -1]] == pytest.approx(1 / bets)


@pytest.mark.parametrize("redraw", [True, False])
@pytest.mark.parametrize("streets", [1, 2, 3])
def test_the_clairvoyants_curve_is_the_solvers_value(streets, redraw):
    for chance in (0.25, 0.5):
        solved = table("clairvoyant", f"streets={streets} redraw={redraw} chance={chance}")
        assert her_value(np.array(chance), streets, redraw) == pytest.approx(measure(*solved).value)


@pytest.mark.parametrize(
    ("terms", "phrases"),
    [
        (("clock",), ("top 25% of hands), always stay in", "drop at once 44%", "no rival can")),
        (("duel", "", 4), ("6 bullets", "always bet the minimum (10)", "by changing alone")),
        (("smallest-number", "", 4), ("2 about 50%", "never go above 2", "by changing alone")),
        (("unique-bid", "", 3), ("bid 1 about 52%", "never go above 4", "by changing alone")),
        (("Limp or fold",), ("fold 25% and limp 75%", "may not raise", "small blind wins 0.6")),
        (("clairvoyant",), ("42% of her losers", "31% of the time", "wins 4.53 chips")),
        (("clairvoyant", "chance=1/2"), ("100% of her losers", "always folds", "wins 10 chips")),
    ],
)
def test_three_sentences(terms, phrases):
    for sentence, phrase in zip(advice_on(*table(*terms)), phrases, strict=True):
        assert phrase in sentence


def test_rounding_never_makes_a_chance_look_certain():
    assert [*map(percent, (0, 0.0004, 0.5, 0.998, 1))] == ["0%", "0.04%", "50%", "99.8%", "100%"]
    assert [*map(outcome, (-1e-9, 1, -2500))] == ["breaks even", "wins 1 chip", "loses 2,500 chips"]


def test_winnings_over_a_year():
    points = [(NOON + 63_000 * index, 1000 - abs(index - 100) * 10) for index in range(500)]
    assert alt_of(winnings_chart(points)) == (
        "Line chart of net chips from 15 Jan 2027 12:00 to 14 Jan 2028 08:30 UTC. "
        "It starts at 0 and ends at −2,990. Its high is +1,000 and its low −2,990."
    )


@pytest.mark.filterwarnings("error::UserWarning")
def test_one_point_is_enough():
    assert "ends at 0" in alt_of(winnings_chart([(NOON, 0)]))
