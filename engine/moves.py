"""Move spaces: a choice, a number, or a list of numbers with a fixed total.

A space knows which moves it holds, how people type them, and how they are stored. A game usually
names none: `space_of` gives the one that suits a range, or a tuple of moves.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

from engine.phrases import phrase, plural
from engine.reading import separator_advice, slug, tidy, whole_number

Move = int | str | tuple[int, ...]


def written(move: Move) -> str:
    """A move as it is stored, as a button sends it, and as a person could type it."""
    return " ".join(map(str, move)) if isinstance(move, tuple) else str(move)


def as_number(move: Move) -> int:
    """A move of a game whose moves are all numbers."""
    assert isinstance(move, int)
    return move


def as_list(move: Move) -> tuple[int, ...]:
    """A move of a game whose moves are all lists."""
    assert isinstance(move, tuple)
    return move


def letter(place: int) -> str:
    """What people call a place in a list. A number would be taken for what is put there."""
    return chr(ord("A") + place)


class Space(ABC):
    @abstractmethod
    def __contains__(self, move: object) -> bool: ...

    @abstractmethod
    def read(self, text: str) -> Move | None:
        """What a person means by `text`. It may be a move that the space does not hold."""

    @abstractmethod
    def restore(self, stored: str) -> Move:
        """The move that was `written` as this."""

    @abstractmethod
    def sample(self, fraction: float) -> Move:
        """A uniform draw, given a uniform fraction."""

    def advice(self, text: str) -> str:
        """Why `text` is no move, if there is more to say than the ask's prompt does."""
        return separator_advice(text)


@dataclass(frozen=True)
class Numbers(Space):
    legal: Sequence[int]

    def __contains__(self, move: object) -> bool:
        return isinstance(move, int) and move in self.legal

    def read(self, text: str) -> int | None:
        if text.strip().startswith(("-", "−")):
            return -size if (size := whole_number(text.strip()[1:])) else None
        return whole_number(text)

    def restore(self, stored: str) -> int:
        return int(stored)

    def sample(self, fraction: float) -> int:
        return self.legal[int(fraction * len(self.legal))]


@dataclass(frozen=True)
class Choices(Space):
    """A few moves of any type, most often words."""

    legal: Sequence[Move]

    def __contains__(self, move: object) -> bool:
        return move in self.legal

    def read(self, text: str) -> Move | None:
        if text in self._by_text:
            return self._by_text[text]
        if (typed := Numbers(()).read(text)) is not None:
            return self._by_text.get(str(typed))
        words = {slug(word): move for word, move in self._by_text.items()}
        return words.get(slug(text)) if has_letters(text) else None

    def restore(self, stored: str) -> Move:
        return self._by_text[stored]

    def sample(self, fraction: float) -> Move:
        return self.legal[int(fraction * len(self.legal))]

    @cached_property
    def _by_text(self) -> dict[str, Move]:
        return {written(move): move for move in self.legal}


@dataclass(frozen=True)
class Lists(Space, Sequence[tuple[int, ...]]):
    """Every way to divide `total` among `length` places, in order. None is built until asked."""

    length: int
    total: int
    names: tuple[str, ...] = ()
    """What to say of each place beside its letter, such as `5 points`."""

    def __contains__(self, move: object) -> bool:
        return (
            isinstance(move, tuple)
            and len(move) == self.length
            and all(type(part) is int and part >= 0 for part in move)
            and sum(move) == self.total
        )

    def __len__(self) -> int:
        return _ways(self.length, self.total)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        rank, left, parts = range(len(self))[index], self.total, []
        for places_after in range(self.length - 1, 0, -1):
            part = 0
            while rank >= (passed := _ways(places_after, left - part)):
                rank, part = rank - passed, part + 1
            parts.append(part)
            left -= part
        return (*parts, left)

    def read(self, text: str) -> tuple[int, ...] | None:
        """Spaces, commas, dashes or slashes divide the numbers. `5 -3` has a negative one."""
        parts = re.split(r" ?[,;/|、] ?|(?<=\d)[-–]| [-–] | ", tidy(text).strip("`[]() ,."))
        is_list = all(re.fullmatch(r"\d{1,9}", part, re.ASCII) for part in parts)
        return tuple(map(int, parts)) if is_list else None

    def restore(self, stored: str) -> tuple[int, ...]:
        return tuple(map(int, stored.split()))

    def sample(self, fraction: float) -> Move:
        move: Move = self[int(fraction * len(self))]
        return move

    def advice(self, text: str) -> str:
        parts = self.read(text)
        if parts is None:
            return ""
        if len(parts) != self.length:
            return plural(
                "It has {n} number, and it takes {length}.",
                "It has {n} numbers, and it takes {length}.",
                len(parts),
                length=self.length,
            )
        given, off = sum(parts), abs(sum(parts) - self.total)
        if given > self.total:
            return phrase("It adds up to {given:,}: take {off:,} away.", given=given, off=off)
        return phrase("It adds up to {given:,}: place {off:,} more.", given=given, off=off)


def space_of(moves: Sequence[Any]) -> Space:
    if isinstance(moves, Space):
        return moves
    if isinstance(moves, range) or set(map(type, moves)) == {int}:
        return Numbers(moves)
    return Choices(moves)


def has_letters(text: str) -> bool:
    return any(letter.isalpha() for letter in text)


def _ways(length: int, total: int) -> int:
    return comb(total + length - 1, length - 1)
