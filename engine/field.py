"""What a game adds to be played as an open round: one sealed entry each, from a field of any size.

An entry either has a merit that the whole field decides (`Ranked`), or meets each other entry in
turn (`RoundRobin`). `engine.formats.open_round` turns both into scores.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

from engine.game import Ask
from engine.moves import Move, written
from engine.phrases import figure
from engine.scoring import Merit

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Matrix: TypeAlias = "NDArray[np.float32]"
Counts = Mapping[int, int]
"""How many entrants picked each number."""


class FieldGame(ABC):
    key: ClassVar[str]
    title: ClassVar[str]
    stake_options: ClassVar[tuple[str, ...]] = ("stake",)
    """Options that only a table has a use for, since a round is free."""

    @classmethod
    def for_day(cls, club: int, day: int) -> Self:
        """The game with the numbers that it has as a club's daily."""
        return cls()

    @property
    @abstractmethod
    def entry(self) -> Ask:
        """What each entrant is asked, however many there are."""

    @abstractmethod
    def entry_rule(self) -> str:
        """The whole rule in a sentence or two. There are no stakes."""

    def setting_text(self) -> str:
        """A line that a reader needs to make sense of an entry, if there is one."""
        return ""

    def entry_text(self, move: Move) -> str:
        """An entry, in Markdown."""
        return figure(move) if isinstance(move, int) else f"`{written(move)}`"


class Ranked(FieldGame):
    """Its entries are numbers."""

    @abstractmethod
    def merits(self, counts: Counts) -> Mapping[int, Merit]:
        """Of each number picked. More is better."""

    def winning(self, counts: Counts) -> tuple[int, ...]:
        merits = self.merits(counts)
        best = max(merits.values())
        return tuple(pick for pick in sorted(merits) if merits[pick] == best)

    def target(self, counts: Counts) -> float | None:
        """The number to be near, if there is one."""
        return None

    @abstractmethod
    def field_verdict(self, counts: Counts, won: str) -> list[str]:
        """Why the field ended as it did. `won` is a clause: `Ann won with 4`."""

    @abstractmethod
    def how_close(self, counts: Counts, pick: int) -> list[str]:
        """What to tell someone whose pick did not win."""


class RoundRobin(FieldGame):
    @abstractmethod
    def margins(self, ours: Sequence[Any], theirs: Sequence[Any]) -> Matrix:
        """What each of `ours` wins from each of `theirs`. An entry draws with itself."""

    def changes(self, move: Any) -> Iterable[Move]:
        """The entries that are one change away, the smallest changes first."""
        return ()

    def change_text(self, move: Any, changed: Any) -> str:
        """One of `changes`, as the subject of a sentence."""
        return self.entry_text(changed)
