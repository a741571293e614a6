import io
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest
from PIL import ImageColor

from bot.screens.charts import histogram_chart, podium_chart, sketch
from bot.screens.charts.podium import Placed, names_on_a_step

pytestmark = pytest.mark.filterwarnings("error")


def test_a_podium_takes_any_names_and_ties():
    names = ["W" * 200, "שלום", "🎉日本", r"$\frac{$", "", "a\nb"]
    chart = podium_chart("$x^$ 🎉", [(1, name, "$9^$") for name in names] + [(7, "Low", "0")])
    assert "🎉日本" in chart.alt
    assert "Low" not in chart.alt


@pytest.mark.parametrize(("entrants", "approximate"), [(25, False), (26, True)])
def test_a_histogram_says_when_it_approximates(entrants, approximate):
    chart = histogram_chart({1: entrants - 1, 1_000_000: 1}, 1_000_000)
    assert ("approximation" in chart.alt) == approximate
    assert "1 picked above" in chart.alt


def pixels_of(chart):
    return np.array(PIL.Image.open(io.BytesIO(chart.png)).convert("RGB"))


def painted(chart, colour):
    return (pixels_of(chart) == ImageColor.getrgb(colour)).all(axis=2)


def test_a_histograms_bars_stand_as_tall_as_their_counts_and_the_star_is_on_the_winner():
    chart = histogram_chart({1: 4, 2: 2, 4: 1}, 4)
    assert chart.alt == (
        "Histogram of picks. Winning number: 4. 7 entrants. The most picked was 1, by 4. "
        "Equilibrium: 2.1 expected on 1, and 99% of picks at or below 6."
    )
    plot = slice(140, 512), slice(60, None)  # Below the key, and within the axes.
    blue = painted(chart, sketch.BLUE)[plot]
    edges = np.flatnonzero(np.diff(blue[-1])).reshape(-1, 2)
    heights = [len(blue) - blue[:, left + 1 : right].any(axis=1).argmax() for left, right in edges]
    assert np.divide(heights, heights[-1]) == pytest.approx([4, 2, 1], rel=0.02)
    star = np.flatnonzero(painted(chart, sketch.INK)[plot].any(axis=0))
    assert edges[-1, 0] < star.min() < star.max() < edges[-1, 1]


@pytest.mark.parametrize(
    ("counts", "winning"),
    [
        ({1: 2}, None),
        ({999_999: 1, 1_000_000: 1}, 999_999),
        ({1: 150_000, 20: 1}, 20),
        (dict.fromkeys(range(1, 10_001), 10) | {10_000: 1}, 10_000),
    ],
)
def test_nothing_in_a_histogram_runs_off_its_edge(counts, winning):
    paper = painted(histogram_chart(counts, winning), sketch.PAPER)
    assert paper[[0, -1]].all() and paper[:, [0, -1]].all() and not paper.all()


def test_a_histogram_needs_no_matplotlib():
    code = (
        "import sys, bot.screens.charts as charts; charts.histogram_chart({1: 30}, None);"
        "sys.exit('matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("name", "username", "lines"),
    [
        ("Zoë", "zoe", ["Zoë"]),
        ("Zoë 🎲 B", "zoe", ["Zoë B"]),
        ("🎲", "dice", ["@dice"]),
        ("Дмитрий", "dima", ["Дмитрий"]),
        ("𝓐𝓷𝓷", "ann", ["Ann"]),
        ("さくら", "sakura", ["@sakura"]),
        ("김민준", "minjun", ["@minjun"]),
        ("प्रिया", "priya", ["@priya"]),
        ("Ann 李", "ann_li", ["@ann_li"]),
        ("\u3164", "blank", ["@blank"]),
        ("\u2800\u200b", "blank", ["@blank"]),
        ("さくら", None, ["2nd place"]),
        ("Sam (@sam_k)", "sam_k", ["Sam", "@sam_k"]),
        ("さくら (@sakura)", "sakura", ["@sakura"]),
    ],
)
def test_a_podium_shows_the_name_or_else_the_username(name, username, lines):
    assert names_on_a_step([Placed(2, name, "9", username)]) == lines


@pytest.mark.parametrize("tied", [2, 3, 4, 9])
def test_namesakes_on_one_step_can_be_told_apart(tied):
    usernames = [f"alexander_the_great_{number}" for number in range(tied)]
    lines = names_on_a_step([Placed(1, f"Alex (@{each})", "9", each) for each in usernames])
    shown = {line for line in lines if line.startswith("@alex")}
    assert len(lines) <= 4
    assert len(shown) == tied or (len(shown), lines[-1]) == (3, "+6 more")


def test_the_username_is_drawn_and_the_alt_text_keeps_the_name():
    chart = podium_chart("Season 1", [(1, "さくら", "80", "sakura")])
    assert chart.png == podium_chart("Season 1", [(1, "@sakura", "80")]).png
    assert "1. さくら, 80." in chart.alt
