"""Draws the charts that a game's family names."""

from collections.abc import Callable

from bot.screens.charts import areas, bands, bars, curve, mix, parts, picks, value
from bot.screens.core.screen import Image
from engine.family import family_of
from engine.game import AnyGame
from engine.policy import Policy
from engine.reading import one_of

DRAWERS: dict[str, Callable[..., Image]] = {
    "areas": areas.draw,
    "bars": bars.draw,
    "curve": curve.draw,
    "frequencies": bands.draw_frequencies,
    "mix": mix.draw,
    "parts": parts.draw,
    "picks": picks.draw,
    "ranges": bands.draw_ranges,
    "value": value.draw,
}
"""By kind. Each takes the game, the seats, the policy and whatever else its chart gives."""


def chart_names(game: AnyGame) -> dict[str, str]:
    """Each chart's button label by its key, the best first."""
    return {name: chart.label for name, chart in family_of(game).charts.items()}


def strategy_chart(game: AnyGame, seats: int, policy: Policy, name: str) -> Image:
    charts = family_of(game).charts
    chart = charts[one_of("chart", name, charts)]
    return DRAWERS[chart.kind](game, seats, policy, **chart.given)
