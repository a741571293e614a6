"""A server's seasons. Each is a run of whole days, and no two share one."""

from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import Row, Select, bindparam, func, insert, select, update

from bot.services.core import when
from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx
from bot.services.people import standing
from bot.services.people.servers import settings_of
from bot.storage.prepared import Prepared
from bot.storage.schema import guilds
from bot.storage.schema.seasons import seasons
from engine import scoring
from engine.phrases import phrase

_IS_THE_SERVERS = seasons.c.guild_id == bindparam("guild")
_UNCLOSED = Prepared(
    select(seasons)
    .where(_IS_THE_SERVERS, seasons.c.closed_at.is_(None))
    .order_by(seasons.c.first_day)
)
_TAKEN_TO = Prepared(
    select(func.max(seasons.c.last_day)).where(
        _IS_THE_SERVERS, seasons.c.last_day < bindparam("day")
    )
)
_TAKEN_FROM = Prepared(
    select(func.min(seasons.c.first_day)).where(
        _IS_THE_SERVERS, seasons.c.first_day > bindparam("day")
    )
)
_LAST_NUMBER = Prepared(select(func.max(seasons.c.number)).where(_IS_THE_SERVERS))
_STRIKE = Prepared(
    standing.struck_from_season(bindparam("season")).filter_by(member_id=bindparam("member"))
)


class Length(StrEnum):
    weekly = "weekly"
    monthly = "monthly"
    custom = "custom"


@dataclass(frozen=True)
class Terms:
    """What a moderator has chosen. It recurs with the season."""

    channel_id: int = 0
    length: Length = Length.monthly
    is_automatic: bool = True
    host_id: int | None = None
    name: str | None = None
    prize: str | None = None
    role_id: int | None = None
    final_time: str | None = None
    final_zone: str | None = None
    finalists: int | None = None


@dataclass(frozen=True)
class Season:
    id: int
    """0 for one that nobody has scored in yet, and that is not stored."""
    guild_id: int
    number: int
    terms: Terms
    starts_at: float
    ends_at: float
    first_day: int
    last_day: int
    best_days: int
    closed_at: float | None = None
    final_id: int | None = None
    corrected_at: float | None = None
    ladder_rules: str | None = None
    """Set for a past ladder, whose standings never change."""

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "Season":
        return from_row(cls, row, terms=from_row(Terms, row))

    @property
    def label(self) -> str:
        """As it stands in a sentence. It holds no text of a user's."""
        # One that starts within a month would share its name with the one before.
        if self.terms.is_automatic and (first := date.fromordinal(self.first_day)).day == 1:
            return phrase("the {month:%B %Y} season", month=first)
        return phrase("season {number}", number=self.number)


def period(length: Length, day: int) -> tuple[int, int]:
    """The first and last days of the week from Monday, or the month, that has this day."""
    which = date.fromordinal(day)
    if length == Length.weekly:
        return day - which.weekday(), day - which.weekday() + 6
    first = which.replace(day=1)
    return first.toordinal(), (first + timedelta(31)).replace(day=1).toordinal() - 1


def today(tx: Tx, guild_id: int) -> int:
    return when.day_of(tx.now, settings_of(tx, guild_id).timezone)


def lock(tx: Tx, guild_id: int) -> None:
    """Whatever changes a server's seasons, standings or ratings takes this first."""
    tx.run(update(guilds).filter_by(id=guild_id).values(name=guilds.c.name))


def load(tx: Tx, season_id: int) -> Season:
    return Season.of(tx.run(select(seasons).filter_by(id=season_id)).one())


def find(tx: Tx, guild_id: int, **columns: int) -> Season | None:
    return next(iter(listed(tx, _of_server(guild_id).filter_by(**columns))), None)


def listed(tx: Tx, query: Select[Any]) -> list[Season]:
    return [Season.of(row) for row in tx.run(query)]


def _of_server(guild_id: int) -> Select[Any]:
    return select(seasons).filter_by(guild_id=guild_id)


def newest_first(guild_id: int) -> Select[Any]:
    return _of_server(guild_id).order_by(seasons.c.ends_at.desc(), seasons.c.id.desc())


def closed(guild_id: int) -> Select[Any]:
    return newest_first(guild_id).where(seasons.c.closed_at.is_not(None))


def unclosed(tx: Tx, guild_id: int) -> list[Season]:
    """The one that is running, if it is stored, and then any that is planned."""
    return [Season.of(row) for row in tx.rows(_UNCLOSED, {"guild": guild_id})]


def running(tx: Tx, guild_id: int) -> Season:
    """A server always has one: monthly, unless a moderator has said otherwise."""
    stored = next((each for each in unclosed(tx, guild_id) if each.starts_at <= tx.now), None)
    return stored or around(tx, guild_id, Terms(), today(tx, guild_id))


def planned(tx: Tx, guild_id: int) -> Season | None:
    return next((each for each in unclosed(tx, guild_id) if each.starts_at > tx.now), None)


def around(tx: Tx, guild_id: int, terms: Terms, day: int) -> Season:
    """A season for the week or month of that day, less the days that others have. Not stored."""
    first, last = period(terms.length, day)
    ((taken_to,),) = tx.rows(_TAKEN_TO, {"guild": guild_id, "day": day})
    ((taken_from,),) = tx.rows(_TAKEN_FROM, {"guild": guild_id, "day": day})
    first = max(first, taken_to + 1) if taken_to else first
    last = min(last, taken_from - 1) if taken_from else last
    return draft(tx, guild_id, terms, first, last)


def draft(tx: Tx, guild_id: int, terms: Terms, first_day: int, last_day: int) -> Season:
    zone = settings_of(tx, guild_id).timezone
    number = tx.rows(_LAST_NUMBER, {"guild": guild_id})[0][0] or 0
    times = when.end_of(first_day - 1, zone), when.end_of(last_day, zone)
    best_days = scoring.two_thirds(last_day - first_day + 1)
    return Season(0, guild_id, number + 1, terms, *times, first_day, last_day, best_days)


def save(tx: Tx, season: Season) -> Season:
    columns = asdict(season)
    columns |= columns.pop("terms")
    if season_id := columns.pop("id"):
        tx.run(update(seasons).filter_by(id=season_id).values(columns))
        return season
    added = tx.run(insert(seasons).values(columns).returning(seasons.c.id)).scalar_one()
    return replace(season, id=added)


def follow_zone(tx: Tx, guild_id: int) -> None:
    """After a change of time zone: each season still begins and ends with its own days."""
    zone = settings_of(tx, guild_id).timezone
    for season in unclosed(tx, guild_id):
        starts_at = when.end_of(season.first_day - 1, zone)
        if season.starts_at <= tx.now:
            starts_at = season.starts_at
        save(tx, replace(season, starts_at=starts_at, ends_at=when.end_of(season.last_day, zone)))


def is_struck(tx: Tx, season: Season, member_id: int) -> bool:
    return bool(tx.rows(_STRIKE, {"season": season.id, "member": member_id}))


def check_not_struck(tx: Tx, season: Season, member_id: int) -> None:
    if is_struck(tx, season, member_id):
        raise Refusal(
            phrase(
                "A moderator has disqualified you from {season}. Ask them about it.",
                season=season.label,
            )
        )
