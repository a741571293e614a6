"""Closes a season once all of it is scored, and begins the next."""

from dataclasses import replace

from sqlalchemy import bindparam, exists, insert, select, union_all

from bot.services.competitions import champions, finals
from bot.services.core.transaction import Tx, lengthy_if
from bot.services.people import presence, standing
from bot.services.people.servers import is_large
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Length, Season, Terms
from bot.services.seasons.standings import Ranking
from bot.storage.schema.contests import nights
from bot.storage.schema.rounds import open_rounds
from bot.storage.schema.seasons import season_absences, seasons, standings

_UNSCORED_DAY = exists().where(
    open_rounds.c.guild_id == seasons.c.guild_id,
    open_rounds.c.day <= seasons.c.last_day,
    open_rounds.c.due_at.is_not(None),
)
_UNCOUNTED_NIGHT = exists().where(nights.c.guild_id == seasons.c.guild_id, nights.c.is_uncounted)
_HAS_ENDED = seasons.c.closed_at.is_(None) & (seasons.c.ends_at <= bindparam("now"))
DUE = select(seasons.c.guild_id).where(_HAS_ENDED, ~_UNSCORED_DAY, ~_UNCOUNTED_NIGHT)


@lengthy_if(is_large)
def catch_up(tx: Tx, guild_id: int) -> None:
    """Locks the server's seasons, and closes those that are due."""
    calendar.lock(tx, guild_id)
    while (unclosed := calendar.unclosed(tx, guild_id)) and unclosed[0].ends_at <= tx.now:
        if not tx.run(DUE.where(seasons.c.id == unclosed[0].id), {"now": tx.now}).first():
            return
        _roll_on(tx, unclosed[0], calendar.today(tx, guild_id))


def is_being_scored(tx: Tx, season: Season) -> bool:
    waits = _UNSCORED_DAY.where(open_rounds.c.closes_at <= tx.now) | _UNCOUNTED_NIGHT
    return tx.run(select(seasons.c.id).filter_by(id=season.id).where(waits)).first() is not None


def current(tx: Tx, guild_id: int) -> Season:
    """The running season, stored."""
    catch_up(tx, guild_id)
    return stored(tx, calendar.running(tx, guild_id))


def stored(tx: Tx, season: Season, channel_id: int | None = None) -> Season:
    """One that nobody set up is announced wherever its latest result was."""
    if channel_id and season.terms.is_automatic and season.terms.channel_id != channel_id:
        return calendar.save(
            tx, replace(season, terms=replace(season.terms, channel_id=channel_id))
        )
    return season if season.id else calendar.save(tx, season)


def of_day(tx: Tx, guild_id: int, day: int) -> Season:
    """The season that a day counts toward. Days are scored in order, so earlier ones are done."""
    calendar.lock(tx, guild_id)
    while (unclosed := calendar.unclosed(tx, guild_id)) and unclosed[0].last_day < day:
        _roll_on(tx, unclosed[0], day)
    if unclosed and unclosed[0].first_day <= day:
        return unclosed[0]
    return calendar.around(tx, guild_id, Terms(), day)


def _roll_on(tx: Tx, season: Season, day: int) -> None:
    """Weeks that passed while the bot was down are skipped."""
    close(tx, season, season.ends_at)
    terms, day = season.terms, max(day, season.last_day + 1)
    is_replaced = any(each.first_day <= day for each in calendar.unclosed(tx, season.guild_id))
    if not (terms.is_automatic or terms.length == Length.custom or is_replaced):
        begin(tx, calendar.around(tx, season.guild_id, terms, day))


def begin(tx: Tx, season: Season) -> Season:
    """Stores a moderator's season, and announces it or its new terms."""
    season = calendar.save(tx, season)
    outbox.retire(tx, Topic.SEASON_OPENED, season.id)
    outbox.post(tx, Topic.SEASON_OPENED, season.id, season.guild_id, season.terms.channel_id)
    return season


def close(tx: Tx, season: Season, ends_at: float) -> None:
    top = Ranking(tx, season).stretch(0, max(3, season.terms.finalists or 0))
    presence.confirm(tx, season.guild_id, [each.user for each in top])
    absent = select(standings.c.season_id, standings.c.member_id).filter_by(season_id=season.id)
    absent = absent.where(standings.c.member_id.in_(union_all(*standing.gone(season.guild_id))))
    tx.run(insert(season_absences).from_select(["season_id", "member_id"], absent))
    last_day = season.last_day
    if ends_at < season.ends_at:
        last_day = min(last_day, calendar.today(tx, season.guild_id) - 1)
    season = replace(season, ends_at=ends_at, last_day=last_day)
    season = calendar.save(tx, replace(season, final_id=finals.plan(tx, season), closed_at=tx.now))
    if top or not season.terms.is_automatic:
        champions.announce(tx, season)
    if season.final_id:
        finals.open_sign_up(tx, season.final_id)
