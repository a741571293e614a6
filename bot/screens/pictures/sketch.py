"""Fonts, colours, shapes and saving, for every picture and chart."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from io import BytesIO
from itertools import product
from pathlib import Path

import numpy as np
import PIL.Image
from PIL.ImageColor import getrgb
from PIL.ImageDraw import ImageDraw
from PIL.ImageFont import FreeTypeFont, Layout

from bot.screens.core.screen import Image
from engine.policy import Floats

LARGE, NORMAL, SMALL = 15, 12, 11
"""Points. A phone shows a picture about 340 pixels wide, which makes a point about one pixel."""
WIDTH = 332
PIXELS_PER_POINT = 2
_FINE = 2 * PIXELS_PER_POINT
LONGEST_ALT = 1024

# Opaque, and a little darker than Discord's dark theme, so that it reads as a card in either.
PAPER, GRID, FAINT, INK = "#1e1f24", "#3d4049", "#b5bac4", "#f5f6f8"
# From the Okabe-Ito palette, which colour-blind readers can tell apart.
BLUE, ORANGE, PINK = "#56b4e9", "#e69f00", "#cc79a7"
# A gain and a loss also have their signs, and a winner's row an outline.
PANEL, GOLD, SILVER, BRONZE = "#2c2e36", "#f7c948", "#c3c8d2", "#d9925b"
SEATS = (ORANGE, BLUE, PINK, "#5fd0a5", "#f0e442", "#b3a1f7", "#ff8f6b", "#9fe3ef", BRONZE, SILVER)
"""Each seat also has its initial, so nothing depends on telling these apart."""
DIM_BLUE = "#2c4455"  # One of the palette's blends.
_HEAT = ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")  # Viridis, which only brightens.
_SLOPES = {"▨": (1,), "▩": (1, -1)}
_LEFTWARD = ("R", "AL", "AN")
_NO_LETTER = "\uffff"  # A font draws this as it does any letter that it lacks.

Point = tuple[float, float]


@cache
def font(size: int, bold: bool = False) -> FreeTypeFont:
    file = Path(__file__).with_name("fonts") / f"DejaVuSans{'-Bold' if bold else ''}.ttf"
    # The other layout needs a library of the system's, so pictures would differ between machines.
    return FreeTypeFont(file, size * PIXELS_PER_POINT, layout_engine=Layout.BASIC)


@lru_cache(maxsize=1_024)
def legible(text: str) -> str:
    """The text without emoji or other signs that cannot be drawn. Empty if a letter cannot be."""
    lost = {each for each in text if not each.isspace() and not _can_draw(each)}
    if any(map(_spells, lost)):
        return ""
    return " ".join("".join(each for each in text if each not in lost).split())


def _spells(letter: str) -> bool:
    """Whether it is part of a word, as an accent is. An emoji's variation selector is not."""
    is_accent = unicodedata.category(letter) in ("Mn", "Mc")
    return letter.isalnum() or (is_accent and "VARIATION" not in unicodedata.name(letter))


@lru_cache(maxsize=1_024)
def _can_draw(letter: str) -> bool:
    """Letters are only set side by side from the left: never joined, stacked or reordered."""
    if unicodedata.category(letter)[0] in "CM" or unicodedata.bidirectional(letter) in _LEFTWARD:
        return False
    faces = font(NORMAL), font(NORMAL, bold=True)
    return all(bytes(each.getmask(letter)) != bytes(each.getmask(_NO_LETTER)) for each in faces)


def length(text: str, size: int, bold: bool = False) -> float:
    return font(size, bold).getlength(legible(text)) / PIXELS_PER_POINT


class Sketch:
    """A sheet `WIDTH` points wide, measured from its top left corner."""

    def __init__(self, height: float) -> None:
        self._sheet = PIL.Image.new("RGB", _pixels((WIDTH, height)), PAPER)
        self._keeps_to_palette = True

    def write(
        self, at: Point, text: str, size: int, colour: str, anchor: str = "lm", bold: bool = False
    ) -> None:
        """`anchor` is Pillow's: left, middle or right, and then top, middle or baseline (s)."""
        mask, left, top = _lettered(legible(text), size, bold, anchor)
        x, y = _pixels(at)
        self._sheet.paste(colour, (x + left, y + top), mask)

    def write_upwards(self, middle: Point, text: str, size: int, colour: str) -> None:
        width, height = _pixels((length(text, size) + 2, 1.4 * size))
        mask = PIL.Image.new("L", (width, height))
        ImageDraw(mask).text((width / 2, height / 2), legible(text), 255, font(size), "mm")
        x, y = _pixels(middle)
        self._sheet.paste(colour, (x - height // 2, y - width // 2), mask.rotate(90, expand=True))

    def box(self, top_left: Point, bottom_right: Point, colour: str) -> None:
        self._sheet.paste(colour, (*_pixels(top_left), *_pixels(bottom_right)))

    def rounded(self, top_left: Point, size: Point, radius: float, colour: str) -> None:
        (x, y), (width, height) = _pixels(top_left), _pixels(size)
        corner = min(round(radius * PIXELS_PER_POINT), width // 2, height // 2)
        self._sheet.paste(colour, (x + corner, y, x + width - corner, y + height))
        self._sheet.paste(colour, (x, y + corner, x + width, y + height - corner))
        for left, top in product((x, x + width - 2 * corner), (y, y + height - 2 * corner)):
            self._sheet.paste(colour, (left, top), _disc(corner))

    def disc(self, middle: Point, radius: float, colour: str) -> None:
        corner = middle[0] - radius, middle[1] - radius
        self.rounded(corner, (2 * radius, 2 * radius), radius, colour)

    def lines(self, paths: list[list[Point]], width: float, colour: str, dots: float = 0) -> None:
        """`dots` is the radius of a dot on each point."""
        with self._smoothed(paths, max(width, dots) + 1, colour) as (pen, scaled):
            for path in scaled:
                pen.line(path, 255, round(width * _FINE))
                for point in path:  # Without dots, these fill the notch at each bend.
                    pen.circle(point, max(dots, width / 2 - 0.5) * _FINE, 255)

    def shape(self, outline: list[Point], colour: str, hatch: str = "") -> None:
        """`hatch` is a mark that looks like the filling: ■, ▨ or ▩."""
        with self._smoothed([outline], 1, colour) as (pen, (path,)):
            pen.polygon(path, 255)
            width, height = pen.im.size
            for slope in _SLOPES.get(hatch, ()):
                for x in range(-height, width + height, 6 * _FINE):
                    pen.line([(x, height), (x + slope * height, 0)], 0, _FINE)

    def heat(self, top_left: Point, bottom_right: Point, cells: Floats) -> None:
        """A grid of values from 0 to 1, with its first row at the top."""
        stops, channels = np.linspace(0, 1, len(_HEAT)), zip(*map(getrgb, _HEAT), strict=True)
        colours = np.dstack([np.interp(cells, stops, each) for each in channels]).astype(np.uint8)
        (left, top), (right, bottom) = _pixels(top_left), _pixels(bottom_right)
        size, sharp = (right - left, bottom - top), PIL.Image.Resampling.NEAREST
        self._sheet.paste(PIL.Image.fromarray(colours).resize(size, sharp), (left, top))
        self._keeps_to_palette = False

    def finish(self, alt: str) -> Image:
        png, sheet = BytesIO(), self._sheet
        if self._keeps_to_palette:
            sheet = sheet.quantize(palette=_palette(), dither=PIL.Image.Dither.NONE)
        sheet.save(png, "png", compress_level=1)
        short = alt if len(alt) <= LONGEST_ALT else f"{alt[: LONGEST_ALT - 1]}…"
        return Image(png.getvalue(), short)

    @contextmanager
    def _smoothed(
        self, paths: list[list[Point]], pad: float, colour: str
    ) -> Iterator[tuple[ImageDraw, list[list[Point]]]]:
        """A pen and the paths at twice the size, to be shrunk: Pillow leaves a slope jagged."""
        across, down = zip(*(point for points in paths for point in points), strict=True)
        left, top = _pixels((min(across) - pad, min(down) - pad))
        right, bottom = _pixels((max(across) + pad, max(down) + pad))
        mask = PIL.Image.new("L", (2 * (right - left), 2 * (bottom - top)))
        scaled = [[(x * _FINE - 2 * left, y * _FINE - 2 * top) for x, y in each] for each in paths]
        yield ImageDraw(mask), scaled
        self._sheet.paste(colour, (left, top), mask.reduce(2))


@lru_cache(maxsize=512)  # Names and bets come again in every hand, and lettering is the slow part.
def _lettered(text: str, size: int, bold: bool, anchor: str) -> tuple[PIL.Image.Image, int, int]:
    """The text as a mask, and how far its corner is from the anchor."""
    left, top, right, bottom = map(int, font(size, bold).getbbox(text, anchor=anchor))
    mask = PIL.Image.new("L", (right - left, bottom - top))
    ImageDraw(mask).text((-left, -top), text, 255, font(size, bold), anchor)
    return mask, left, top


@cache
def _disc(radius: int) -> PIL.Image.Image:
    mask = PIL.Image.new("L", (8 * radius, 8 * radius))
    ImageDraw(mask).ellipse((0, 0, *mask.size), 255)
    return mask.reduce(4)


@cache
def _palette() -> PIL.Image.Image:
    """A sketch's colours, and the blends at their edges. It makes saving four times quicker."""
    inks = list(dict.fromkeys((GRID, FAINT, INK, GOLD, *SEATS)))
    pairs = [*product(inks, (PAPER, PANEL)), (PAPER, PANEL), (BLUE, ORANGE), (BLUE, INK)]
    colours = [getrgb(each) for each in (PAPER, PANEL, *inks)]
    blends = [np.linspace(getrgb(first), getrgb(second), 9)[1:-1] for first, second in pairs]
    holder = PIL.Image.new("P", (1, 1))
    holder.putpalette(np.vstack([colours, *blends]).astype(np.uint8).tobytes())
    return holder


def _pixels(point: Point) -> tuple[int, int]:
    return round(point[0] * PIXELS_PER_POINT), round(point[1] * PIXELS_PER_POINT)
