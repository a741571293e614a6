"""The top three places of a night or a season."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from bot.screens.charts import canvas, sketch
from bot.screens.core import words
from bot.screens.core.screen import Image

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

# Each place's column, height and colour.
_STEPS = {1: (1, 3.0, "#f0c04a"), 2: (0, 2.3, "#c3c8d2"), 3: (2, 1.7, "#d9925b")}
_ORDINALS = {1: "1st", 2: "2nd", 3: "3rd"}
_MOST_LINES = 4
_COLUMN_POINTS, _TITLE_POINTS = 96, 310
_LONGEST_NAME = 70  # A name and a username, of 32 letters each.


class Placed(NamedTuple):
    place: int
    name: str
    """It ends in ` (@username)` if another member has the same."""
    score: str
    username: str | None = None


def podium_chart(
    title: str, places: Sequence[tuple[int, str, str] | tuple[int, str, str, str | None]]
) -> Image:
    """Each of `places` has the fields of a `Placed`. Ties share a step."""
    placed = [Placed(*each) for each in places if each[0] in _STEPS]
    drawable = "".join(filter(_has_glyph, _tidied(title))).strip() or "The podium"
    axes = canvas.start(_fitted(drawable, sketch.LARGE, _TITLE_POINTS), [], height=3.6, grid=False)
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
        here = [each for each in placed if each.place == place]
        axes.bar(column, height, 0.96, color=colour if here else sketch.GRID)
        if not here:
            continue
        names = "\n".join(names_on_a_step(here))
        write(column, height + 0.12, names, sketch.NORMAL, sketch.INK, "bottom")
        write(column, height - 0.2, str(place), 26, sketch.PAPER, "top")
        score = _fitted(here[0].score, sketch.SMALL, _COLUMN_POINTS)
        write(column, 0.2, score, sketch.SMALL, sketch.PAPER, "bottom")
    told = [f"{at}. {words.bare(name, _LONGEST_NAME)}, {score}." for at, name, score, _ in placed]
    return canvas.finish(axes, " ".join([f"{words.bare(title, 100)}: the podium.", *told]))


def names_on_a_step(here: Sequence[Placed]) -> list[str]:
    """The lines above one step. The alt text has every name in full."""
    shown = here if len(here) <= _MOST_LINES else here[: _MOST_LINES - 1]
    names = [_name_lines(each) for each in shown]
    lines = [line for name in names for line in name]
    if len(lines) > _MOST_LINES or len(shown) < len(here):
        lines = [name[-1] for name in names]
    return lines + [f"+{len(here) - len(shown):,} more"] * (len(shown) < len(here))


def _name_lines(who: Placed) -> list[str]:
    """The name if the font has all of it, or else the username. A namesake gets both."""
    own = who.name.removesuffix(f" (@{who.username})")
    name, username = _tidied(own), _tidied(f"@{who.username}") if who.username else ""
    lines = [_fitted(name, sketch.NORMAL, _COLUMN_POINTS)] if _is_drawable(name) else []
    if _is_drawable(username) and (own != who.name or not lines):
        # Usernames that start alike differ at the end, so that is kept.
        lines.append(_fitted(username, sketch.NORMAL, _COLUMN_POINTS, tail=3))
    return lines or [f"{_ORDINALS[who.place]} place"]


def _tidied(text: str) -> str:
    """With decorated letters made plain, and without the emoji and signs that the font lacks."""
    plain = unicodedata.normalize("NFKC", words.bare(text, _LONGEST_NAME))
    return " ".join("".join(each for each in plain if each.isalnum() or _has_glyph(each)).split())


def _is_drawable(text: str) -> bool:
    """Whether the font has every letter, and they are not all blank."""
    return all(map(_has_glyph, text)) and bool(
        sketch.font(sketch.NORMAL, True).getmask(text).getbbox()
    )


def _has_glyph(letter: str) -> bool:
    return bool(_font().get_char_index(ord(letter)))


@cache
def _font() -> "FT2Font":
    from matplotlib.ft2font import FT2Font

    return FT2Font(str(sketch.font_file(bold=True)))


def _fitted(text: str, size: int, room: int, tail: int = 0) -> str:
    """Cuts to `room` points, but keeps the last `tail` letters."""
    kept, end, fitted = len(text) - tail, text[len(text) - tail :], text
    while sketch.length(fitted, size, bold=True) > room and kept > 0:
        kept -= 1
        fitted = f"{text[:kept].rstrip()}…{end}"
    return fitted
