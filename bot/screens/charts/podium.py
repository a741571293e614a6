"""The top three places of a night or a season."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from bot.screens.charts import canvas
from bot.screens.core import words
from bot.screens.core.screen import Image

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

# Each place's column, height and colour.
_STEPS = {1: (1, 3.0, "#f0c04a"), 2: (0, 2.3, "#c3c8d2"), 3: (2, 1.7, "#d9925b")}
_MOST_NAMES = 4
_COLUMN_POINTS, _TITLE_POINTS = 96, 310


def podium_chart(title: str, places: Sequence[tuple[int, str, str]]) -> Image:
    """Each of `places` is a place, a name and a score in words. Ties share a step."""
    axes = canvas.start(_fitted(title, canvas.LARGE, _TITLE_POINTS), [], height=3.6, grid=False)
    for heading in axes.figure.texts:
        heading.set_parse_math(False)
    axes.set_axis_off()
    axes.set(xlim=(-0.5, 2.5), ylim=(0, 5))

    def write(across: float, up: float, text: str, size: int, colour: str, edge: str) -> None:
        axes.text(
            *(across, up, text),
            size=size,
            color=colour,
            weight="bold",
            ha="center",
            va=edge,
            parse_math=False,
            in_layout=False,
        )

    for place, (column, height, colour) in _STEPS.items():
        here = [(name, score) for at, name, score in places if at == place]
        axes.bar(column, height, 0.96, color=colour if here else canvas.GRID)
        if not here:
            continue
        names = [_fitted(name, canvas.NORMAL, _COLUMN_POINTS) for name, _ in here[:_MOST_NAMES]]
        if len(here) > _MOST_NAMES:
            names[-1] = f"+{len(here) - _MOST_NAMES + 1:,} more"
        write(column, height + 0.12, "\n".join(names), canvas.NORMAL, canvas.INK, "bottom")
        write(column, height - 0.2, str(place), 26, canvas.PAPER, "top")
        score = _fitted(here[0][1], canvas.SMALL, _COLUMN_POINTS)
        write(column, 0.2, score, canvas.SMALL, canvas.PAPER, "bottom")
    told = [f"{at}. {words.bare(name)}, {score}." for at, name, score in places if at in _STEPS]
    return canvas.finish(axes, " ".join([f"{words.bare(title, 100)}: the podium.", *told]))


@cache
def _font() -> "FT2Font":
    from matplotlib.font_manager import FontProperties, findfont
    from matplotlib.ft2font import FT2Font

    return FT2Font(findfont(FontProperties(weight="bold")))


def _fitted(text: str, size: int, room: int) -> str:
    """Drops what the font cannot draw, and cuts to `room` points. The alt text has it all."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    letters = unicodedata.normalize("NFKC", words.bare(text, 60))
    drawn = "".join(letter for letter in letters if _font().get_char_index(ord(letter)))
    text = " ".join(drawn.split()) or "…"
    font = FontProperties(weight="bold", size=size)
    while text_to_path.get_text_width_height_descent(text, font, False)[0] > room:
        text = f"{text[:-2]}…"
    return text
