"""Brings everything that rests on a night up to date, after a dispute has changed it."""

from sqlalchemy import select

from bot.services.competitions import totals
from bot.services.core.transaction import Tx
from bot.services.nights import nights, results
from bot.services.nights.nights import Night
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.storage.schema.contests import night_players


def recount(tx: Tx, night_id: int, *, repost: bool = True) -> Night:
    """Scores it again. Without `repost`, a finished night's posts change only for a new winner."""
    night = nights.load(tx, night_id)
    winners = select(night_players.c.member_id).filter_by(night_id=night_id, place=1)
    before = set(tx.run(winners).scalars())
    results.rescore(tx, night)
    if night.is_over:
        results.store(tx, night)
    if repost or set(tx.run(winners).scalars()) != before:
        mark(tx, night_id)
    return night


def mark(tx: Tx, night_id: int) -> None:
    """Has a night's posts sent again, saying that they were corrected."""
    with nights.locked(tx, night_id) as night:
        night.corrected_at = tx.now
    outbox.correct(tx, Topic.PODIUM, night_id)


def season_of(tx: Tx, night: Night) -> Season | None:
    """The season that a night counts for or decides, with its standings added up again."""
    if night.season_id is None:
        return None
    season = calendar.load(tx, night.season_id)
    if night.ranked:
        totals.add_up_nights(tx, season)
    return season
