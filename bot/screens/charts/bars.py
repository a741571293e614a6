"""A few labelled bars, for any game whose family can list them."""

from collections.abc import Mapping

from bot.screens.charts import canvas
from bot.screens.core.language import figure, say
from bot.screens.core.screen import Image
from bot.screens.pictures import sketch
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
    bars: Mapping[str, int],
) -> Image:
    axes = canvas.start(title, notes, across, grid=False)
    drawn = axes.bar(list(bars), list(bars.values()), color=sketch.BLUE)
    axes.bar_label(drawn, color=sketch.INK, size=sketch.NORMAL, padding=3)
    axes.set(yticks=[], ylim=(0, 1.1 * max(bars.values())))
    told = ", ".join(f"{label}: {figure(height)}" for label, height in bars.items())
    return canvas.finish(
        axes,
        say(
            "Bar chart. {title}. {notes} {across}. {bars}.",
            title=title,
            notes=sentences(*notes),
            across=across,
            bars=told,
        ),
    )
