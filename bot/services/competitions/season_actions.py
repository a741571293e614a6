"""What a moderator can do about the season: set it up, or end it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import delete

from bot.services.competitions import finals, turnover
from bot.services.core import when
from bot.services.core.transaction import Refusal, Tx, lengthy, moment
from bot.services.people import moderator_log
from bot.services.people.members import Caller, Member
from bot.services.people.moderator_log import Deed
from bot.services.people.servers import settings_of
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Length, Season, Terms
from bot.services.seasons.standings import Ranking
from bot.storage.schema.seasons import seasons, strikes
from engine.phrases import phrase
from engine.reading import BadInput, number_between, slug

LONGEST_NAME, LONGEST_PRIZE = 40, 200


@dataclass(frozen=True)
class Wishes:
    """As typed. None leaves a thing as it is. Empty text, `none` or a role of 0 removes it."""

    name: str | None = None
    prize: str | None = None
    role_id: int | None = None
    final: str | None = None
    finalists: int | str | None = None
    length: Length | None = None
    starts: str | None = None
    ends: str | None = None


def to_set_up(tx: Tx, guild_id: int) -> Season:
    """The season that a moderator has set up, or else the one that runs by itself."""
    running = calendar.running(tx, guild_id)
    return (calendar.planned(tx, guild_id) or running) if running.terms.is_automatic else running


@lengthy
def start(tx: Tx, caller: Caller, channel_id: int, wishes: Wishes, season_id: int = 0) -> Season:
    """Changes a season's terms, and keeps its points. Other dates make a new one."""
    by = moderator_log.moderator(tx, caller)
    turnover.catch_up(tx, by.guild_id)
    old = _unclosed(tx, by, season_id) if season_id else to_set_up(tx, by.guild_id)
    terms = _terms(tx, by, channel_id, old.terms, wishes)
    if wishes.starts or wishes.ends or terms.length != old.terms.length:
        season = _with_new_dates(tx, by.guild_id, terms, wishes)
    else:
        season = replace(old, terms=terms)
    if season.final_id and wishes.final is not None:
        raise Refusal(
            phrase(
                "This season's final is planned already, as game night {number}. To move or "
                "cancel it, press **Host** on its scoreboard.",
                number=season.final_id,
            )
        )
    season = turnover.begin(tx, season)
    deed = phrase("started season {number}", number=season.number)
    moderator_log.record(tx, by, Deed.SEASON, "", deed)
    return season


def _terms(tx: Tx, by: Member, channel_id: int, old: Terms, wishes: Wishes) -> Terms:
    changes: dict[str, Any] = {"channel_id": channel_id, "host_id": by.id, "is_automatic": False}
    changes["length"] = wishes.length or (Length.custom if wishes.ends else old.length)
    for option, longest in (("name", LONGEST_NAME), ("prize", LONGEST_PRIZE)):
        if (text := getattr(wishes, option)) is not None:
            changes[option] = _read_text(option, text, longest)
    if wishes.role_id is not None:
        changes["role_id"] = wishes.role_id or None
    if wishes.final is not None:
        changes["final_time"], changes["final_zone"] = _read_final(tx, by.guild_id, wishes.final)
    terms = replace(old, **changes)
    if terms.final_time is None:
        if wishes.finalists and wishes.final is None:
            raise Refusal(phrase("`finalists` is for a final. Give `final` too, like `sat 8pm`."))
        return replace(terms, finalists=None)
    usual = old.finalists or finals.USUAL_FINALISTS
    finalists = usual if wishes.finalists is None else wishes.finalists
    return replace(
        terms, finalists=number_between("finalists", finalists, 2, finals.MOST_FINALISTS)
    )


def _read_text(option: str, text: str, longest: int) -> str | None:
    text = " ".join(text.split())
    if len(text) > longest:
        raise Refusal(
            phrase(
                "`{option}` can be at most {longest} characters.", option=option, longest=longest
            )
        )
    return text if text and slug(text) != "none" else None


def _read_final(tx: Tx, guild_id: int, text: str) -> tuple[str | None, str | None]:
    """A weekday and time is whatever reads as the same one, whenever it is asked."""
    if not text.strip() or slug(text) == "none":
        return None, None
    home = settings_of(tx, guild_id).timezone
    zone = when.zone_named(text, tx.now, home)
    first = when.read_moment(text, tx.now, home)
    try:
        second = when.read_moment(text, first + 60, home)
    except BadInput:  # A date, which has passed by then.
        second = first
    this, following = (
        datetime.fromtimestamp(at, zone).replace(tzinfo=None) for at in (first, second)
    )
    if following - this != timedelta(weeks=1):
        raise Refusal(
            phrase(
                "Give the final a weekday and a time, like `sat 8pm`. It is played on the first "
                "such day after the season ends."
            )
        )
    return this.isoformat(), zone.key


def _with_new_dates(tx: Tx, guild_id: int, terms: Terms, wishes: Wishes) -> Season:
    """Makes room for it. It replaces any that was planned, and cuts short only an automatic one."""
    running = calendar.running(tx, guild_id)
    soonest = tx.now if running.terms.is_automatic else running.ends_at
    first_day, last_day = _days(tx, guild_id, terms.length, wishes, soonest)
    if first_day <= running.last_day and not running.terms.is_automatic:
        raise Refusal(
            phrase(
                "Season {number} runs until {time}. Start the next after that, or use "
                "`/season end` first.",
                number=running.number,
                time=moment(running.ends_at, "f"),
            )
        )
    if planned := calendar.planned(tx, guild_id):
        _drop(tx, planned)
    is_today = first_day <= calendar.today(tx, guild_id)
    if is_today and running.id and not _has_results(tx, running):
        new = calendar.draft(tx, guild_id, terms, first_day, last_day)
        return replace(new, id=running.id, number=running.number)
    if is_today and running.id:
        _close_now(tx, running)
    elif running.id and first_day <= running.last_day:
        ends_at = when.end_of(first_day - 1, settings_of(tx, guild_id).timezone)
        calendar.save(tx, replace(running, last_day=first_day - 1, ends_at=ends_at))
    return calendar.draft(tx, guild_id, terms, first_day, last_day)


def _days(tx: Tx, guild_id: int, length: Length, wishes: Wishes, soonest: float) -> tuple[int, int]:
    zone, starts_at = settings_of(tx, guild_id).timezone, soonest
    if wishes.starts:
        is_now = slug(wishes.starts) == "now"
        starts_at = tx.now if is_now else when.read_start(wishes.starts, tx.now, zone)
    first_day = when.day_of(starts_at, zone)
    if length != Length.custom:
        if wishes.ends:
            raise Refusal(
                phrase(
                    "A weekly or monthly season ends by the calendar. For `ends`, choose custom."
                )
            )
        return first_day, calendar.period(length, first_day)[1]
    if not wishes.ends:
        raise Refusal(
            phrase("A custom season needs `ends`: its last day, or a length like `2 weeks`.")
        )
    ends_at = when.read_end(wishes.ends, tx.now, zone, starts_at)
    if when.day_of(ends_at, zone) <= first_day:
        raise Refusal(
            phrase(
                "That would end at {end}, and start at {start}. A season takes at least one whole "
                "day, so give a later end.",
                end=moment(ends_at, "f"),
                start=moment(starts_at, "f"),
            )
        )
    return first_day, when.day_of(ends_at, zone) - 1


def _has_results(tx: Tx, season: Season) -> bool:
    return Ranking(tx, season).ranked > 0 or turnover.is_being_scored(tx, season)


@lengthy
def to_end(tx: Tx, caller: Caller) -> list[Season]:
    """The running season, and any that is planned."""
    guild_id = moderator_log.moderator(tx, caller).guild_id
    turnover.current(tx, guild_id)
    return calendar.unclosed(tx, guild_id)


@lengthy
def end(tx: Tx, caller: Caller, season_id: int) -> None:
    """Closes it now, and it does not recur. One that has not begun is dropped."""
    by = moderator_log.moderator(tx, caller)
    turnover.catch_up(tx, by.guild_id)
    season = _unclosed(tx, by, season_id)
    deed = phrase("ended season {number}", number=season.number)
    moderator_log.record(tx, by, Deed.SEASON, "", deed)
    (_drop if tx.now < season.starts_at else _close_now)(tx, season)


def _unclosed(tx: Tx, by: Member, season_id: int) -> Season:
    season = calendar.find(tx, by.guild_id, id=season_id)
    if season is None or season.closed_at is not None:
        raise Refusal(phrase("That season is over already."))
    return season


def _close_now(tx: Tx, season: Season) -> None:
    if turnover.is_being_scored(tx, season):
        raise Refusal(phrase("A result of that season is being scored. Try again in a moment."))
    turnover.close(tx, season, tx.now)


def _drop(tx: Tx, planned: Season) -> None:
    tx.run(delete(strikes).filter_by(season_id=planned.id))
    tx.run(delete(seasons).filter_by(id=planned.id))
    outbox.correct(tx, Topic.SEASON_OPENED, planned.id)
