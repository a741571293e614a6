"""What a closed showdown shows: to the public, to each entrant, and in the export."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import select

from bot.services.core.transaction import Refusal, Tx
from bot.services.people import standing
from bot.services.people.members import Member, exported_id
from bot.services.rounds import open_rounds, showdowns
from bot.services.rounds.open_rounds import Kind, OpenRound, Status
from bot.services.rounds.showdowns import numbers
from bot.services.seasons import boards, calendar
from bot.services.seasons.boards import SeasonBoard
from bot.storage.schema import members, people
from bot.storage.schema.rounds import entries
from bot.storage.schema.rounds import open_rounds as rows
from engine import showdown
from engine.phrases import phrase
from engine.showdown import Bets, Change

MOST_RANKED = 10


class Placed(NamedTuple):
    place: int
    name: str
    score: float
    bets: Bets | None
    """Only a winner's are published."""


class Result(NamedTuple):
    round: OpenRound
    entrants: int
    top: list[Placed]
    """Empty if the day does not count."""
    season: SeasonBoard | None


class OwnResult(NamedTuple):
    round: OpenRound
    bets: Bets
    score: float | None
    place: int
    beaten: list[str]
    level: list[str]
    lost_to: list[str]
    change: Change | None


def result(tx: Tx, guild_id: int, round_id: int) -> Result | None:
    found = open_rounds.closed(tx, guild_id, round_id, Kind.SHOWDOWN)
    if found is None:
        return None
    query = select(members.c.name, entries.c.score, entries.c.move).join_from(entries, members)
    query = query.where(entries.c.round_id == round_id, entries.c.score.is_not(None))
    query = query.where(members.c.id.not_in(standing.cannot_win(guild_id)))
    best = tx.run(query.order_by(entries.c.score.desc(), members.c.id).limit(MOST_RANKED)).all()
    scores = [row.score for row in best]
    top = [
        Placed(1 + scores.index(score), name, score, numbers(move) if score == scores[0] else None)
        for name, score, move in best
    ]
    season = boards.page_of(tx, calendar.load(tx, found.season_id)) if found.season_id else None
    return Result(found, open_rounds.entrants(tx, found), top, season)


def own_result(tx: Tx, member: Member, round_id: int) -> OwnResult:
    found = open_rounds.closed(tx, member.guild_id, round_id, Kind.SHOWDOWN)
    if found is None:
        raise Refusal(phrase("That showdown has no result here. Use `/showdown` to see today's."))
    rivals, ladder = showdowns.field_of(tx, found), numbers(found.terms)
    bets = rivals.pop(member.id, None)
    if bets is None:
        raise Refusal(
            phrase("You had no entry in that showdown. Use `/showdown` to enter today's.")
        )
    named = select(members.c.id, members.c.name, entries.c.score).join_from(entries, members)
    who = {row.id: row for row in tx.run(named.where(entries.c.round_id == round_id))}
    nets = dict(zip(rivals, showdown.nets(ladder, [bets], [*rivals.values()])[0], strict=True))
    best_first, mine = sorted(rivals, key=lambda each: -(who[each].score or 0)), who[member.id]
    return OwnResult(
        round=found,
        bets=bets,
        score=mine.score,
        place=1 + sum((each.score or 0) > (mine.score or 0) for each in who.values()),
        beaten=[who[each].name for each in best_first if nets[each] > 0],
        level=[who[each].name for each in best_first if nets[each] == 0],
        lost_to=[who[each].name for each in best_first if nets[each] < 0],
        change=showdown.best_change(ladder, bets, [*rivals.values()]) if rivals else None,
    )


def export(tx: Tx, guild_id: int | None) -> Iterator[dict[str, Any]]:
    query = select(rows).filter_by(kind=Kind.SHOWDOWN, status=Status.CLOSED)
    query = query if guild_id is None else query.filter_by(guild_id=guild_id)
    entered = select(entries, people.c.user).select_from(entries.join(members).join(people))
    entered = entered.order_by(entries.c.score.desc().nulls_last(), entries.c.member_id)
    for found in map(open_rounds.of_row, tx.run(query.order_by(rows.c.guild_id, rows.c.day)).all()):
        yield {
            "guild": str(found.guild_id),
            "day": found.date.isoformat(),
            "ladder": numbers(found.terms),
            "entries": [
                {
                    "player": exported_id(row.user, row.member_id),
                    "bets": numbers(row.move),
                    "score": row.score and round(row.score, 2),
                }
                for row in tx.run(entered.where(entries.c.round_id == found.id))
            ],
        }
