"""What a crowd picked, against its target, or what the equilibrium expects of a crowd that size.

Every server's daily number may close at one midnight, so this is drawn with Pillow.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from bot.screens.core import words
from bot.screens.core.language import figure, say
from bot.screens.core.screen import Image
from bot.screens.pictures import sketch
from bot.screens.pictures.lettering import size_to_fit
from bot.screens.pictures.sketch import BLUE, FAINT, GRID, INK, LARGE, NORMAL, ORANGE, SMALL, Sketch
from engine.games.two_thirds import PICKS
from engine.phrases import listed
from engine.policy import Floats
from engine.solvers import prize

_FEWEST_COLUMNS, _MOST_COLUMNS, _MOST_DOTS = 6, 50, 20
# Points from the top left corner.
_HEIGHT, _MARGIN, _KEY, _TOP, _FLOOR, _RIGHT = 300, 9, 60, 76, 256, sketch.WIDTH - 14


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
    starred = winning if winning and winning <= columns.last else None
    sheet = Sketch(_HEIGHT)
    sheet.write((_MARGIN, 17), title, size_to_fit(title, _RIGHT - _MARGIN, LARGE), INK, bold=True)
    sheet.write((_MARGIN, 38), crowd, SMALL, FAINT)
    _key(sheet, line, has_star=bool(starred))
    _plot(sheet, columns, [starred] if starred else [])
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
    sheet = Sketch(_HEIGHT)
    sheet.write((_MARGIN, 17), title, size_to_fit(title, _RIGHT - _MARGIN, LARGE), INK, bold=True)
    sheet.write((_MARGIN, 38), crowd, SMALL, FAINT)
    _key(sheet, say("Target"), has_star=True)
    _plot(sheet, _Columns(picked, 0 * picked, width=1, first=0), winning, target)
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


def _key(sheet: Sketch, line: str, has_star: bool) -> None:
    left: float = _MARGIN
    for mark, colour, label in [("■", BLUE, say("Picked")), ("●", ORANGE, line)]:
        sheet.write((left, _KEY - 1), mark, SMALL, colour)
        sheet.write((left + 13, _KEY), label, SMALL, INK)
        left += 22 + sketch.length(label, SMALL)
    if has_star:
        sheet.write((left, _KEY), say("★ Winner"), SMALL, INK)


def _plot(
    sheet: Sketch, columns: _Columns, starred: Sequence[int], target: float | None = None
) -> None:
    picked, expected, width, first = columns
    top = 1.15 * max(picked.max(), expected.max())  # With room for a star on the tallest bar.
    levels = _round_numbers(top, most=5)
    left = _MARGIN + 22 + sketch.length(f"{figure(levels[-1])}", NORMAL)

    def x(number: float) -> float:
        return left + (_RIGHT - left) * (number - first + 0.5) / (len(picked) * width)

    def y(entrants: float) -> float:
        return float(_FLOOR - (_FLOOR - _TOP) * entrants / top)

    for level in levels:
        sheet.box((left, y(level)), (_RIGHT, y(level) + 0.8), GRID)
        sheet.write((left - 5, y(level)), f"{figure(level)}", NORMAL, FAINT, "rm")
    for number in _round_numbers(columns.last, most=6 if columns.last < 1000 else 4)[first:]:
        label = f"{figure(number)}"
        middle = min(x(number), sketch.WIDTH - 2 - sketch.length(label, NORMAL) / 2)
        sheet.write((middle, _FLOOR + 12), label, NORMAL, FAINT, "mm")
    across = (
        say("Number picked, {width:,} to a bar", width=width) if width > 1 else say("Number picked")
    )
    sheet.write(((left + _RIGHT) / 2, _FLOOR + 30), across, NORMAL, INK, "mm")
    sheet.write_upwards((_MARGIN + 6, (_TOP + _FLOOR) / 2), say("Entrants"), NORMAL, INK)

    middles = [first + column * width + (width - 1) / 2 for column in range(len(picked))]
    for middle, entrants in zip(middles, picked, strict=True):
        half = 0.425 * width
        sheet.box((x(middle - half), y(entrants)), (x(middle + half), _FLOOR), BLUE)
    curve = [(x(middle), y(each)) for middle, each in zip(middles, expected, strict=True)]
    if target is None:
        sheet.lines([curve], 2.5, ORANGE, dots=3.5 if len(picked) <= _MOST_DOTS else 0)
    else:
        sheet.box((x(target) - 0.5, _TOP), (x(target) + 0.5, _FLOOR + 4), ORANGE)
    for number in starred:
        column, near = (number - first) // width, len(picked) // 20  # Thin bars' neighbours too.
        tallest = picked[max(column - near, 0) : column + near + 1].max()
        sheet.write((x(number), y(tallest) - 4), "★", 22, INK, "ms")


def _round_numbers(top: float, most: int) -> range:
    """From 0 to `top`, in at most `most` steps of 1, 2 or 5 times a power of ten."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return range(0, int(top) + 1, next(step for step in steps if top // step <= most))
