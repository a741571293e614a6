import pytest

from bot.screens.charts import histogram_chart, podium_chart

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
