import io

import numpy as np
import PIL.Image
import pytest
from PIL import ImageColor

from bot.screens.charts import histogram_chart
from bot.screens.pictures import sketch

pytestmark = pytest.mark.filterwarnings("error")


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
    plot = slice(160, 518), slice(60, None)  # Below the key, and within the axes.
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
