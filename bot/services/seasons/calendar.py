"""When seasons run: starting one, and closing it or rolling on to the next."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Row, bindparam, delete, insert, select, update

from bot.services.core import outbox, when
from bot.services.core.outbox import Topic
from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx, lengthy, moment
from bot.services.core.when import DAY, start_of
from bot.services.people import moderator_log, presence, standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.moderator_log import Deed
from bot.services.people.servers import settings_of
from bot.services.seasons.scoring import MOST_COUNTED, Rules
from bot.services.seasons.standings import Ladder
from bot.storage.schema import guilds
from bot.storage.schema.seasons import champions, season_absences, seasons, standings
from engine.reading import number_between

DUE = select(seasons.c.guild_id).where(
    seasons.c.closed_at.is_(None), seasons.c.ends_at <= bindparam("now")
)


class Length(StrEnum):
    weekly = "weekly"
    monthly = "monthly"
    custom = "custom"


@dataclass(frozen=True)
class Season:
    id: int
    guild_id: int
    number: int
    length: Length
    channel_id: int
    role_id: int | None
    starts_at: float
    ends_at: float
    closed_at: float | None
    rules: Rules

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "Season":
        return from_row(cls, row, rules=from_row(Rules, row))

    @property
    def rolls_on(self) -> bool:
        return self.length != Length.custom


def bounds(length: Length, at: float, zone: ZoneInfo) -> tuple[float, float]:
    """The week from Monday, or the month, around a moment. By dates, since days vary in length."""
    today = datetime.fromtimestamp(at, zone).date()
    if length == Length.weekly:
        first = today - timedelta(today.weekday())
        following = first + timedelta(7)
    else:
        first = today.replace(day=1)
        following = (first + timedelta(31)).replace(day=1)
    return start_of(first, zone), start_of(following, zone)


def load(tx: Tx, season_id: int) -> Season:
    return Season.of(tx.run(select(seasons).filter_by(id=season_id)).one())


def latest(tx: Tx, guild_id: int) -> Season | None:
    """A server's newest season, which is the only one that can be open."""
    query = select(seasons).filter_by(guild_id=guild_id).order_by(seasons.c.number.desc())
    row = tx.run(query.limit(1)).first()
    return Season.of(row) if row else None


def start(
    tx: Tx,
    caller: Caller,
    channel_id: int,
    length: Length,
    *,
    starts: str | None = None,
    ends: str | None = None,
    rules: Rules | None = None,
    role_id: int | None = None,
) -> Season:
    guild_id, rules = standing.check_moderator(caller), rules or Rules()
    by = member_of(tx, caller)  # This may be the server's first use, which makes its row.
    if season := catch_up(tx, guild_id):
        raise Refusal(
            f"Season {season.number} runs until {moment(season.ends_at, 'f')}. "
            "To replace it, use `/season end` first."
        )
    number_between("matches", rules.most_matches, 1, MOST_COUNTED)
    number_between("minimum", rules.least_matches, 1, rules.most_matches)
    number_between("meetings", rules.most_meetings, 1, MOST_COUNTED)
    zone = settings_of(tx, guild_id).timezone
    starts_at = when.read_start(starts, tx.now, zone) if starts else tx.now
    if length != Length.custom:
        if ends:
            raise Refusal(f"A {length} season ends by the calendar. For `ends`, choose custom.")
        ends_at = bounds(length, starts_at, zone)[1]
    elif not ends:
        raise Refusal("A custom season needs `ends`: its last day, or a length like `2 weeks`.")
    elif (ends_at := when.read_end(ends, tx.now, zone, starts_at)) <= starts_at:
        raise Refusal(
            f"That would end at {moment(ends_at, 'f')}, and start at {moment(starts_at, 'f')}. "
            "Give a later end."
        )
    season = _open(tx, guild_id, channel_id, length, rules, role_id, starts_at, ends_at)
    moderator_log.record(tx, by, Deed.SEASON, "", f"started season {season.number}")
    return season


def to_end(tx: Tx, caller: Caller) -> Season:
    season = catch_up(tx, standing.check_moderator(caller))
    if season is None:
        raise Refusal("No season is running here.")
    return season


@lengthy
def end(tx: Tx, caller: Caller, season_id: int) -> None:
    """Closes it now, and no other follows. One that has not begun is simply dropped."""
    season = to_end(tx, caller)
    if season.id != season_id:
        raise Refusal("That season is over already.")
    moderator_log.record(
        tx, member_of(tx, caller), Deed.SEASON, "", f"ended season {season.number}"
    )
    if tx.now < season.starts_at:
        tx.run(delete(seasons).filter_by(id=season.id))
        outbox.post(tx, Topic.SEASON_OPENED, season.id, season.guild_id, season.channel_id)
    else:
        _close(tx, season, tx.now)


@lengthy
def roll_on(tx: Tx, guild_id: int) -> None:
    catch_up(tx, guild_id)


def catch_up(tx: Tx, guild_id: int) -> Season | None:
    """Locks the server's seasons, closes one that is due, and returns the one left open."""
    tx.run(update(guilds).filter_by(id=guild_id).values(name=guilds.c.name))
    season = latest(tx, guild_id)
    if season is None or season.closed_at is not None:
        return None
    if tx.now < season.ends_at:
        return season
    _close(tx, season, season.ends_at)
    if not season.rolls_on:
        return None
    # Weeks that passed while the bot was down are skipped.
    zone = settings_of(tx, guild_id).timezone
    starts_at, ends_at = bounds(season.length, tx.now, zone)
    if ends_at - season.ends_at < 2 * DAY:  # The zone moved west: this week was just played.
        starts_at, ends_at = season.ends_at, bounds(season.length, ends_at, zone)[1]
    terms = season.channel_id, season.length, season.rules, season.role_id
    return _open(tx, guild_id, *terms, max(starts_at, season.ends_at), ends_at)


def announce_result(tx: Tx, season: Season) -> None:
    """Announces a closed season. Done again, it corrects the announcement and moves the role."""
    for kind in (
        (Topic.SEASON_CLOSED, Topic.SEASON_ROLE) if season.role_id else (Topic.SEASON_CLOSED,)
    ):
        outbox.post(tx, kind, season.id, season.guild_id, season.channel_id)


def correct_last_result(tx: Tx, member: Member) -> None:
    """After a bar or its lifting: corrects the last result, and the role, if they were in it."""
    closed = select(seasons).filter_by(guild_id=member.guild_id)
    closed = closed.where(seasons.c.closed_at.is_not(None)).order_by(seasons.c.number.desc())
    ranked = select(standings.c.season_id).filter_by(member_id=member.id)
    ranked = ranked.where(standings.c.season_id == seasons.c.id, standings.c.merit.is_not(None))
    latest_id = closed.with_only_columns(seasons.c.id).limit(1).correlate(None).scalar_subquery()
    holds_role = select(champions).filter_by(member_id=member.id, role_id=seasons.c.role_id)
    matters = (seasons.c.id == latest_id) | holds_role.exists()
    if row := tx.run(closed.where(ranked.exists(), matters).limit(1)).first():
        announce_result(tx, Season.of(row))


def _close(tx: Tx, season: Season, ends_at: float) -> None:
    podium = Ladder(tx, season.id).stretch(0, 3)
    presence.confirm(tx, season.guild_id, [each.user for each in podium])
    absent = select(standings.c.season_id, standings.c.member_id).filter_by(season_id=season.id)
    absent = absent.where(standings.c.member_id.in_(standing.departed(season.guild_id)))
    tx.run(insert(season_absences).from_select(["season_id", "member_id"], absent))
    tx.run(update(seasons).filter_by(id=season.id).values(ends_at=ends_at, closed_at=tx.now))
    announce_result(tx, season)


def _open(
    tx: Tx,
    guild_id: int,
    channel_id: int,
    length: Length,
    rules: Rules,
    role_id: int | None,
    starts_at: float,
    ends_at: float,
) -> Season:
    last = latest(tx, guild_id)
    add = insert(seasons).values(
        guild_id=guild_id,
        number=last.number + 1 if last else 1,
        length=length,
        channel_id=channel_id,
        role_id=role_id,
        starts_at=starts_at,
        ends_at=ends_at,
        **rules._asdict(),
    )
    season = Season.of(tx.run(add.returning(seasons)).one())
    outbox.post(tx, Topic.SEASON_OPENED, season.id, guild_id, channel_id)
    return season
