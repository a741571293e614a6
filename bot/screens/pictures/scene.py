"""What every picture of a reveal is given, and the heading that they share."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.screens.core.language import say
from bot.screens.pictures import sketch
from bot.screens.pictures.lettering import Seat, size_to_fit
from bot.screens.pictures.sketch import FAINT, GOLD, INK, NORMAL, SMALL, WIDTH, Sketch
from engine.game import Result, View


class Heading(NamedTuple):
    headline: str
    detail: str
    is_story: bool
    hand: int
    hands: int

    @property
    def height(self) -> int:
        return 56 if self.detail else 38

    @property
    def spoken(self) -> str:
        count = say("Hand {number} of {total}", number=self.hand, total=self.hands)
        return " ".join(f"{each}." for each in (count, self.headline, self.detail) if each)

    def draw(self, sheet: Sketch) -> None:
        count = f"{self.hand} / {self.hands}"
        room = WIDTH - 32 - sketch.length(count, SMALL)
        size = size_to_fit(self.headline, room, 20 if self.is_story else 15)
        sheet.write((12, 20), self.headline, size, GOLD if self.is_story else INK, bold=True)
        sheet.write((WIDTH - 12, 21), count, SMALL, FAINT, "rm")
        size = size_to_fit(self.detail, WIDTH - 24, NORMAL, bold=False)
        sheet.write((12, 42), self.detail, size, FAINT)


class Scene(NamedTuple):
    """A finished hand, as the public saw it."""

    heading: Heading
    view: View
    result: Result
    seats: Sequence[Seat]
