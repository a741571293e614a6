"""Smallest number for a crowd: free entry, and one prize from the house."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from engine.games.smallest_number import LARGEST_PICK, SmallestNumber
from engine.moves import as_number

# So small that a second account earns less by entering than by claiming its daily chips.
PRIZE_PER_RIVAL = 10
LARGEST_PRIZE = 1_000

Counts = Mapping[int, int]
"""How many entrants picked each number."""


class Closeness(NamedTuple):
    shared_with: int
    unique_below: int
    nearest_win: int | None
    """The closest pick that would have won, had everyone else picked as they did."""


def read_pick(text: str) -> int:
    return as_number(SmallestNumber().ask(SmallestNumber.default_seats).read(text))


def prize(entrants: int) -> int:
    """The winner's chips. A lone entrant has beaten nobody, and gets none."""
    return min(PRIZE_PER_RIVAL * max(entrants - 1, 0), LARGEST_PRIZE)


def winning_number(counts: Counts) -> int | None:
    return min(_unique(counts), default=None) if sum(counts.values()) > 1 else None


def closeness(counts: Counts, pick: int) -> Closeness:
    others = Counter(counts) - Counter([pick])
    to_beat = min(_unique(others), default=LARGEST_PICK + 1)
    # Each rival blocks one number, so a free one, if any, is within this reach.
    start, reach = min(pick, to_beat), len(others) + 1
    near = range(max(1, start - reach), min(to_beat, start + reach + 1))
    free = (number for number in near if number not in others)
    return Closeness(
        shared_with=others[pick],
        unique_below=sum(number < pick for number in _unique(counts)),
        nearest_win=min(free, key=lambda number: abs(number - pick), default=None),
    )


def _unique(counts: Counts) -> list[int]:
    return [number for number, times in counts.items() if times == 1]
