"""What every chart shares: a heading, a key, two axes, and marks placed by their values."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count, groupby
from math import ceil, floor
from textwrap import wrap
from typing import NamedTuple

import numpy as np

from bot.screens.core.language import figure, say
from bot.screens.core.words import signed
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
    WIDTH,
    Point,
    Sketch,
    length,
)
from engine.policy import Floats

MARGIN, LINE = 9, 14
_ROOM, _NOTE_LETTERS = WIDTH - 2 * MARGIN, 51

Key = Sequence[tuple[str, str, str]]
"""Each entry is a mark, its colour and its label."""


class Axis(NamedTuple):
    """A horizontal one starts at the left, and a vertical one at the bottom."""

    start: float
    end: float
    ticks: Mapping[float, str] = {}
    label: str = ""

    def share(self, value: float) -> float:
        return float((value - self.start) / (self.end - self.start))


def share_axis(label: str, ticks: Sequence[float] = (0, 0.25, 0.5, 0.75, 1)) -> Axis:
    return Axis(ticks[0], ticks[-1], {tick: figure(tick, "g") for tick in ticks}, label)


def whole_axis(start: float, end: float, label: str = "", *, signs: bool = False) -> Axis:
    ticks = round_numbers(start, end, most=6 if end < 1000 else 4)
    return Axis(start, end, {n: signed(n) if signs else figure(n) for n in ticks}, label)


def round_numbers(start: float, end: float, most: int) -> range:
    """In at most `most` steps of 1, 2 or 5 times a power of ten."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if (end - start) // step <= most)
    return range(step * ceil(start / step), floor(end) + 1, step)


class Plot:
    """`height` is that of the axes alone, and `spare` is kept free on their right."""

    def __init__(
        self,
        title: str,
        notes: Sequence[str],
        across: Axis,
        up: Axis,
        key: Key = (),
        *,
        height: float = 190,
        spare: float = 0,
    ) -> None:
        self._across, self._up = across, up
        lines = [line for note in notes for line in wrap(say(note), _NOTE_LETTERS)]
        places = _flowed(key, 42 + LINE * len(lines))
        self.top = 23 + (places[-1][1] if key else 24 + LINE * len(lines))
        self.bottom = self.top + height
        self.left = MARGIN + 19 * bool(up.label) + max(map(_room, up.ticks.values()), default=0)
        self.right = WIDTH - 14 - spare
        tick_lines = max((len(text.splitlines()) for text in across.ticks.values()), default=0)
        below = self.bottom + 6 + LINE * tick_lines
        self.sheet = sheet = Sketch(below + 18 * bool(across.label) + 6)

        title = say(title)
        sheet.write((MARGIN, 17), title, size_to_fit(title, _ROOM, LARGE), INK, bold=True)
        for nth, line in enumerate(lines):
            size = size_to_fit(line, _ROOM, SMALL, bold=False)
            sheet.write((MARGIN, 38 + LINE * nth), line, size, FAINT)
        for (x, y), (mark, colour, label) in zip(places, key, strict=True):
            sheet.write((x, y - 1), mark, SMALL, colour)
            sheet.write((x + 13 * len(mark), y), label, SMALL, INK)

        for value, text in up.ticks.items():
            self.level(value, GRID)
            y = self.y(value) - LINE * text.count("\n") / 2
            self.stack((self.left - 5, y), text, NORMAL, FAINT, "rm")
        for value, text in across.ticks.items():
            half = _room(text) / 2
            x = min(max(self.x(value), half), WIDTH - half)
            self.stack((x, self.bottom + 13), text, NORMAL, FAINT)
        name = say(across.label)
        size = size_to_fit(name, self.right - self.left, NORMAL, bold=False)
        sheet.write(((self.left + self.right) / 2, below + 10), name, size, INK, "mm")
        sheet.write_upwards((MARGIN + 6, self.top + height / 2), say(up.label), NORMAL, INK)

    def x(self, value: float) -> float:
        return self.left + (self.right - self.left) * self._across.share(value)

    def y(self, value: float) -> float:
        return self.bottom - (self.bottom - self.top) * self._up.share(value)

    def path(self, across: Iterable[float], up: Iterable[float]) -> list[Point]:
        return [(self.x(x), self.y(y)) for x, y in zip(across, up, strict=True)]

    def level(self, value: float, colour: str) -> None:
        y = self.y(value)
        self.sheet.box((self.left, y - 0.5), (self.right, y + 0.5), colour)

    def bar(self, middle: float, height: float, label: str = "", width: float = 0.85) -> None:
        top = self.y(height)
        left, right = self.x(middle - width / 2), self.x(middle + width / 2)
        self.sheet.box((left, top), (right, self.bottom), BLUE)
        self.sheet.write((self.x(middle), top - 4), label, SMALL, INK, "ms")

    def columns(self, low: Floats, high: Floats, colour: str, hatch: str = "") -> None:
        """Equal columns that fill the horizontal axis."""
        edges = np.linspace(self._across.start, self._across.end, len(low) + 1).repeat(2)[1:-1]
        sides = zip(self.path(edges, low.repeat(2)), self.path(edges, high.repeat(2)), strict=True)
        for is_empty, run in groupby(sides, key=lambda ends: abs(ends[0][1] - ends[1][1]) < 0.1):
            if not is_empty:  # An empty column would be drawn as a hairline.
                floors, ceilings = zip(*run, strict=True)
                self.sheet.shape([*floors, *reversed(ceilings)], colour, hatch)

    def numbered_lines(
        self, across: Floats, lines: Mapping[int, tuple[Floats, float]], chosen: int
    ) -> None:
        """Rising lines, each with the height at which its number sits on it."""
        for number in sorted(lines, key=lambda number: number == chosen):
            width, colour = (3.5, ORANGE) if number == chosen else (1.5, BLUE)
            self.sheet.lines([self.path(across, lines[number][0])], width, colour)
        for number, (up, height) in lines.items():
            x, y = self.x(float(np.interp(height, up, across))), self.y(height)
            self.sheet.disc((x, y), 11.5, ORANGE if number == chosen else BLUE)
            self.sheet.disc((x, y), 9.5, PAPER)
            self.sheet.write((x, y), str(number), SMALL, INK, "mm", bold=True)

    def tag(self, middle: Point, text: str, colour: str = INK, bold: bool = False) -> None:
        """Words on a plate, so that they can be read over any mark."""
        width = length(text, SMALL, bold) + 5
        self.sheet.rounded((middle[0] - width / 2, middle[1] - 7), (width, 14), 2, PAPER)
        self.sheet.write(middle, text, SMALL, colour, "mm", bold)

    def stack(self, first: Point, text: str, size: int, colour: str, anchor: str = "mm") -> None:
        """Writes each line under the last."""
        for nth, line in enumerate(text.splitlines()):
            self.sheet.write((first[0], first[1] + LINE * nth), line, size, colour, anchor)


def _room(tick: str) -> float:
    return 5 + max(length(line, NORMAL) for line in tick.split("\n"))


def _flowed(key: Key, top: float) -> list[Point]:
    """Where each entry goes, from left to right, on as many lines as it takes."""
    places: list[Point] = []
    x, y = float(MARGIN), top
    for mark, _, label in key:
        width = 13 * len(mark) + length(label, SMALL) + 9
        if places and x + width > WIDTH:
            x, y = MARGIN, y + LINE
        places.append((x, y))
        x += width
    return places
