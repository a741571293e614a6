"""Adds a night's rounds up into places. The scoreboard, the title and the records all use it."""

from bisect import bisect_right
from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, exists, select

from bot.services.core.transaction import Tx
from bot.storage.schema.contests import contests, placings
from bot.storage.schema.seasons import matches

IS_VOID = exists().where(matches.c.contest_id == contests.c.id, matches.c.voided)
SCORES = select(placings).join(contests).where(~IS_VOID)

Rounds = dict[int, dict[int, float]]
"""Points by round, then member."""


class Tally(NamedTuple):
    place: int
    points: float


def rounds_by_night(tx: Tx, which: ColumnElement[bool]) -> dict[int, Rounds]:
    """`which` is a condition on `contests`."""
    columns = contests.c.night_id, contests.c.round, placings.c.member_id, placings.c.points
    found: dict[int, Rounds] = {}
    for night, number, member, points in tx.run(SCORES.with_only_columns(*columns).where(which)):
        found.setdefault(night, {}).setdefault(number, {})[member] = points
    return found


def rounds_of(tx: Tx, night_id: int) -> Rounds:
    return rounds_by_night(tx, contests.c.night_id == night_id).get(night_id, {})


def tally(rounds: Mapping[int, Mapping[int, float]], field: Collection[int]) -> dict[int, Tally]:
    """Places those members: by points, then rounds won, then each round from the latest."""
    latest_first = [rounds[number] for number in sorted(rounds, reverse=True)]
    bests = [max(each.values()) for each in latest_first]

    def merit(member_id: int) -> tuple[float, ...]:
        points = [each.get(member_id, 0) for each in latest_first]
        wins = sum(
            each.get(member_id) == best for each, best in zip(latest_first, bests, strict=True)
        )
        return round(sum(points), 6), wins, *points

    merits = {member_id: merit(member_id) for member_id in field}
    ranked = sorted(merits.values())
    return {
        member_id: Tally(1 + len(ranked) - bisect_right(ranked, each), each[0])
        for member_id, each in merits.items()
    }
