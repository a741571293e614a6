"""A few labelled bars, for any game whose family can list them."""

from collections.abc import Callable, Mapping

from bot.screens.charts.plot import Axis, Plot
from bot.screens.core.language import figure, say
from bot.screens.core.screen import Image
from engine.game import AnyGame
from engine.phrases import sentences
from engine.policy import Policy


def draw(
    game: AnyGame,
    seats: int,
    policy: Policy,
    title: str,
    notes: list[str],
    across: str,
    bars: Mapping[str, float] | Callable[[int, Policy], Mapping[str, int]],
) -> Image:
    bars = bars(seats, policy) if callable(bars) else bars
    return bar_chart(title, notes, across, bars)


def bar_chart(title: str, notes: list[str], across: str, bars: Mapping[str, float]) -> Image:
    labels = Axis(-0.6, len(bars) - 0.4, dict(enumerate(bars)), across)
    plot = Plot(title, notes, labels, Axis(0, 1.1 * max(bars.values())))
    for place, height in enumerate(bars.values()):
        plot.bar(place, height, figure(height))
    told = ", ".join(f"{label}: {figure(height)}" for label, height in bars.items())
    return plot.sheet.finish(
        say(
            "Bar chart. {title}. {notes} {across}. {bars}.",
            title=title,
            notes=sentences(*notes),
            across=across,
            bars=told,
        ),
    )
