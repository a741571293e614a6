"""Counts a night that has ended, or been corrected, into history and its season."""

from sqlalchemy import select, update

from bot.services.competitions import champions, totals, turnover
from bot.services.core.transaction import Tx, lengthy
from bot.services.nights import nights, ratings, results
from bot.services.nights.nights import Night
from bot.services.people import standing
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.seasons import calendar
from bot.storage.schema.contests import contests, night_players, placings
from bot.storage.schema.contests import nights as night_rows

DUE = select(night_rows.c.id, night_rows.c.guild_id).where(night_rows.c.is_uncounted)


@lengthy
def count(tx: Tx, night_id: int) -> None:
    this = update(night_rows).filter_by(id=night_id)
    if not tx.run(this.filter_by(is_uncounted=True).values(is_uncounted=False)).rowcount:
        return
    night = nights.load(tx, night_id)
    calendar.lock(tx, night.guild_id)
    if night.ranked and night.season_id is None:
        night.season_id = _season_of(tx, night)
        tx.run(this.values(season_id=night.season_id))
        _apply_strikes(tx, night)
    results.store(tx, night)
    if night.season_id is None:
        return
    season = calendar.load(tx, night.season_id)
    if night.ranked:
        totals.add_up_nights(tx, season)
    if season.final_id == night.id and season.closed_at is not None:
        champions.announce(tx, season)


def _apply_strikes(tx: Tx, night: Night) -> None:
    """From now on its season says who is disqualified, so that an undoing there reaches it too."""
    struck = standing.struck_from_season(night.season_id or 0)
    theirs = update(night_players).filter_by(night_id=night.id)
    if tx.run(theirs.where(night_players.c.member_id.in_(struck)).values(is_struck=False)).rowcount:
        results.rescore(tx, night)
        its_rounds = select(contests.c.id).filter_by(night_id=night.id)
        played = placings.c.contest_id.in_(its_rounds) & placings.c.member_id.in_(struck)
        ratings.reconsider(tx, night.guild_id, played)
        outbox.correct(tx, Topic.PODIUM, night.id)


def _season_of(tx: Tx, night: Night) -> int | None:
    """The one in which it ended."""
    ended_at, season = night.ended_at or 0, calendar.running(tx, night.guild_id)
    if ended_at >= season.ends_at:
        season = turnover.current(tx, night.guild_id)
    return (
        turnover.stored(tx, season, night.channel_id).id if season.starts_at <= ended_at else None
    )
