"""Where a round is posted: a crowd's in its channel, and a day's on its one card."""

from sqlalchemy import bindparam, exists, func, select, update

from bot.services.core.transaction import Tx
from bot.services.people import standing
from bot.services.people.servers import settings_of
from bot.services.posts import outbox
from bot.services.posts.outbox import NEWS_SECONDS
from bot.services.rounds import open_rounds
from bot.services.rounds.open_rounds import OpenRound
from bot.storage.prepared import Prepared
from bot.storage.schema.rounds import entries
from bot.storage.schema.rounds import open_rounds as rows

_HASTEN = Prepared(
    update(rows)
    .where(rows.c.id == bindparam("round"), rows.c.due_at > bindparam("soon"))
    .values(due_at=bindparam("soon"))
)


def announce(tx: Tx, found: OpenRound) -> None:
    """Posts a round at the foot of the chat, in place of any earlier message of its own."""
    if channel_id := found.channel_id or results_channel(tx, found):
        outbox.post_afresh(tx, found.topic, found.id, found.guild_id, channel_id)
    else:  # All who entered have been taken out.
        correct(tx, found)


def refresh_within(tx: Tx, locked: OpenRound, seconds: float) -> None:
    """Entries that come in that time share one edit."""
    tx.rows(_HASTEN, {"round": locked.id, "soon": tx.now + seconds})


def correct(tx: Tx, found: OpenRound) -> None:
    if found.closes_at > tx.now - NEWS_SECONDS:
        outbox.correct(tx, found.topic, found.id)


def reconsider(tx: Tx, guild_id: int, member_id: int) -> None:
    """After a change in whether a member may win: corrects the recent posts that name them."""
    rival = entries.alias()
    is_beaten = exists().where(
        rival.c.round_id == rows.c.id,
        rival.c.score > entries.c.score,
        rival.c.member_id.not_in(standing.cannot_win(guild_id)),
    )
    news = select(rows.c.id).filter_by(guild_id=guild_id)
    news = news.where(rows.c.closes_at > tx.now - NEWS_SECONDS).correlate(None)
    recent = select(rows).join(entries)
    recent = recent.where(entries.c.member_id == member_id, entries.c.round_id.in_(news))
    has_topped = entries.c.score.is_not(None) & ~is_beaten
    is_listed = entries.c.score.is_(None) & rows.c.day.is_not(None)
    for row in tx.run(recent.where(has_topped | is_listed)).all():
        correct(tx, open_rounds.of_row(row))


def results_channel(tx: Tx, daily: OpenRound) -> int | None:
    """The daily channel, or else where most entered, so that no one member can carry it off."""
    busiest = select(entries.c.channel_id).filter_by(round_id=daily.id)
    busiest = busiest.group_by(entries.c.channel_id)
    found = tx.run(busiest.order_by(func.count().desc(), entries.c.channel_id)).scalar()
    return found and (settings_of(tx, daily.guild_id).daily_channel or found)
