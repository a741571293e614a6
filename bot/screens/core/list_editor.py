"""An editor for any move that divides a total: press a place, and then its number.

A draft lives only in the ids of the editor's buttons, and counts for nothing until it is sent. So
an editor must be a private message, and its own one, which no redraw replaces.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.screens.core import words
from bot.screens.core.language import say, say_plural
from bot.screens.core.screen import Button, Field, Form, Screen, Tone, in_rows
from engine.game import Ask
from engine.moves import Lists, Move, as_list, letter, written

ROW, PAD = 5, 15
"""A row of places and three of numbers leave the last of Discord's five rows for the rest."""
SMALL_TOTAL = 40
"""Up to this, the pad counts from 0. Above it, the pad has steps from the present number."""
_STEPS = (1, 2, 3, 5, 10, 20, 4, 15, 6, 7, 8, 9, 11, 12)
_BAR = 10


class Draft(NamedTuple):
    parts: tuple[int, ...]
    """They need not add up."""
    at: int = 0
    """The place that the next number goes to."""

    def as_text(self, button: str = "") -> str:
        """`button` tells apart two that lead to one draft, since Discord refuses a repeated id."""
        return f"{button}/{self.at}/{written(self.parts)}"


@dataclass(frozen=True)
class ListEditor:
    """Each id is made from a text: `draft` reads those of `edit` and `type_in`."""

    title: str
    ask: Ask
    own: Mapping[str, Move]
    """The member's moves to start from, by label, the latest first. The ask's quick ones follow."""
    edit: Callable[[str], str]
    type_in: Callable[[str], str]
    send: Callable[[str], str]
    """Its text is the move, as a person would type it."""
    lines: Sequence[str] = ()
    """What follows the draft, such as the deadline."""

    def draft(self, text: str = "") -> Draft:
        """The draft that a button holds. With none, the move to start from."""
        *_, at, parts = "", "", *text.split("/")
        found = self.typed_draft(parts)
        if found and at in map(str, range(self._space.length)):
            return found._replace(at=int(at))
        return Draft(as_list(next(iter(self._starts), self._space[0])))

    def typed_draft(self, text: str) -> Draft | None:
        """A typed line that has a number for each place, so that a wrong total can be mended."""
        parts = self._space.read(text) or ()
        fits = len(parts) == self._space.length and max(parts) <= self._space.total
        return Draft(parts) if fits else None

    def screen(self, draft: Draft, note: str = "") -> Screen:
        spare = self._space.total - sum(draft.parts)
        starts = [
            Button(label, self.edit(Draft(as_list(move)).as_text("s")))
            for move, label in self._starts.items()
        ]
        send = Button(
            say("Send"), self.send(written(draft.parts)), "secondary" if spare else "success"
        )
        type_in = Button(say("Type it"), self.type_in(draft.as_text()))
        return Screen(
            note=note,
            title=self.title,
            lines=[*self._places(draft), "", self._tally(spare), *self.lines],
            footer=say(
                "Press a number for {place}, or another letter first.", place=letter(draft.at)
            ),
            buttons=[
                self._place_buttons(draft),
                *in_rows(self._number_buttons(draft, spare), ROW),
                [send, type_in, *starts][:ROW],
            ],
            tone=Tone.ACT,
        )

    def form(self, draft: Draft, action: str, field: str) -> Form:
        label = say(
            "{length} numbers that add up to {total:,}",
            length=self._space.length,
            total=self._space.total,
        )
        line = Field(field, label, say(self.ask.prompt), written(draft.parts), required=True)
        return Form(self.title, action, [line])

    @property
    def _space(self) -> Lists:
        assert isinstance(self.ask.space, Lists)
        return self.ask.space

    @property
    def _starts(self) -> dict[Move, str]:
        starts: dict[Move, str] = {}
        for label, move in (*self.own.items(), *self.ask.quick.items()):
            starts.setdefault(move, say(label))
        return starts

    def _places(self, draft: Draft) -> list[str]:
        names, longest, lines = self._space.names, max(_BAR, *draft.parts), []
        for place, part in enumerate(draft.parts):
            bar = "▰" * -(-part * _BAR // longest)
            name = words.dotted(f"`{letter(place)}`", say(names[place]) if names else "")
            lines.append(f"{'▶️' if place == draft.at else '▫️'} {name} → **{part}** {bar}".strip())
        return lines

    def _tally(self, spare: int) -> str:
        if spare > 0:
            return say_plural("⚠️ **{n}** left to place.", "⚠️ **{n}** left to place.", spare)
        if spare < 0:
            return say_plural("⚠️ **{n}** too many.", "⚠️ **{n}** too many.", -spare)
        return say(
            "All {total:,} are placed. Press **Send** to play them.", total=self._space.total
        )

    def _place_buttons(self, draft: Draft) -> list[Button]:
        """Of a longer list, the places around the chosen one."""
        places = range(len(draft.parts))
        first = max(0, min(draft.at - ROW // 2, len(places) - ROW))
        return [
            Button(
                letter(place),
                self.edit(draft._replace(at=place).as_text("p")),
                "primary" if place == draft.at else "secondary",
            )
            for place in places[first : first + ROW]
        ]

    def _number_buttons(self, draft: Draft, spare: int) -> list[Button]:
        """Each goes on to the next place. The one that would make the total right is green."""
        (parts, at), total = draft, self._space.total
        now = parts[at]
        usual = [now + 1, *range(PAD)]
        if total > SMALL_TOTAL:
            usual = [0, *(now + sign * step for step in _STEPS for sign in (1, -1))]
        numbers = [n for n in dict.fromkeys([now, now + spare, *usual]) if 0 <= n <= total]
        return [
            Button(
                str(number),
                self.edit(
                    Draft((*parts[:at], number, *parts[at + 1 :]), (at + 1) % len(parts)).as_text()
                ),
                "primary" if number == now else "success" if number == now + spare else "secondary",
            )
            for number in sorted(numbers[:PAD])
        ]
