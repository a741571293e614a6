"""An open round as stored. A day's round is opened when first seen, and a crowd's by a host."""

import json
import secrets
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, select, update

from bot.services.core import when
from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.people import standing
from bot.services.people.servers import settings_of
from bot.services.posts.outbox import Topic
from bot.services.rounds import streaks
from bot.storage.prepared import Prepared
from bot.storage.schema.rounds import entries, open_rounds
from engine import puzzles
from engine.field import FieldGame
from engine.formats import open_round
from engine.moves import Move
from engine.phrases import phrase
from engine.puzzles.base import AnyPuzzle


class Kind(StrEnum):
    DAILY = "daily"
    CROWD = "crowd"
    # Stored from when a day had two rounds. No more are opened.
    NUMBER = "number"
    SHOWDOWN = "showdown"


class Status(StrEnum):
    OPEN = "open"
    SCORING = "scoring"
    CLOSED = "closed"  # Only now may anything of it be shown.


class Occasion(NamedTuple):
    """All that differs between the kinds of round. The rest comes from the game."""

    fewest: int = 2
    """With fewer entrants it scores nothing."""
    has_prize: bool = False
    """For the winner of a number game."""
    is_in_season: bool = False


OCCASIONS = {
    Kind.DAILY: Occasion(fewest=3, has_prize=True, is_in_season=True),
    Kind.CROWD: Occasion(),
    Kind.NUMBER: Occasion(has_prize=True),
    Kind.SHOWDOWN: Occasion(fewest=3, is_in_season=True),
}


@dataclass(frozen=True)
class OpenRound:
    id: int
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
    streak: int | None = None
    scored: int | None = None

    @property
    def game(self) -> FieldGame:
        return open_round.restored(self.terms)

    @property
    def occasion(self) -> Occasion:
        return OCCASIONS[self.kind]

    @property
    def topic(self) -> Topic:
        return Topic.DAILY_CARD if self.day else Topic.CROWD_ROUND

    def is_open(self, now: float) -> bool:
        return self.status == Status.OPEN and now < self.closes_at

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
# Of a day with two rounds, the showdown is the puzzle.
_DAYS = _IN_SERVER.where(_EACH.day.is_not(None)).order_by(_EACH.day.desc(), _EACH.kind.desc())
_NEWEST = Prepared(_DAYS.limit(1))
_SECRET = Prepared(select(_EACH.secret).where(_EACH.id == bindparam("round")))
_ROUND = Prepared(_IN_SERVER.where(_EACH.id == bindparam("round")))
_LOCK_DAY = Prepared.upsert(
    open_rounds,
    lambda add: add.on_conflict_do_update(
        index_elements=["guild_id", "kind", "day"],
        set_={"secret": func.coalesce(_EACH.secret, add.excluded.secret)},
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


def newest_day(tx: Tx, guild_id: int) -> OpenRound | None:
    return next(map(of_row, tx.rows(_NEWEST, {"guild": guild_id})), None)


def today(tx: Tx, guild_id: int) -> OpenRound | None:
    """The day's round, if anyone has looked at it."""
    last = newest_day(tx, guild_id)
    return last if last and last.is_open(tx.now) else None


def lock_today(tx: Tx, guild_id: int) -> OpenRound:
    """Opens the day's round if need be. Once it is open, no setting changes its game or close."""
    while True:  # A round can close while we wait for its lock.
        day = _current(tx, guild_id)
        names = "guild_id", "kind", "day", "terms", "status", "closes_at", "scored_to", "streak"
        row = {name: getattr(day, name) for name in names}
        row |= {"due_at": day.closes_at, "secret": secrets.token_bytes(32)}
        if locked := tx.rows(_LOCK_DAY, row):
            return of_row(locked[0])


def _current(tx: Tx, guild_id: int) -> OpenRound:
    """The open day, or else the next, not yet stored. A new zone repeats no day."""
    chosen, last = settings_of(tx, guild_id), newest_day(tx, guild_id)
    if last and last.is_open(tx.now):
        return last
    day = max(when.day_of(tx.now, chosen.timezone), last.day + 1 if last else 0)
    game = puzzles.game_for(chosen.puzzle or puzzles.ROTATE, guild_id, day)
    closes_at, streak = when.end_of(day, chosen.timezone), 1
    if last and entrants(tx, last) and streaks.is_alive(tx, guild_id, last.day, last.closes_at):
        streak += last.streak or 0
    return OpenRound(
        0, guild_id, Kind.DAILY, day, closes_at, open_round.terms_of(game), streak=streak
    )


def puzzle_of(tx: Tx, found: OpenRound) -> AnyPuzzle | None:
    """None for a round that had no house field. The secret leaves its row in no other way."""
    secret = next((row.secret for row in tx.rows(_SECRET, {"round": found.id})), None)
    return _puzzle(found.terms, secret) if secret else None


@lru_cache(maxsize=256)
def _puzzle(terms: str, secret: bytes) -> AnyPuzzle:
    return puzzles.puzzle_of(open_round.restored(terms), secret)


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
