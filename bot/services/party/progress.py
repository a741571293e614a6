"""How a night stands, as last noted on its round. Those whose table has ended are shown it."""

import json
from typing import NamedTuple


class Standing(NamedTuple):
    member_id: int
    place: int
    place_before: int | None
    """Before this round was scored. None until it is, and after the night's first."""
    points: float
    net: int | None
    """In this round. None for someone who is not in it, or who did not finish it."""
    is_present: bool
    is_checked_in: bool


class Followed(NamedTuple):
    """How far the table has got that is shown to those who are not playing."""

    table_id: int
    revealed: int
    """The latest hand whose result is out, or 0."""
    step: int
    """Of the hand after that one."""


class Progress(NamedTuple):
    tables: int
    tables_playing: int
    hands_left: int
    """At the slowest table."""
    standings: tuple[Standing, ...]
    followed: Followed | None = None

    def as_text(self) -> str:
        return json.dumps(self)

    @staticmethod
    def from_text(text: str) -> "Progress":
        tables, playing, hands_left, standings, *rest = json.loads(text)
        followed = Followed(*rest[0]) if any(rest) else None  # A released round noted none.
        field = tuple(map(Standing._make, standings))
        return Progress(tables, playing, hands_left, field, followed)

    @property
    def in_the_round(self) -> list[Standing]:
        """The best first."""
        playing = (each for each in self.standings if each.net is not None)
        return sorted(playing, key=lambda each: -(each.net or 0))

    @property
    def champions(self) -> list[int]:
        return [each.member_id for each in self.standings if each.place == 1 and each.points]

    def can_win(self, at_stake: float) -> list[int]:
        """Who is near enough to the lead with one round to go, the best first."""
        field = sorted(self.standings, key=lambda each: each.place)
        return [
            each.member_id
            for each in field
            if round(field[0].points - each.points, 6) <= (at_stake if each.is_present else 0)
        ]
