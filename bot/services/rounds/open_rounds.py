"""An open round as stored. A day's round is opened by its first entry, and a crowd's by a host."""

import json
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, select, update

from bot.services.core import when
from bot.services.core.outbox import Topic
from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.people import standing
from bot.services.people.servers import settings_of
from bot.storage.prepared import Prepared
from bot.storage.schema.rounds import entries, open_rounds
from engine.field import FieldGame
from engine.formats import open_round
from engine.moves import Move
from engine.phrases import phrase


class Kind(StrEnum):
    NUMBER = "number"
    SHOWDOWN = "showdown"
    CROWD = "crowd"


class Status(StrEnum):
    OPEN = "open"
    SCORING = "scoring"
    CLOSED = "closed"  # Only now may anything of it be shown.


class Occasion(NamedTuple):
    """All that differs between the kinds of round. The rest comes from the game."""

    topic: Topic
    name: str = ""
    game: str = ""
    """A daily's."""
    fewest: int = 2
    """With fewer entrants it scores nothing."""
    has_prize: bool = False
    is_in_season: bool = False


OCCASIONS = {
    Kind.NUMBER: Occasion(
        Topic.DAILY_NUMBER, phrase("The daily number"), "smallest-number", has_prize=True
    ),
    Kind.SHOWDOWN: Occasion(
        Topic.SHOWDOWN, phrase("The showdown"), "showdown", fewest=3, is_in_season=True
    ),
    Kind.CROWD: Occasion(Topic.CROWD_ROUND),
}


@dataclass(frozen=True)
class OpenRound:
    id: int
    """0 for a day's round that nobody has entered yet."""
    guild_id: int
    kind: Kind
    day: int
    closes_at: float
    terms: str
    status: Status = Status.OPEN
    host_id: int | None = None
    channel_id: int | None = None
    minutes: int | None = None
    repeats: int | None = None
    scored_to: int = 0
    added_to: int | None = None
    is_void: bool = False
    season_id: int | None = None
    counts: str | None = None
    prize: int | None = None

    @property
    def game(self) -> FieldGame:
        return open_round.restored(self.terms)

    @property
    def occasion(self) -> Occasion:
        return OCCASIONS[self.kind]

    @property
    def label(self) -> str:
        """As a moderator's ruling names it."""
        if self.day:
            return phrase(
                "the daily of {day} (round {number})", day=self.date.isoformat(), number=self.id
            )
        return phrase("round {number} in <#{channel}>", number=self.id, channel=self.channel_id)

    @property
    def date(self) -> date:
        return date.fromordinal(self.day)

    @property
    def picks(self) -> dict[int, int]:
        """Of a closed number game: how many picked each number."""
        return {int(number): times for number, times in json.loads(self.counts or "{}").items()}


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
_IS_IN = entries.c.round_id == bindparam("round")
_ENTRANTS = Prepared(select(func.count().label("entrants")).where(_IS_IN))
_MOVE = Prepared(select(entries.c.move).where(_IS_IN, entries.c.member_id == bindparam("member")))
_FIELD = Prepared(
    select(entries.c.member_id, entries.c.move)
    .where(_IS_IN, entries.c.member_id.not_in(standing.struck_from_season(bindparam("season"))))
    .where(~entries.c.is_struck)
    .order_by(entries.c.member_id)
)


def of_row(row: Any) -> OpenRound:
    return from_row(OpenRound, row)


def find(tx: Tx, guild_id: int, round_id: int) -> OpenRound | None:
    return next(map(of_row, tx.rows(_ROUND, {"guild": guild_id, "round": round_id})), None)


def change(tx: Tx, found: OpenRound, **columns: Any) -> OpenRound:
    this = update(open_rounds).filter_by(id=found.id).values(columns)
    return of_row(tx.run(this.returning(open_rounds)).one())


def current(tx: Tx, guild_id: int, kind: Kind) -> OpenRound:
    """The day's round that an entry would join. A new zone moves no close, and repeats no day."""
    row = next(iter(tx.rows(_NEWEST, {"guild": guild_id, "of_kind": kind.value})), None)
    if row and row.status == Status.OPEN and tx.now < row.closes_at:
        return of_row(row)
    zone = settings_of(tx, guild_id).timezone
    day = max(when.day_of(tx.now, zone), row.day + 1 if row else 0)
    terms = open_round.terms_of(open_round.for_day(OCCASIONS[kind].game, guild_id, day))
    return OpenRound(0, guild_id, kind, day, when.end_of(day, zone), terms)


def last_closed(tx: Tx, guild_id: int, kind: Kind) -> OpenRound | None:
    rows = tx.rows(_LAST_CLOSED, {"guild": guild_id, "of_kind": kind.value})
    return next(map(of_row, rows), None)


def lock(tx: Tx, daily: OpenRound) -> OpenRound | None:
    """Stores a day's round if it is new. None if it closed while we waited for its lock."""
    names = "guild_id", "kind", "day", "terms", "status", "closes_at", "scored_to"
    row = {name: getattr(daily, name) for name in names} | {"due_at": daily.closes_at}
    return next(map(of_row, tx.rows(_LOCK_DAY, row)), None)


def of_the_day(tx: Tx, one: OpenRound, lock: bool = False) -> list[OpenRound]:
    query = select(open_rounds).filter_by(guild_id=one.guild_id, day=one.day).order_by(_EACH.id)
    query = query.where(_EACH.kind.in_(OCCASIONS))  # With the kind, it uses the unique index.
    return list(map(of_row, tx.run(query.with_for_update() if lock else query)))


def entrants(tx: Tx, found: OpenRound) -> int:
    return int(tx.rows(_ENTRANTS, {"round": found.id})[0].entrants)


def move_of(tx: Tx, found: OpenRound, member_id: int) -> Move | None:
    rows = tx.rows(_MOVE, {"round": found.id, "member": member_id})
    return found.game.entry.space.restore(rows[0].move) if rows else None


def field_of(tx: Tx, found: OpenRound) -> dict[int, Move]:
    """The entries that meet, by member: all but those of the disqualified."""
    rows = tx.rows(_FIELD, {"round": found.id, "season": found.season_id})
    restore = found.game.entry.space.restore
    return {member_id: restore(move) for member_id, move in rows}
