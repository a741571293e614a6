"""Leagues: seasons that add up showdowns. A day is in a moderator's league, or else its month's."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from sqlalchemy import Select, func, select, update

from bot.services.core import when
from bot.services.core.transaction import Tx, lengthy
from bot.services.people.servers import settings_of
from bot.services.seasons import calendar, scoring, standings
from bot.services.seasons.calendar import Length, Season
from bot.storage.schema.rounds import entries, open_rounds
from bot.storage.schema.seasons import seasons

DUE = select(seasons.c.guild_id).where(calendar.IS_DUE, seasons.c.is_automatic)


def of_server(guild_id: int) -> Select[Any]:
    """The latest first."""
    query = select(seasons).filter_by(guild_id=guild_id).where(seasons.c.first_day.is_not(None))
    return query.order_by(seasons.c.first_day.desc(), seasons.c.is_automatic, seasons.c.id.desc())


def first(tx: Tx, query: Select[Any]) -> Season | None:
    row = tx.run(query.limit(1)).first()
    return Season.of(row) if row else None


def covering(tx: Tx, guild_id: int, day: int) -> Season | None:
    """The open league that has this day. A month's own begins with its first counted showdown."""
    has_day = (seasons.c.first_day <= day) & (seasons.c.last_day >= day)
    return first(tx, of_server(guild_id).where(has_day, seasons.c.closed_at.is_(None)))


def counting(tx: Tx, guild_id: int, day: int, channel_id: int) -> Season:
    """The league that a day counts toward, made if need be. `channel_id` has the day's result."""
    calendar.catch_up(tx, guild_id)
    league, zone = covering(tx, guild_id, day), settings_of(tx, guild_id).timezone
    monthly = calendar.latest(tx, guild_id, is_automatic=True)
    if monthly and monthly.closed_at is None:
        if monthly != league:
            calendar.close(tx, monthly, min(monthly.ends_at, when.end_of(day - 1, zone)))
        else:
            tx.run(update(seasons).filter_by(id=monthly.id).values(channel_id=channel_id))
    if league:
        return league
    starts_at, ends_at = calendar.bounds(Length.monthly, when.end_of(day - 1, zone), zone)
    taken = select(func.max(seasons.c.last_day)).filter_by(guild_id=guild_id)
    if taken_to := tx.run(taken.where(seasons.c.first_day < day)).scalar():
        starts_at = max(starts_at, when.end_of(min(taken_to, day - 1), zone))
    terms = channel_id, Length.monthly, None, None
    return calendar.begin(tx, guild_id, *terms, starts_at, ends_at, is_automatic=True)


@lengthy
def close_the_month(tx: Tx, guild_id: int) -> None:
    calendar.lock(tx, guild_id)
    monthly = calendar.latest(tx, guild_id, is_automatic=True)
    if monthly and calendar.is_due(tx, monthly):
        calendar.close(tx, monthly, monthly.ends_at)


def follow_zone(tx: Tx, guild_id: int) -> None:
    """After a change of time zone: each open league still ends with its last day."""
    zone = settings_of(tx, guild_id).timezone
    for row in tx.run(of_server(guild_id).where(seasons.c.closed_at.is_(None))).all():
        this = update(seasons).filter_by(id=row.id)
        tx.run(this.values(ends_at=when.end_of(row.last_day, zone)))


def add_up(tx: Tx, league: Season, member_ids: Collection[int]) -> None:
    """Works out these members' standings afresh, from their days' scores."""
    its_rounds = select(open_rounds.c.id).filter_by(season_id=league.id)
    scored = select(entries.c.member_id, entries.c.score).where(entries.c.score.is_not(None))
    theirs = scored.where(entries.c.round_id.in_(its_rounds), entries.c.member_id.in_(member_ids))
    days = defaultdict(list)
    for member_id, score in tx.run(theirs).all():
        days[member_id].append(score)
    best = league.rules.most_matches
    scores = {member_id: scoring.league_score(best, each) for member_id, each in days.items()}
    standings.replace(tx, league.id, member_ids, scores)


def recount_around(tx: Tx, league: Season, member_id: int) -> None:
    """After a disqualification or its undoing: has their days scored again."""
    its_rounds = select(open_rounds.c.id).filter_by(season_id=league.id)
    theirs = update(entries).filter_by(member_id=member_id).values(score=None)
    unscored = theirs.where(entries.c.round_id.in_(its_rounds)).returning(entries.c.round_id)
    round_ids = tx.run(unscored).scalars().all()
    again = update(open_rounds).where(open_rounds.c.id.in_(round_ids))
    tx.run(again.values(scored_to=0, due_at=tx.now))
    add_up(tx, league, [member_id])
