"""The daily number: one round a day for a whole server. Its first pick opens it."""

import json
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, update

from bot.services.core import outbox
from bot.services.core.outbox import Topic
from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx, lengthy
from bot.services.core.when import start_of
from bot.services.people import gates, ledger
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.servers import settings_of
from bot.storage.database import upsert
from bot.storage.schema import members
from bot.storage.schema.daily import number_picks as picks
from bot.storage.schema.daily import number_rounds as rounds
from engine import prize_draw

_OPEN = rounds.c.counts.is_(None)
_IS_DUE = _OPEN & (rounds.c.closes_at <= bindparam("now"))
DUE = select(rounds.c.id, rounds.c.guild_id).where(_IS_DUE)


@dataclass(frozen=True)
class Draw:
    """A closed round."""

    round_id: int
    day: date
    counts: dict[int, int]
    number: int | None
    winner: str | None
    prize: int

    @property
    def entrants(self) -> int:
        return sum(self.counts.values())


@dataclass(frozen=True)
class Today:
    """What one member may know before the close."""

    guild_name: str
    closes_at: float
    entrants: int
    pick: int | None
    streak: int
    best_streak: int
    last: Draw | None


class _Round(NamedTuple):
    id: int | None
    day: int
    closes_at: float


class _Entry(NamedTuple):
    day: int = 0
    number: int | None = None
    streak: int = 0
    best_streak: int = 0


def pick(tx: Tx, caller: Caller, channel_id: int, text: str) -> Member:
    if caller.guild_id is None:
        raise Refusal("The daily number belongs to a server. Pick in one of its channels.")
    member = member_of(tx, caller)
    gates.admit(tx, caller, member)
    chosen = {"number": prize_draw.read_pick(text), "channel_id": channel_id}
    _, day, closes_at = _current(tx, member.guild_id)
    round_id = tx.run(
        upsert(tx.connection, rounds)
        .values(guild_id=member.guild_id, day=day, closes_at=closes_at)
        .on_conflict_do_update(index_elements=["guild_id", "day"], set_={"day": day}, where=_OPEN)
        .returning(rounds.c.id)
    ).scalar()
    if round_id is None:  # It closed while we waited for its lock.
        return pick(tx, caller, channel_id, text)
    before = _latest_entry(tx, member)
    streak = before.streak + 1 if before.day == day - 1 else 1
    streaks = {"streak": streak, "best_streak": max(streak, before.best_streak)}
    tx.put(picks, chosen, round_id=round_id, member_id=member.id, **streaks)
    return member


@lengthy
def close(tx: Tx, round_id: int) -> None:
    this = update(rounds).filter_by(id=round_id)
    locking = this.where(_IS_DUE).values(prize=0).returning(rounds.c.guild_id)
    guild_id = tx.run(locking, {"now": tx.now}).scalar()
    if guild_id is None:
        return
    tally = select(picks.c.number, func.count()).filter_by(round_id=round_id)
    counts = {row[0]: row[1] for row in tx.run(tally.group_by(picks.c.number))}
    prize = 0
    if number := prize_draw.winning_number(counts):
        prize = prize_draw.prize(sum(counts.values()))
        winner = select(picks.c.member_id).filter_by(round_id=round_id, number=number)
        paid = ledger.Transfer(ledger.HOUSE, ledger.wallet(tx.run(winner).scalar_one()), prize)
        ledger.post(tx, ledger.guild_book(guild_id), {f"number:{round_id}": paid})
    tx.run(this.values(counts=json.dumps(counts, separators=(",", ":")), prize=prize))
    # Where most entrants are, so that no one member can carry the reveal off to a quiet corner.
    busiest = (
        select(picks.c.channel_id)
        .filter_by(round_id=round_id)
        .group_by(picks.c.channel_id)
        .order_by(func.count().desc(), picks.c.channel_id)
    )
    if channel_id := tx.run(busiest).scalar():
        outbox.post(tx, Topic.DAILY_NUMBER, round_id, guild_id, channel_id)


def today(tx: Tx, member: Member) -> Today:
    current, mine = _current(tx, member.guild_id), _latest_entry(tx, member)
    entrants = select(func.count()).select_from(picks).filter_by(round_id=current.id or 0)
    closed = select(rounds.c.id).filter_by(guild_id=member.guild_id).where(~_OPEN)
    last_id = tx.run(closed.order_by(rounds.c.day.desc()).limit(1)).scalar()
    return Today(
        guild_name=member.guild_name,
        closes_at=current.closes_at,
        entrants=tx.run(entrants).scalar_one(),
        pick=mine.number if mine.day == current.day else None,
        streak=mine.streak if mine.day >= current.day - 1 else 0,
        best_streak=mine.best_streak,
        last=result(tx, member.guild_id, last_id) if last_id else None,
    )


def result(tx: Tx, guild_id: int, round_id: int) -> Draw | None:
    """A closed round's draw. None for an open round, and for another server's."""
    row = tx.run(select(rounds).filter_by(id=round_id, guild_id=guild_id).where(~_OPEN)).first()
    if row is None:
        return None
    counts = {int(number): times for number, times in json.loads(row.counts).items()}
    number = prize_draw.winning_number(counts)
    name = select(members.c.name).join(picks).filter_by(round_id=round_id, number=number)
    winner = tx.run(name).scalar() if number else None
    return Draw(round_id, date.fromordinal(row.day), counts, number, winner, row.prize)


def my_result(tx: Tx, member: Member, round_id: int) -> tuple[Draw, int | None]:
    """A closed round, and the member's pick in it."""
    found = result(tx, member.guild_id, round_id)
    if found is None:
        raise Refusal("That round has no result here. Use `/number` to see today's.")
    mine = select(picks.c.number).filter_by(round_id=round_id, member_id=member.id)
    return found, tx.run(mine).scalar()


def _current(tx: Tx, guild_id: int) -> _Round:
    """The round that a pick would join. A new time zone moves no close, and repeats no day."""
    newest = select(rounds).filter_by(guild_id=guild_id).order_by(rounds.c.day.desc()).limit(1)
    row = tx.run(newest).first()
    if row and row.counts is None and tx.now < row.closes_at:
        return _Round(row.id, row.day, row.closes_at)
    zone = settings_of(tx, guild_id).timezone
    day = max(datetime.fromtimestamp(tx.now, zone).toordinal(), row.day + 1 if row else 0)
    return _Round(None, day, start_of(date.fromordinal(day + 1), zone))


def _latest_entry(tx: Tx, member: Member) -> _Entry:
    query = (
        select(rounds.c.day, picks.c.number, picks.c.streak, picks.c.best_streak)
        .join_from(picks, rounds)
        .where(picks.c.member_id == member.id)
        .order_by(picks.c.round_id.desc())
    )
    row = tx.run(query.limit(1)).first()
    return from_row(_Entry, row) if row else _Entry()
