"""Places, shares and totals. Every competition is scored by these, so all treat ties alike."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from math import ceil, fsum
from typing import Any, TypeVar

Who = TypeVar("Who")

Merit = Any
"""Anything that sorts, such as chips, or a tuple that holds the tie-breaks. More is better."""

NIGHT_IN_DAYS = 3


def places(merits: Mapping[Who, Merit]) -> dict[Who, int]:
    """From 1, the best first. Equals share a place, and the next is skipped."""
    ranked = sorted(merits.values())
    found = {who: 1 + len(ranked) - bisect_right(ranked, merit) for who, merit in merits.items()}
    return dict(sorted(found.items(), key=lambda each: each[1]))


def shares_beaten(merits: Mapping[Who, Merit]) -> dict[Who, float]:
    """The percentage of the others that each one beats, with a draw as half."""
    ranked = sorted(merits.values())

    def share(merit: Merit) -> float:
        twice_beaten = bisect_left(ranked, merit) + bisect_right(ranked, merit) - 1
        return 50 * twice_beaten / (len(ranked) - 1) if len(ranked) > 1 else 50

    return {who: share(merit) for who, merit in merits.items()}


def two_thirds(count: int) -> int:
    """How many of a season's days, or of its nights, count for each member."""
    return ceil(2 * count / 3)


def best_of(scores: Iterable[float], most: int) -> list[float]:
    return sorted(scores, reverse=True)[:most]


def season_total(days: Iterable[float], nights: Iterable[float]) -> float:
    """Of the scores that count, each from 0 to 100."""
    return round(fsum(days) + NIGHT_IN_DAYS * fsum(nights), 2)
