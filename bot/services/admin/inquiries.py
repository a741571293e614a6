"""The facts of a member's competitive record, for a moderator with a dispute to settle."""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import func, select

from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.core.when import DAY
from bot.services.people.members import Member
from bot.services.rounds.open_rounds import Status
from bot.services.seasons.calendar import Season
from bot.storage.schema import members, people
from bot.storage.schema.contests import contests, placings
from bot.storage.schema.rounds import entries, open_rounds
from bot.storage.schema.seasons import seasons, strikes
from engine.formats import open_round

MOST_ROUNDS, MOST_DAYS, MOST_NAMED = 200, 31, 5
NEW_DAYS = 30
_DISCORD_EPOCH = 1_420_070_400


class Rival(NamedTuple):
    name: str
    created_at: float | None
    met: int
    behind: int
    """How often the rival finished behind the member."""
    left: int


class PastRound(NamedTuple):
    night_id: int | None
    """None for a match in a past ladder."""
    round: int
    game: str
    ended_at: float | None
    net: int | None
    points: float


class PastEntry(NamedTuple):
    round_id: int
    game: str
    closes_at: float
    score: float | None
    is_struck: bool


class Newcomer(NamedTuple):
    name: str
    created_at: float
    days: int


class Record(NamedTuple):
    name: str
    created_at: float | None
    rounds: int
    shared: int
    """How many more the moderator played in too, which are left out."""
    left: int
    rivals: list[Rival]
    """All of them, the most met first."""
    latest: list[PastRound]
    entries: list[PastEntry]
    """In the latest open rounds that have closed."""
    scores: list[float]
    """In closed dailies that counted."""
    field: int
    newcomers: list[Newcomer]
    """Those in the same dailies whose accounts are new."""
    struck_from: list[Season]


def record(tx: Tx, by: Member, member: Member, user: str) -> Record:
    own = select(placings, contests).join(contests).where(placings.c.member_id == member.id)
    own = own.where(~contests.c.is_void).order_by(placings.c.contest_id.desc()).limit(MOST_ROUNDS)
    found = tx.run(own).all()
    with_moderator = select(placings.c.contest_id).filter_by(member_id=by.id)
    with_moderator = with_moderator.where(
        placings.c.contest_id.in_(row.contest_id for row in found)
    )
    shared = set(tx.run(with_moderator).scalars()) if by.id != member.id else set()
    played = [row for row in found if row.contest_id not in shared]
    scored = select(entries.c.round_id, entries.c.score).filter_by(member_id=member.id)
    scored = scored.join(open_rounds).where(open_rounds.c.status == Status.CLOSED)
    scored = scored.where(open_rounds.c.season_id.is_not(None))
    scored = scored.where(entries.c.score.is_not(None)).order_by(entries.c.round_id.desc())
    days = {row.round_id: row.score for row in tx.run(scored.limit(MOST_DAYS))}
    others = select(members.c.name, people.c.user, func.count())
    others = others.select_from(entries.join(members).join(people))
    others = others.where(entries.c.round_id.in_(days), members.c.id != member.id)
    field = tx.run(others.group_by(members.c.id, people.c.user)).all()
    newcomers = [
        Newcomer(name, at, times)
        for name, other, times in field
        if (at := _created_at(other)) and at > tx.now - NEW_DAYS * DAY
    ]
    struck = select(seasons).join(strikes).where(strikes.c.member_id == member.id)
    return Record(
        name=member.name,
        created_at=_created_at(user),
        rounds=len(played),
        shared=len(found) - len(played),
        left=sum(row.net is None for row in played),
        rivals=_rivals(tx, member, {row.contest_id: row for row in played}),
        latest=[from_row(PastRound, row) for row in played[:MOST_NAMED]],
        entries=_entries(tx, member),
        scores=list(days.values()),
        field=len(field),
        newcomers=sorted(newcomers, key=lambda each: -each.days),
        struck_from=list(map(Season.of, tx.run(struck.order_by(seasons.c.id.desc()).limit(3)))),
    )


def _entries(tx: Tx, member: Member) -> list[PastEntry]:
    theirs = select(entries, open_rounds.c.terms, open_rounds.c.closes_at).join(open_rounds)
    theirs = theirs.where(entries.c.member_id == member.id, open_rounds.c.status == Status.CLOSED)
    theirs = theirs.where(~open_rounds.c.is_void).order_by(entries.c.round_id.desc())
    return [
        from_row(PastEntry, row, game=open_round.title_of(row.terms))
        for row in tx.run(theirs.limit(MOST_NAMED))
    ]


def _rivals(tx: Tx, member: Member, played: dict[int, Any]) -> list[Rival]:
    own = placings.alias()
    same_table = (own.c.contest_id == placings.c.contest_id) & own.c.table_id.is_not_distinct_from(
        placings.c.table_id
    )
    query = select(placings, members.c.name, people.c.user)
    query = query.select_from(placings.join(members).join(people).join(own, same_table))
    query = query.where(own.c.contest_id.in_(played), own.c.member_id == member.id)
    meetings = defaultdict(list)
    for row in tx.run(query.where(members.c.id != member.id)):
        meetings[row.member_id].append(row)
    rivals = (
        Rival(
            rows[0].name,
            _created_at(rows[0].user),
            met=len(rows),
            behind=sum(row.points < played[row.contest_id].points for row in rows),
            left=sum(row.net is None for row in rows),
        )
        for rows in meetings.values()
    )
    return sorted(rivals, key=lambda each: (-each.met, each.name))


def _created_at(user: str | None) -> float | None:
    """A Discord id begins with the moment at which it was made."""
    return _DISCORD_EPOCH + (int(user) >> 22) / 1000 if user and user.isdecimal() else None
