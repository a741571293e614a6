"""An open round as stored, and its sealed entries. A day's round is opened by its first entry."""

import json
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, select, true, update

from bot.services.core import when
from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx
from bot.services.people import standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.servers import settings_of
from bot.storage.prepared import Prepared
from bot.storage.schema.rounds import entries, open_rounds
from engine.phrases import phrase


class Kind(StrEnum):
    NUMBER = "number"
    SHOWDOWN = "showdown"
    CROWD = "crowd"


class Status(StrEnum):
    OPEN = "open"
    SCORING = "scoring"
    CLOSED = "closed"  # Only now may anything of it be shown.


@dataclass(frozen=True)
class OpenRound:
    id: int
    """0 for a day's round that nobody has entered yet."""
    guild_id: int
    kind: Kind
    day: int
    closes_at: float
    terms: str = ""
    status: Status = Status.OPEN
    host_id: int | None = None
    channel_id: int | None = None
    scored_to: int = 0
    season_id: int | None = None
    counts: str | None = None
    prize: int | None = None

    @property
    def date(self) -> date:
        return date.fromordinal(self.day)

    @property
    def picks(self) -> dict[int, int]:
        """Of a closed number game: how many picked each number."""
        return {int(number): times for number, times in json.loads(self.counts or "{}").items()}


@dataclass(frozen=True)
class Entry:
    day: int = 0
    closes_at: float = 0
    terms: str = ""
    move: str = field(default="", repr=False)
    streak: int = 0
    best_streak: int = 0


class Today(NamedTuple):
    """What one member may know of a day's round before its close."""

    round: OpenRound
    entrants: int
    latest: Entry
    """Their own, of this day or an earlier one."""
    last_closed: OpenRound | None
    streak: int

    @property
    def has_entered(self) -> bool:
        return self.latest.day == self.round.day


# A crowd enters at once, so these are as cheap as a move's.
_EACH = open_rounds.c
_IN_SERVER = select(open_rounds).where(_EACH.guild_id == bindparam("guild"))
_BY_DAY = _IN_SERVER.where(_EACH.kind == bindparam("of_kind")).order_by(_EACH.day.desc()).limit(1)
_NEWEST, _LAST_CLOSED = Prepared(_BY_DAY), Prepared(_BY_DAY.where(_EACH.status == "closed"))
_ROUND = Prepared(_IN_SERVER.where(_EACH.id == bindparam("round")))
_LOCK_DAY = Prepared.upsert(
    open_rounds,
    lambda add: add.on_conflict_do_update(
        index_elements=["guild_id", "kind", "day"],
        set_={"day": add.excluded.day},
        where=_EACH.status == "open",
    ).returning(open_rounds),
)
_PUT_IF_LATER = Prepared.upsert(
    entries,
    lambda add: add.on_conflict_do_update(
        index_elements=["round_id", "member_id"],
        set_={name: add.excluded[name] for name in ("move", "channel_id", "sent_at")},
        where=func.coalesce(entries.c.sent_at <= add.excluded.sent_at, true()),
    ).returning(entries.c.member_id),
)
_ENTRANTS = Prepared(
    select(func.count().label("entrants")).where(entries.c.round_id == bindparam("round"))
)
_LATEST_ENTRY = Prepared(
    select(_EACH.day, _EACH.closes_at, _EACH.terms, entries.c.move)
    .add_columns(entries.c.streak, entries.c.best_streak)
    .join_from(entries, open_rounds)
    .where(entries.c.member_id == bindparam("member"), _EACH.kind == bindparam("of_kind"))
    .order_by(entries.c.round_id.desc())
    .limit(1)
)


def of_row(row: Any) -> OpenRound:
    return from_row(OpenRound, row)


def find(tx: Tx, guild_id: int, round_id: int, kind: Kind | None = None) -> OpenRound | None:
    rows = tx.rows(_ROUND, {"guild": guild_id, "round": round_id})
    return next((of_row(row) for row in rows if kind in (None, row.kind)), None)


def closed(tx: Tx, guild_id: int, round_id: int, kind: Kind) -> OpenRound | None:
    """None for a round that is not closed, and for another server's."""
    found = find(tx, guild_id, round_id, kind)
    return found if found and found.status == Status.CLOSED else None


def change(tx: Tx, found: OpenRound, **columns: Any) -> OpenRound:
    this = update(open_rounds).filter_by(id=found.id).values(columns)
    return of_row(tx.run(this.returning(open_rounds)).one())


def daily_entrant(tx: Tx, caller: Caller, what: str) -> Member:
    if caller.guild_id is None:
        raise Refusal(
            phrase("{what} belongs to a server. Enter in one of its channels.", what=what)
        )
    member = member_of(tx, caller)
    standing.admit(tx, caller, member, also_in=settings_of(tx, member.guild_id).daily_channel)
    return member


def current(tx: Tx, guild_id: int, kind: Kind) -> OpenRound:
    """The day's round that an entry would join. A new zone moves no close, and repeats no day."""
    row = next(iter(tx.rows(_NEWEST, {"guild": guild_id, "of_kind": kind.value})), None)
    if row and row.status == Status.OPEN and tx.now < row.closes_at:
        return of_row(row)
    zone = settings_of(tx, guild_id).timezone
    day = max(when.day_of(tx.now, zone), row.day + 1 if row else 0)
    return OpenRound(0, guild_id, kind, day, when.end_of(day, zone))


def lock(tx: Tx, daily: OpenRound) -> OpenRound | None:
    """Stores a day's round if it is new. None if it closed while we waited for its lock."""
    names = "guild_id", "kind", "day", "terms", "status", "closes_at", "scored_to"
    row = {name: getattr(daily, name) for name in names} | {"due_at": daily.closes_at}
    return next(map(of_row, tx.rows(_LOCK_DAY, row)), None)


def enter(
    tx: Tx, locked: OpenRound, member: Member, channel_id: int, move: str, sent_at: float | None
) -> None:
    """Seals an entry, in place of any that was sent before it."""
    streak = best = 0
    if locked.day:
        before = latest_entry(tx, member, locked.kind)
        streak = _streak_on(tx, locked, before) + 1
        best = max(streak, before.best_streak)
    entry = {"move": move, "channel_id": channel_id, "streak": streak, "best_streak": best}
    entry |= {"round_id": locked.id, "member_id": member.id, "sent_at": sent_at}
    if not tx.rows(_PUT_IF_LATER, entry):
        raise Refusal(phrase("That reached me after a later move of yours, which stands."))


def _streak_on(tx: Tx, daily: OpenRound, latest: Entry) -> int:
    """The streak that an entry keeps alive. A change of zone can skip a date, but breaks none."""
    if latest.day >= daily.day - 1:
        return latest.streak
    if tx.now >= latest.closes_at + when.DAY:
        return 0
    zone = settings_of(tx, daily.guild_id).timezone
    return latest.streak if latest.closes_at != when.end_of(latest.day, zone) else 0


def today(tx: Tx, member: Member, kind: Kind) -> Today:
    daily = current(tx, member.guild_id, kind)
    last = tx.rows(_LAST_CLOSED, {"guild": member.guild_id, "of_kind": kind.value})
    mine = latest_entry(tx, member, kind)
    last_closed = next(map(of_row, last), None)
    return Today(daily, entrants(tx, daily), mine, last_closed, _streak_on(tx, daily, mine))


def latest_entry(tx: Tx, member: Member, kind: Kind) -> Entry:
    found = tx.rows(_LATEST_ENTRY, {"member": member.id, "of_kind": kind.value})
    return from_row(Entry, found[0]) if found else Entry()


def entrants(tx: Tx, found: OpenRound) -> int:
    return int(tx.rows(_ENTRANTS, {"round": found.id})[0].entrants)


def move_of(tx: Tx, found: OpenRound, member: Member) -> str | None:
    return tx.run(select(entries.c.move).filter_by(round_id=found.id, member_id=member.id)).scalar()


def count_picks(tx: Tx, found: OpenRound) -> OpenRound:
    tally = select(entries.c.move, func.count()).filter_by(round_id=found.id)
    counts = {row[0]: row[1] for row in tx.run(tally.group_by(entries.c.move))}
    return change(tx, found, counts=json.dumps(counts, separators=(",", ":")))


def results_channel(tx: Tx, daily: OpenRound) -> int | None:
    """The daily channel, or else where most entered, so that no one member can carry it off."""
    busiest = select(entries.c.channel_id).filter_by(round_id=daily.id)
    busiest = busiest.group_by(entries.c.channel_id)
    found = tx.run(busiest.order_by(func.count().desc(), entries.c.channel_id)).scalar()
    return found and (settings_of(tx, daily.guild_id).daily_channel or found)
