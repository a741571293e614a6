"""What a night's format decides, and what it is told. A player is any number but 0."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar, NamedTuple

from engine.chance import Chance
from engine.game import AnyGame
from engine.scoring import Merit

Nets = Mapping[int, int | None]
"""Each player's net chips, or None for one who did not stay to the end."""


class Contest(NamedTuple):
    """Tables that were played together, and have all finished."""

    round: int
    is_in_pairs: bool
    tables: Sequence[Nets]
    """Empty if it was called off."""
    is_void: bool = False
    weight: int = 1
    """How many times its points count."""

    @property
    def nets(self) -> Nets:
        return {player: net for table in self.tables for player, net in table.items()}


class Berth(NamedTuple):
    """A player's place in a round of a bracket. Seed 1 is the best."""

    round: int
    slot: int
    player: int
    seed: int


class Past(NamedTuple):
    contests: Sequence[Contest] = ()
    """The earliest first."""
    berths: Sequence[Berth] = ()
    struck: Collection[int] = ()
    """The disqualified. The others are scored as if they had not played."""

    def in_round(self, number: int) -> list[Contest]:
        return [each for each in self.contests if each.round == number]


class Round(NamedTuple):
    """The round that is to be seated."""

    number: int
    is_final: bool
    game: AnyGame
    field: Sequence[int]
    """Who can play now."""
    is_seeded: bool
    """Whether the field has the best first."""
    chance: Chance


class Seating(NamedTuple):
    tables: Sequence[Sequence[int]]
    """Empty if the round is decided without play."""
    berths: Sequence[Berth] = ()
    """Those that are new."""
    rounds: int | None = None
    """How many the night has, if the format decides that."""
    hands: int | None = None
    """In place of the night's usual number."""
    least_people: int = 1
    """A table closes once fewer are seated."""


class Format(ABC):
    key: ClassVar[str]
    is_for_all: ClassVar[bool]
    """Whether everyone plays every round. Only then can one be skipped, or the night be ranked."""

    def check(self, name: str, game: AnyGame) -> None:  # noqa: B027
        """Refuses a game that the format cannot be played at."""

    @abstractmethod
    def seat(self, past: Past, coming: Round) -> Seating: ...

    def settle(self, past: Past, number: int) -> list[Berth]:
        """The berths that follow from a round's latest contest."""
        return []

    def is_decided(self, past: Past, number: int) -> bool:
        """If it is not, the round is seated again."""
        return True

    def still_in(self, past: Past) -> set[int] | None:
        """Who may play on. None if anyone may."""
        return None

    @abstractmethod
    def merits(self, past: Past) -> dict[int, Merit]:
        """Of those who have played, and are not struck. Empty while there is no result."""
