"""Where a round is posted: a crowd's in its channel, a day's on a card or where it was played."""

from sqlalchemy import exists, func, select

from bot.services.core import outbox
from bot.services.core.outbox import NEWS_SECONDS, Topic
from bot.services.core.transaction import Tx
from bot.services.people import standing
from bot.services.people.servers import settings_of
from bot.services.rounds import open_rounds
from bot.services.rounds.open_rounds import OpenRound, Status
from bot.storage.schema.rounds import entries
from bot.storage.schema.rounds import open_rounds as rows


def show(tx: Tx, crowd: OpenRound) -> None:
    outbox.post(tx, Topic.CROWD_ROUND, crowd.id, crowd.guild_id, crowd.channel_id or 0)


def announce(tx: Tx, closed: OpenRound) -> None:
    if not closed.day:  # The reveal replaces the round's message, at the foot of the chat.
        outbox.retire(tx, Topic.CROWD_ROUND, closed.id)
        show(tx, closed)
    elif daily_channel := settings_of(tx, closed.guild_id).daily_channel:
        # The card waits for the day's other round, and is known by the id of the first.
        day = open_rounds.of_the_day(tx, closed, lock=True)
        is_played = any(open_rounds.entrants(tx, each) for each in day)
        if is_played and all(each.status == Status.CLOSED for each in day):
            outbox.post(tx, Topic.DAILY_CARD, day[0].id, closed.guild_id, daily_channel)
    elif channel_id := results_channel(tx, closed):
        outbox.post(tx, closed.occasion.topic, closed.id, closed.guild_id, channel_id)


def correct(tx: Tx, closed: OpenRound) -> None:
    if closed.closes_at > tx.now - NEWS_SECONDS:
        outbox.correct(tx, closed.occasion.topic, closed.id)
        if closed.day:
            outbox.correct(tx, Topic.DAILY_CARD, open_rounds.of_the_day(tx, closed)[0].id)


def reconsider(tx: Tx, guild_id: int, member_id: int) -> None:
    """After a change in whether a member may win: corrects the recent results that they topped."""
    rival = entries.alias()
    is_beaten = exists().where(
        rival.c.round_id == rows.c.id,
        rival.c.score > entries.c.score,
        rival.c.member_id.not_in(standing.cannot_win(guild_id)),
    )
    recent = select(rows).join(entries).where(entries.c.member_id == member_id)
    recent = recent.where(rows.c.status == Status.CLOSED, rows.c.closes_at > tx.now - NEWS_SECONDS)
    for row in tx.run(recent.where(entries.c.score.is_not(None), ~is_beaten)).all():
        correct(tx, open_rounds.of_row(row))


def results_channel(tx: Tx, daily: OpenRound) -> int | None:
    """The daily channel, or else where most entered, so that no one member can carry it off."""
    busiest = select(entries.c.channel_id).filter_by(round_id=daily.id)
    busiest = busiest.group_by(entries.c.channel_id)
    found = tx.run(busiest.order_by(func.count().desc(), entries.c.channel_id)).scalar()
    return found and (settings_of(tx, daily.guild_id).daily_channel or found)
