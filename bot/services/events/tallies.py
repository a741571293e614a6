"""Adds a night's rounds up into places. The scoreboard, the title and the records all use it."""

from bisect import bisect_right
from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import exists, select

from bot.services.core.transaction import Tx
from bot.storage.schema.contests import berths, contests, nights, placings
from bot.storage.schema.seasons import matches

IS_VOID = exists().where(matches.c.contest_id == contests.c.id, matches.c.voided)
SCORES = select(placings).join(contests).where(~IS_VOID)

Rounds = dict[int, dict[int, float]]
"""Points by round, then member."""


class Tally(NamedTuple):
    place: int
    points: float


def rounds_by_night(tx: Tx, night_ids: Collection[int]) -> dict[int, Rounds]:
    columns = contests.c.night_id, contests.c.round, placings.c.member_id, placings.c.points
    on_points = select(nights.c.id).where(nights.c.id.in_(night_ids), ~nights.c.is_knockout)
    query = SCORES.with_only_columns(*columns).where(contests.c.night_id.in_(on_points))
    found: dict[int, Rounds] = {}
    for night, number, member, points in tx.run(query):
        found.setdefault(night, {}).setdefault(number, {})[member] = points
    return found | _knockouts(tx, night_ids)


def _knockouts(tx: Tx, night_ids: Collection[int]) -> dict[int, Rounds]:
    """Those that have a champion. A round gives 100 points for going through."""
    each = berths.c
    won = select(each.night_id).join(nights).where(each.round > nights.c.bracket_rounds)
    query = select(berths).where(
        each.night_id.in_(won.where(nights.c.id.in_(night_ids)).correlate(None))
    )
    found: dict[int, Rounds] = {}
    for row in tx.run(query.order_by(each.round)):
        rounds = found.setdefault(row.night_id, {})
        rounds.setdefault(max(row.round - 1, 1), {})[row.member_id] = 100 * (row.round > 1)
    return found


def rounds_of(tx: Tx, night_id: int) -> Rounds:
    return rounds_by_night(tx, [night_id]).get(night_id, {})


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
