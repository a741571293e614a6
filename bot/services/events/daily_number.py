"""The daily number: one round a day for a whole server. Its first pick opens it."""

import json
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, func, select, update

from bot.services.core import outbox
from bot.services.core.outbox import Topic
from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx, lengthy
from bot.services.core.when import start_of
from bot.services.people import ledger, presence, standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.servers import settings_of
from bot.storage.prepared import Prepared
from bot.storage.schema import members, people
from bot.storage.schema.daily import number_picks as picks
from bot.storage.schema.daily import number_rounds as rounds
from engine import prize_draw

_OPEN = rounds.c.counts.is_(None)
_IS_DUE = _OPEN & (rounds.c.closes_at <= bindparam("now"))
DUE = select(rounds.c.id, rounds.c.guild_id).where(_IS_DUE)

# A crowd picks at once, so these are as cheap as a move's.
_IN_SERVER = select(rounds).where(rounds.c.guild_id == bindparam("guild"))
_NEWEST = Prepared(_IN_SERVER.order_by(rounds.c.day.desc()).limit(1))
_LAST_CLOSED = Prepared(_IN_SERVER.where(~_OPEN).order_by(rounds.c.day.desc()).limit(1))
_ROUND = Prepared(_IN_SERVER.where(~_OPEN, rounds.c.id == bindparam("round")))
_LOCK_OPEN = Prepared.upsert(
    rounds,
    lambda add: add.on_conflict_do_update(
        index_elements=["guild_id", "day"], set_={"day": add.excluded.day}, where=_OPEN
    ).returning(rounds.c.id),
)
_PICK = Prepared.put(picks, "number", "channel_id")
_IN_ROUND = picks.c.round_id == bindparam("round")
_ENTRANTS = Prepared(select(func.count().label("entrants")).where(_IN_ROUND))
_PICKER = Prepared(
    select(members.c.id, members.c.name, people.c.user)
    .select_from(picks.join(members).join(people))
    .where(_IN_ROUND, picks.c.number == bindparam("picked"))
)
_LATEST_ENTRY = Prepared(
    select(rounds.c.day, picks.c.number, picks.c.streak, picks.c.best_streak)
    .join_from(picks, rounds)
    .where(picks.c.member_id == bindparam("member"))
    .order_by(picks.c.round_id.desc())
    .limit(1)
)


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
    standing.admit(tx, caller, member)
    chosen = {"number": prize_draw.read_pick(text), "channel_id": channel_id}
    _, day, closes_at = _current(tx, member.guild_id)
    opened = tx.rows(_LOCK_OPEN, {"guild_id": member.guild_id, "day": day, "closes_at": closes_at})
    if not opened:  # It closed while we waited for its lock.
        return pick(tx, caller, channel_id, text)
    before = _latest_entry(tx, member)
    streak = before.streak + 1 if before.day == day - 1 else 1
    streaks = {"streak": streak, "best_streak": max(streak, before.best_streak)}
    tx.rows(_PICK, {"round_id": opened[0].id, "member_id": member.id, **chosen, **streaks})
    return member


@lengthy
def close(tx: Tx, round_id: int) -> None:
    this = update(rounds).filter_by(id=round_id)
    locking = this.where(_IS_DUE).values(prize=0).returning(rounds.c.guild_id)
    guild_id = tx.run(locking, {"now": tx.now}).scalar()
    if guild_id is None:
        return
    out = picks.c.member_id.in_(standing.excluded(guild_id))
    tx.run(delete(picks).filter_by(round_id=round_id).where(out))
    tally = select(picks.c.number, func.count()).filter_by(round_id=round_id)
    counts = {row[0]: row[1] for row in tx.run(tally.group_by(picks.c.number))}
    prize = 0
    if number := prize_draw.winning_number(counts):
        prize = prize_draw.prize(sum(counts.values()))
        (winner,) = tx.rows(_PICKER, {"round": round_id, "picked": number})
        presence.confirm(tx, guild_id, [winner.user])
        paid = ledger.Transfer(ledger.HOUSE, ledger.wallet(winner.id), prize)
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
    closed = tx.rows(_LAST_CLOSED, {"guild": member.guild_id})
    return Today(
        guild_name=member.guild_name,
        closes_at=current.closes_at,
        entrants=tx.rows(_ENTRANTS, {"round": current.id})[0].entrants,
        pick=mine.number if mine.day == current.day else None,
        streak=mine.streak if mine.day >= current.day - 1 else 0,
        best_streak=mine.best_streak,
        last=_draw(tx, closed[0]) if closed else None,
    )


def result(tx: Tx, guild_id: int, round_id: int) -> Draw | None:
    """A closed round's draw. None for an open round, and for another server's."""
    found = tx.rows(_ROUND, {"guild": guild_id, "round": round_id})
    return _draw(tx, found[0]) if found else None


def _draw(tx: Tx, row: Any) -> Draw:
    counts = {int(number): times for number, times in json.loads(row.counts).items()}
    number = prize_draw.winning_number(counts)
    winners = tx.rows(_PICKER, {"round": row.id, "picked": number}) if number else []
    winner = winners[0].name if winners else None
    return Draw(row.id, date.fromordinal(row.day), counts, number, winner, row.prize)


def my_result(tx: Tx, member: Member, round_id: int) -> tuple[Draw, int | None]:
    """A closed round, and the member's pick in it."""
    found = result(tx, member.guild_id, round_id)
    if found is None:
        raise Refusal("That round has no result here. Use `/number` to see today's.")
    mine = select(picks.c.number).filter_by(round_id=round_id, member_id=member.id)
    return found, tx.run(mine).scalar()


def _current(tx: Tx, guild_id: int) -> _Round:
    """The round that a pick would join. A new time zone moves no close, and repeats no day."""
    row = next(iter(tx.rows(_NEWEST, {"guild": guild_id})), None)
    if row and row.counts is None and tx.now < row.closes_at:
        return _Round(row.id, row.day, row.closes_at)
    zone = settings_of(tx, guild_id).timezone
    day = max(datetime.fromtimestamp(tx.now, zone).toordinal(), row.day + 1 if row else 0)
    return _Round(None, day, start_of(date.fromordinal(day + 1), zone))


def _latest_entry(tx: Tx, member: Member) -> _Entry:
    found = tx.rows(_LATEST_ENTRY, {"member": member.id})
    return from_row(_Entry, found[0]) if found else _Entry()
