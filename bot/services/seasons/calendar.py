"""When seasons run: starting one, and closing it or rolling on to the next."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Row, Select, bindparam, delete, exists, insert, select, update

from bot.services.core import outbox, when
from bot.services.core.outbox import Topic
from bot.services.core.paging import PAGE_SIZE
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
from bot.storage.schema.rounds import open_rounds
from bot.storage.schema.seasons import champions, season_absences, seasons, standings, strikes
from engine import showdown
from engine.phrases import phrase
from engine.reading import number_between

_UNSCORED = exists().where(
    open_rounds.c.guild_id == seasons.c.guild_id,
    open_rounds.c.kind == "showdown",
    open_rounds.c.day <= seasons.c.last_day,
    open_rounds.c.due_at.is_not(None),
)
IS_DUE = seasons.c.closed_at.is_(None) & (seasons.c.ends_at <= bindparam("now")) & ~_UNSCORED
"""A league also waits for its last showdown to be scored."""
DUE = select(seasons.c.guild_id).where(IS_DUE, ~seasons.c.is_automatic)


class Format(StrEnum):
    ladder = "ladder"
    league = "league"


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
    first_day: int | None = None
    last_day: int | None = None
    is_automatic: bool = False

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "Season":
        return from_row(cls, row, rules=from_row(Rules, row))

    @property
    def rolls_on(self) -> bool:
        return self.length != Length.custom

    @property
    def is_league(self) -> bool:
        return self.first_day is not None

    @property
    def name(self) -> str:
        """As it stands in a sentence."""
        if self.is_automatic and self.first_day:
            return phrase("the {month:%B %Y} league", month=date.fromordinal(self.first_day))
        return phrase("season {number}", number=self.number)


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


def latest(tx: Tx, guild_id: int, *, is_automatic: bool = False) -> Season | None:
    """A server's newest season, or automatic league. Only the newest of each can be open."""
    query = select(seasons).filter_by(guild_id=guild_id, is_automatic=is_automatic)
    row = tx.run(query.order_by(seasons.c.number.desc()).limit(1)).first()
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
    is_league: bool = False,
) -> Season:
    guild_id, rules = standing.check_moderator(caller), rules or Rules()
    by = member_of(tx, caller)  # This may be the server's first use, which makes its row.
    if season := catch_up(tx, guild_id):
        raise Refusal(
            phrase(
                "Season {number} runs until {time}. To replace it, use `/season end` first.",
                number=season.number,
                time=moment(season.ends_at, "f"),
            )
        )
    if is_league and rules != Rules():
        raise Refusal(
            phrase("`matches`, `minimum` and `meetings` are for a ladder. A league needs none.")
        )
    number_between("matches", rules.most_matches, 1, MOST_COUNTED)
    number_between("minimum", rules.least_matches, 1, rules.most_matches)
    number_between("meetings", rules.most_meetings, 1, MOST_COUNTED)
    zone = settings_of(tx, guild_id).timezone
    starts_at = when.read_start(starts, tx.now, zone) if starts else tx.now
    if length != Length.custom:
        if ends:
            raise Refusal(
                phrase(
                    "A weekly or monthly season ends by the calendar. For `ends`, choose custom."
                )
            )
        ends_at = bounds(length, starts_at, zone)[1]
    elif not ends:
        raise Refusal(
            phrase("A custom season needs `ends`: its last day, or a length like `2 weeks`.")
        )
    elif (ends_at := when.read_end(ends, tx.now, zone, starts_at)) <= starts_at:
        raise Refusal(
            phrase(
                "That would end at {end}, and start at {start}. Give a later end.",
                end=moment(ends_at, "f"),
                start=moment(starts_at, "f"),
            )
        )
    if is_league and when.day_of(starts_at, zone) == when.day_of(ends_at, zone):
        raise Refusal(
            phrase("A league counts the showdowns that close in it, at midnight. End it later.")
        )
    terms = channel_id, length, None if is_league else rules, role_id
    season = begin(tx, guild_id, *terms, starts_at, ends_at)
    moderator_log.record(
        tx, by, Deed.SEASON, "", phrase("started season {number}", number=season.number)
    )
    return season


def to_end(tx: Tx, caller: Caller) -> Season:
    season = catch_up(tx, standing.check_moderator(caller))
    if season is None:
        raise Refusal(phrase("No season is running here."))
    return season


@lengthy
def end(tx: Tx, caller: Caller, season_id: int) -> None:
    """Closes it now, and no other follows. One that has not begun is simply dropped."""
    season = to_end(tx, caller)
    if season.id != season_id:
        raise Refusal(phrase("That season is over already."))
    moderator_log.record(
        tx,
        member_of(tx, caller),
        Deed.SEASON,
        "",
        phrase("ended season {number}", number=season.number),
    )
    if tx.now < season.starts_at:
        tx.run(delete(strikes).filter_by(season_id=season.id))
        tx.run(delete(seasons).filter_by(id=season.id))
        outbox.post(tx, Topic.SEASON_OPENED, season.id, season.guild_id, season.channel_id)
    elif tx.run(_is(season).where(_UNSCORED.where(open_rounds.c.due_at <= tx.now))).first():
        raise Refusal(phrase("A showdown of that league is being scored. Try again in a moment."))
    else:
        close(tx, season, tx.now)


@lengthy
def roll_on(tx: Tx, guild_id: int) -> None:
    catch_up(tx, guild_id)


def lock(tx: Tx, guild_id: int) -> None:
    """Whatever changes a server's seasons or standings takes this first."""
    tx.run(update(guilds).filter_by(id=guild_id).values(name=guilds.c.name))


def catch_up(tx: Tx, guild_id: int) -> Season | None:
    """Locks the server's seasons, closes one that is due, and returns the one left open."""
    lock(tx, guild_id)
    season = latest(tx, guild_id)
    if season is None or season.closed_at is not None:
        return None
    if tx.now < season.ends_at or not is_due(tx, season):
        return season
    close(tx, season, season.ends_at)
    if not season.rolls_on:
        return None
    # Weeks that passed while the bot was down are skipped.
    zone = settings_of(tx, guild_id).timezone
    starts_at, ends_at = bounds(season.length, tx.now, zone)
    if ends_at - season.ends_at < 2 * DAY:  # The zone moved west: this week was just played.
        starts_at, ends_at = season.ends_at, bounds(season.length, ends_at, zone)[1]
    rules = None if season.is_league else season.rules
    terms = season.channel_id, season.length, rules, season.role_id
    return begin(tx, guild_id, *terms, max(starts_at, season.ends_at), ends_at)


def is_due(tx: Tx, season: Season) -> bool:
    return tx.run(_is(season).where(IS_DUE), {"now": tx.now}).first() is not None


def _is(season: Season) -> Select[int]:
    return select(seasons.c.id).filter_by(id=season.id)


def announce_result(tx: Tx, season: Season) -> None:
    """Announces a closed season. Done again, it corrects the announcement and moves the role."""
    for kind in (
        (Topic.SEASON_CLOSED, Topic.SEASON_ROLE) if season.role_id else (Topic.SEASON_CLOSED,)
    ):
        outbox.post(tx, kind, season.id, season.guild_id, season.channel_id)


def correct_last_result(tx: Tx, member: Member) -> None:
    """After a bar or its lifting: corrects the last results, and the role, if they were in them."""
    for is_automatic in (False, True):
        _correct_last(tx, member, is_automatic)


def _correct_last(tx: Tx, member: Member, is_automatic: bool) -> None:
    closed = select(seasons).filter_by(guild_id=member.guild_id, is_automatic=is_automatic)
    closed = closed.where(seasons.c.closed_at.is_not(None)).order_by(seasons.c.number.desc())
    ranked = select(standings.c.season_id).filter_by(member_id=member.id)
    ranked = ranked.where(standings.c.season_id == seasons.c.id, standings.c.merit.is_not(None))
    latest_id = closed.with_only_columns(seasons.c.id).limit(1).correlate(None).scalar_subquery()
    holds_role = select(champions).filter_by(member_id=member.id, role_id=seasons.c.role_id)
    matters = (seasons.c.id == latest_id) | holds_role.exists()
    if row := tx.run(closed.where(ranked.exists(), matters).limit(1)).first():
        announce_result(tx, Season.of(row))


def close(tx: Tx, season: Season, ends_at: float) -> None:
    top = Ladder(tx, season.id).stretch(0, PAGE_SIZE)
    presence.confirm(tx, season.guild_id, [each.user for each in top if each.place in (1, 2, 3)])
    absent = select(standings.c.season_id, standings.c.member_id).filter_by(season_id=season.id)
    absent = absent.where(standings.c.member_id.in_(standing.departed(season.guild_id)))
    tx.run(insert(season_absences).from_select(["season_id", "member_id"], absent))
    yesterday = when.day_of(ends_at, settings_of(tx, season.guild_id).timezone) - 1
    last_day = season.last_day and min(season.last_day, yesterday)
    this = update(seasons).filter_by(id=season.id)
    tx.run(this.values(ends_at=ends_at, closed_at=tx.now, last_day=last_day))
    announce_result(tx, season)


def begin(
    tx: Tx,
    guild_id: int,
    channel_id: int,
    length: Length,
    rules: Rules | None,
    role_id: int | None,
    starts_at: float,
    ends_at: float,
    *,
    is_automatic: bool = False,
) -> Season:
    """Without `rules` it is a league, of the days whose showdowns close in that time."""
    last, first_day, last_day = latest(tx, guild_id, is_automatic=is_automatic), None, None
    if rules is None:
        zone = settings_of(tx, guild_id).timezone
        first_day, last_day = when.day_of(starts_at, zone), when.day_of(ends_at, zone) - 1
        rules = Rules(showdown.best_days(last_day - first_day + 1), 1, 0)
        ends_at = when.end_of(last_day, zone)
    add = insert(seasons).values(
        guild_id=guild_id,
        number=last.number + 1 if last else 1,
        length=length,
        channel_id=channel_id,
        role_id=role_id,
        starts_at=starts_at,
        ends_at=ends_at,
        first_day=first_day,
        last_day=last_day,
        is_automatic=is_automatic,
        **rules._asdict(),
    )
    season = Season.of(tx.run(add.returning(seasons)).one())
    if not is_automatic:
        outbox.post(tx, Topic.SEASON_OPENED, season.id, guild_id, channel_id)
    return season
