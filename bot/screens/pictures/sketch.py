"""Fonts, colours and saving, for pictures drawn with Pillow. Matplotlib's charts share the look.

Pillow is many times quicker, so it draws whatever many servers need at one moment.
"""

from functools import cache, lru_cache
from importlib.util import find_spec
from io import BytesIO
from itertools import product
from pathlib import Path

import numpy as np
import PIL.Image
from PIL.ImageColor import getrgb
from PIL.ImageDraw import ImageDraw
from PIL.ImageFont import FreeTypeFont, Layout

from bot.screens.core.screen import Image

LARGE, NORMAL, SMALL = 15, 12, 11
"""Points. A phone shows a picture about 340 pixels wide, which makes a point about one pixel."""
WIDTH = 332
PIXELS_PER_POINT = 2
LONGEST_ALT = 1024

# Opaque, and a little darker than Discord's dark theme, so that it reads as a card in either.
PAPER, GRID, FAINT, INK = "#1e1f24", "#3d4049", "#b5bac4", "#f5f6f8"
# From the Okabe-Ito palette, which colour-blind readers can tell apart.
BLUE, ORANGE, PINK = "#56b4e9", "#e69f00", "#cc79a7"
# A gain and a loss also have their signs, and a winner's row an outline.
PANEL, GOLD, SILVER, BRONZE = "#2c2e36", "#f7c948", "#c3c8d2", "#d9925b"
SEATS = (ORANGE, BLUE, PINK, "#5fd0a5", "#f0e442", "#b3a1f7", "#ff8f6b", "#9fe3ef", BRONZE, SILVER)
"""Each seat also has its initial, so nothing depends on telling these apart."""

Point = tuple[float, float]


def font_file(bold: bool = False) -> Path:
    """Matplotlib's own DejaVu Sans, found without the cost of importing Matplotlib."""
    package = find_spec("matplotlib")
    assert package and package.origin
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / name


@cache
def font(size: int, bold: bool = False) -> FreeTypeFont:
    # The other layout needs a library of the system's, so pictures would differ between machines.
    return FreeTypeFont(font_file(bold), size * PIXELS_PER_POINT, layout_engine=Layout.BASIC)


def length(text: str, size: int, bold: bool = False) -> float:
    return font(size, bold).getlength(text) / PIXELS_PER_POINT


def described(png: bytes, alt: str) -> Image:
    return Image(png, alt if len(alt) <= LONGEST_ALT else f"{alt[: LONGEST_ALT - 1]}…")


class Sketch:
    """A sheet `WIDTH` points wide, measured from its top left corner."""

    def __init__(self, height: float) -> None:
        self._sheet = PIL.Image.new("RGB", _pixels((WIDTH, height)), PAPER)

    def write(
        self, at: Point, text: str, size: int, colour: str, anchor: str = "lm", bold: bool = False
    ) -> None:
        """`anchor` is Pillow's: left, middle or right, and then top, middle or baseline (s)."""
        mask, left, top = _lettered(text, size, bold, anchor)
        x, y = _pixels(at)
        self._sheet.paste(colour, (x + left, y + top), mask)

    def write_upwards(self, middle: Point, text: str, size: int, colour: str) -> None:
        width, height = _pixels((length(text, size) + 2, 1.4 * size))
        mask = PIL.Image.new("L", (width, height))
        ImageDraw(mask).text((width / 2, height / 2), text, 255, font(size), "mm")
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

    def lines(self, paths: list[list[Point]], width: float, colour: str, dots: float = 0) -> None:
        """`dots` is the radius of a dot on each point."""
        # Pillow leaves a slope jagged, so the line is drawn at twice the size and then shrunk.
        scale, pad = 2 * PIXELS_PER_POINT, max(width, dots) + 1
        across, down = zip(*(point for points in paths for point in points), strict=True)
        left, top = _pixels((min(across) - pad, min(down) - pad))
        right, bottom = _pixels((max(across) + pad, max(down) + pad))
        mask = PIL.Image.new("L", (2 * (right - left), 2 * (bottom - top)))
        pen = ImageDraw(mask)
        for points in paths:
            path = [(x * scale - 2 * left, y * scale - 2 * top) for x, y in points]
            pen.line(path, 255, round(width * scale))
            for point in path:  # Without dots, these fill the notch at each bend.
                pen.circle(point, max(dots, width / 2 - 0.5) * scale, 255)
        self._sheet.paste(colour, (left, top), mask.reduce(2))

    def finish(self, alt: str) -> Image:
        png = BytesIO()
        indexed = self._sheet.quantize(palette=_palette(), dither=PIL.Image.Dither.NONE)
        indexed.save(png, "png", compress_level=1)
        return described(png.getvalue(), alt)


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
