"""What the charts drawn with Matplotlib share."""

from collections.abc import Sequence
from io import BytesIO
from textwrap import wrap
from typing import TYPE_CHECKING, Literal

import numpy as np

from bot.screens.core import language
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.pictures.lettering import size_to_fit
from bot.screens.pictures.sketch import (
    BLUE,
    FAINT,
    GRID,
    INK,
    LARGE,
    NORMAL,
    ORANGE,
    PAPER,
    SMALL,
    described,
)
from engine.policy import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDTH, HEIGHT, DOTS_PER_INCH = 4.6, 4.3, 200
_MARGIN, _TITLE_ROOM, _LINE_ROOM = 0.12, 0.3, 0.2  # Inches.
_NOTE_LETTERS = 51


def start(
    title: str,
    notes: Sequence[str],
    across: str = "",
    up: str = "",
    *,
    height: float = HEIGHT,
    grid: bool = True,
) -> "Axes":
    """Empty axes under a heading. A long title is made smaller, and a long note is wrapped."""
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    lines = [line for note in notes for line in wrap(say(note), _NOTE_LETTERS)]
    heading, title = _MARGIN + _TITLE_ROOM + _LINE_ROOM * len(lines), say(title)
    height += _LINE_ROOM * (len(lines) - len(notes))
    layout = ConstrainedLayoutEngine(w_pad=_MARGIN, h_pad=0.1, rect=(0, 0, 1, 1 - heading / height))
    figure = Figure((WIDTH, height), DOTS_PER_INCH, facecolor=PAPER, layout=layout)
    left, top = _MARGIN / WIDTH, 1 - _MARGIN / height
    figure.text(
        left,
        top,
        title,
        color=INK,
        size=size_to_fit(title, 72 * (WIDTH - 2 * _MARGIN), LARGE),
        weight="bold",
        va="top",
    )
    figure.text(
        left, top - _TITLE_ROOM / height, "\n".join(lines), color=FAINT, size=SMALL, va="top"
    )
    axes = figure.add_subplot(facecolor=PAPER, axisbelow=True)
    axes.spines[:].set_visible(False)
    axes.tick_params(colors=FAINT, labelsize=NORMAL, length=0, pad=5)
    axes.set_xlabel(say(across), color=INK, size=NORMAL)
    axes.set_ylabel(say(up), color=INK, size=NORMAL)
    if grid:
        axes.grid(axis="y", color=GRID)
    return axes


def finish(axes: "Axes", alt: str) -> Image:
    png = BytesIO()
    figure = axes.figure.figure  # Axes may sit in a subfigure, so the type needs one more step.
    figure.savefig(png, format="png", dpi=DOTS_PER_INCH, facecolor=PAPER)
    return described(png.getvalue(), alt)


def share_ticks(axes: "Axes") -> None:
    """For a horizontal axis that runs from 0 to 1."""
    axes.set_xlim(0, 1)
    plain_ticks(axes, [0, 0.25, 0.5, 0.75, 1])


def plain_ticks(axes: "Axes", ticks: Sequence[float]) -> None:
    axes.set_xticks(ticks, [language.figure(tick, "g") for tick in ticks])


def whole_ticks(axes: "Axes", which: Literal["x", "y"], *, signs: bool = False) -> None:
    """A few round numbers, written in full."""
    from matplotlib import ticker

    def written(number: float, _: float) -> str:
        return (
            language.figure(number, "+,.0f" if signs else ",.0f").replace("-", "−")
            if number
            else "0"
        )

    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    axis.set_major_formatter(written)


def fill_steps(
    axes: "Axes",
    ends: tuple[float, float],
    floor: Floats,
    ceiling: Floats,
    colour: str,
    hatch: str = "",
) -> None:
    """Equal columns side by side, as one shape: `bar` and `stairs` are many times slower."""
    edges = np.linspace(*ends, len(floor) + 1).repeat(2)[1:-1]
    low, high = floor.repeat(2), ceiling.repeat(2)
    axes.fill_between(edges, low, high, facecolor=colour, hatch=hatch, edgecolor=PAPER, linewidth=0)


def numbered_line(
    axes: "Axes",
    points: tuple[Sequence[float], Sequence[float]],
    number: int,
    at: tuple[float, float],
    *,
    chosen: bool,
) -> None:
    """One of a family of lines. Its number sits on it, since lines run too close for words."""
    colour, layer = (ORANGE, 3) if chosen else (BLUE, 2)
    axes.plot(*points, "-" if chosen else "--", color=colour, lw=3.5 if chosen else 2, zorder=layer)
    axes.plot(*at, "o", ms=21, mfc=PAPER, mec=colour, mew=2, zorder=4, clip_on=False)
    axes.text(
        *at,
        str(number),
        color=INK,
        size=SMALL,
        weight="bold",
        ha="center",
        va="center_baseline",
        zorder=5,
    )
