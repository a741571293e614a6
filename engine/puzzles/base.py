"""What a game needs to be a daily puzzle."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from engine.chance import Chance
from engine.field import FieldGame
from engine.formats import open_round
from engine.phrases import phrase

Rules = TypeVar("Rules", bound=FieldGame)
Entry = TypeVar("Entry")

HOUSE_ENTRIES, TRIES = 100, 3
NOTHING_BETTER = phrase("No single change would do better against the house.")


class Trial(NamedTuple):
    score: float
    """The percentage of the house's entries beaten, with a draw as half."""
    hint: str


@dataclass(frozen=True)
class Puzzle(ABC, Generic[Rules, Entry]):
    game: Rules
    secret: bytes = field(repr=False)

    rules: ClassVar[type[FieldGame]]

    def rough_start(self, member: int) -> Entry:
        return self.rough_entry(self._chance(f"member {member}"))

    @cached_property
    def house_field(self) -> list[Entry]:
        return [self.house_entry(self._chance(f"house {nth}")) for nth in range(HOUSE_ENTRIES)]

    def score(self, entry: Entry) -> float:
        return open_round.scores(self.game, [entry, *self.house_field], slice(1))[0]

    def trial(self, entry: Entry) -> Trial:
        return Trial(self.score(entry), self.hint(entry))

    @abstractmethod
    def rough_entry(self, chance: Chance) -> Entry:
        """One that is legal and not silly, but that a minute's thought improves."""

    @abstractmethod
    def house_entry(self, chance: Chance) -> Entry:
        """One house character's, with a slip or two."""

    @abstractmethod
    def hint(self, entry: Entry) -> str:
        """Where the entry lost most to the house. It points a way, and gives no answer."""

    @abstractmethod
    def example(self) -> str:
        """One meeting, worked through."""

    def last_advice(self) -> str:
        """What differs at the close, when the rivals are members. Most puzzles have nothing."""
        return ""

    def _chance(self, whose: str) -> Chance:
        return Chance(self.secret + f"{whose}:".encode())


AnyPuzzle = Puzzle[Any, Any]
