"""Fits users' text to the font and to the room, and draws the badge that stands for a player."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from bot.screens.core import words
from bot.screens.core.language import say, say_as
from bot.screens.pictures import sketch
from bot.screens.pictures.sketch import Point, Sketch
from bot.services.people import names

LONGEST_NAME = 70  # A name and a username, of 32 letters each.


class Seat(NamedTuple):
    """A player, as a picture knows them."""

    name: str
    username: str | None
    order: int
    """Picks their colour, and stays the same from hand to hand."""
    is_bot: bool = False

    @property
    def colour(self) -> str:
        return sketch.SEATS[self.order % len(sketch.SEATS)]

    @property
    def label(self) -> str:
        """The name if it can be drawn and nobody else has it, or else the username."""
        name, namesake = names.split(words.called(self.name))
        return drawable(namesake or name) or drawable(f"@{self.username or ''}".rstrip("@")) or "?"

    @property
    def spoken(self) -> str:
        name = words.bare(words.called(self.name), LONGEST_NAME)
        return say("{name} (a bot)", name=name) if self.is_bot else name


def badge(sheet: Sketch, middle: Point, size: float, seat: Seat) -> None:
    """A person's initial in a disc, or a bot's in a square."""
    corner = middle[0] - size / 2, middle[1] - size / 2
    sheet.rounded(corner, (size, size), 3 if seat.is_bot else size, seat.colour)
    initial = next(filter(str.isalnum, seat.label), "?").upper()[0]
    sheet.write(middle, initial, round(0.6 * size), sketch.PAPER, "mm", bold=True)


def write_name(sheet: Sketch, at: Point, seat: Seat, room: float, size: int) -> None:
    tag = 23 * seat.is_bot
    # Usernames that start alike differ at the end, so that is kept.
    text = fitted(seat.label, size, room - tag, tail=2 * seat.label.startswith("@"))
    sheet.write(at, text, size, sketch.INK, bold=True)
    if tag:
        after = at[0] + sketch.length(text, size, bold=True) + 4
        sheet.write((after, at[1]), say_as("tag", "bot"), sketch.SMALL, sketch.FAINT)


@lru_cache(maxsize=1_024)
def drawable(text: str) -> str:
    """With decorated letters made plain. Empty if it would be drawn wrongly, or as a blank."""
    plain = unicodedata.normalize("NFKC", words.bare(text, LONGEST_NAME)) if text else ""
    kept = sketch.legible(plain)
    return kept if sketch.font(sketch.NORMAL, True).getmask(kept).getbbox() else ""


@lru_cache(maxsize=1_024)
def fitted(text: str, size: int, room: float, tail: int = 0, bold: bool = True) -> str:
    """Cuts to `room` points, but keeps the last `tail` letters."""
    kept, end, cut = len(text) - tail, text[len(text) - tail :], text
    while sketch.length(cut, size, bold) > room and kept > 0:
        kept -= 1
        cut = f"{text[:kept].rstrip()}…{end}"
    return cut


def size_to_fit(text: str, room: float, largest: int, bold: bool = True) -> int:
    return max(8, min(largest, int(largest * room / (sketch.length(text, largest, bold) or 1))))
