"""What a crowd picked, against its target, or what the equilibrium expects of such a crowd."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bot.screens.charts.plot import Plot, whole_axis
from bot.screens.core import words
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.pictures.sketch import BLUE, INK, ORANGE, Sketch
from engine.games.two_thirds import PICKS
from engine.phrases import listed
from engine.policy import Floats
from engine.solvers import prize

_FEWEST_COLUMNS, _MOST_COLUMNS, _MOST_DOTS = 6, 50, 20


class _Columns(NamedTuple):
    picked: Floats
    expected: Floats
    width: int
    """How many numbers share a column."""
    first: int = 1

    @property
    def last(self) -> int:
        return len(self.picked) * self.width + self.first - 1


def histogram_chart(counts: Mapping[int, int], winning: int | None) -> Image:
    """`counts` has how many picked each number, and at least two entrants."""
    entrants = sum(counts.values())
    chances = _equilibrium(min(entrants, prize.LARGEST_CROWD))
    theory = int(np.searchsorted(chances.cumsum(), 0.99)) + 1
    columns = _columns(counts, entrants * chances, theory)
    beyond = entrants - int(columns.picked.sum())

    line = (
        say("Equilibrium (approximation)") if entrants > prize.LARGEST_EXACT else say("Equilibrium")
    )
    title = (
        say("Winning number: {winning:,}", winning=winning)
        if winning
        else say("No number was unique")
    )
    crowd = words.entrants(entrants)
    if beyond:
        crowd = say(
            "{crowd}; {beyond:,} picked above {last:,}",
            crowd=crowd,
            beyond=beyond,
            last=columns.last,
        )
    starred = [winning] if winning and winning <= columns.last else []
    sheet = _drawn(title, crowd, line, columns, starred)
    expected = entrants * chances[0]
    busiest = min(counts, key=lambda number: (-counts[number], number))
    return sheet.finish(
        say(
            "Histogram of picks. {title}. {crowd}. The most picked was {busiest:,}, by {count:,}. "
            "{line}: {expected:,.1f} expected on 1, and 99% of picks at or below {theory:,}.",
            title=title,
            crowd=crowd,
            busiest=busiest,
            count=counts[busiest],
            line=line,
            expected=expected,
            theory=theory,
        ),
    )


def guesses_chart(counts: Mapping[int, int], target: float, winning: Sequence[int]) -> Image:
    """For two thirds, whose equilibrium is only that all pick 0."""
    picked = np.array([counts.get(number, 0) for number in PICKS], dtype=float)
    title = say("Target: {points}", points=words.points(target))
    crowd = say(
        "{entrants}; average {points}",
        entrants=words.entrants(sum(counts.values())),
        points=words.points(1.5 * target),
    )
    columns = _Columns(picked, 0 * picked, width=1, first=0)
    sheet = _drawn(title, crowd, say("Target"), columns, winning, target)
    busiest = int(picked.argmax())
    return sheet.finish(
        say(
            "Histogram of picks. {title}. {crowd}. The most picked was {busiest}, by {count:,}. "
            "Nearest: {picks}.",
            title=title,
            crowd=crowd,
            busiest=busiest,
            count=counts[busiest],
            picks=listed(map(str, winning)),
        )
    )


@lru_cache(maxsize=128)  # A small crowd's takes longer to solve than the picture does to draw.
def _equilibrium(entrants: int) -> Floats:
    chances: Floats = prize.equilibrium(entrants)[""].rows[0]
    return chances


def _columns(counts: Mapping[int, int], expected: Floats, theory: int) -> _Columns:
    # One pick of a million must not squeeze all the others into the first column.
    reach = max(_FEWEST_COLUMNS, theory, *(n for n in counts if n <= max(2 * theory, 20)))
    width = -(-reach // _MOST_COLUMNS)
    last = -(-reach // width) * width
    picked = np.array([counts.get(number, 0) for number in range(1, last + 1)], dtype=float)
    expected = np.pad(expected, (0, last))[:last]
    return _Columns(picked.reshape(-1, width).sum(1), expected.reshape(-1, width).sum(1), width)


def _drawn(
    title: str,
    crowd: str,
    line: str,
    columns: _Columns,
    starred: Sequence[int],
    target: float | None = None,
) -> Sketch:
    picked, expected, width, first = columns
    key = [("■", BLUE, say("Picked")), ("●", ORANGE, line)]
    if starred:
        key.append(("", INK, say("★ Winner")))
    name = (
        say("Number picked, {width:,} to a bar", width=width) if width > 1 else say("Number picked")
    )
    top = 1.15 * max(picked.max(), expected.max())  # With room for a star on the tallest bar.
    across = whole_axis(first - 0.5, columns.last + 0.5, name)
    plot = Plot(title, [crowd], across, whole_axis(0, top, say("Entrants")), key, height=180)
    sheet, middles = plot.sheet, first + width * np.arange(len(picked)) + (width - 1) / 2
    for middle, entrants in zip(middles, picked, strict=True):
        plot.bar(middle, entrants, width=0.85 * width)
    if target is None:
        dots = 3.5 if len(picked) <= _MOST_DOTS else 0
        sheet.lines([plot.path(middles, expected)], 2.5, ORANGE, dots)
    else:
        sheet.box((plot.x(target) - 0.5, plot.top), (plot.x(target) + 0.5, plot.bottom + 4), ORANGE)
    for number in starred:
        column, near = (number - first) // width, len(picked) // 20  # Thin bars' neighbours too.
        tallest = picked[max(column - near, 0) : column + near + 1].max()
        sheet.write((plot.x(number), plot.y(tallest) - 4), "★", 22, INK, "ms")
    return sheet
