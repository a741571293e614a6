"""Tells those who asked that somebody is waiting in the queue, without pestering them."""

from sqlalchemy import delete, select, update

from bot.services.core import outbox
from bot.services.core.outbox import Topic
from bot.services.core.transaction import Tx
from bot.services.core.when import DAY
from bot.services.people.members import Caller, Member, member_of
from bot.storage.schema import guilds
from bot.storage.schema.contests import queue, queue_calls

DAYS = 7
QUIET_SECONDS = 3 * 3_600
MOST_AT_ONCE = 5


def ask(tx: Tx, member: Member, channel_id: int) -> None:
    asked = {"channel_id": channel_id, "expires_at": tx.now + DAYS * DAY}
    tx.put(queue_calls, asked, member_id=member.id, guild_id=member.guild_id, called_at=0)


def stop(tx: Tx, caller: Caller, guild_id: int) -> None:
    tx.run(delete(queue_calls).filter_by(member_id=member_of(tx, caller, guild_id).id))


def call_some(tx: Tx, guild_id: int) -> None:
    """Those who were called longest ago go first."""
    each = queue_calls.c
    tx.run(delete(queue_calls).filter_by(guild_id=guild_id).where(each.expires_at <= tx.now))
    free = (
        select(queue_calls).filter_by(guild_id=guild_id).order_by(each.called_at, each.expires_at)
    )
    free = free.where(each.called_at <= tx.now - QUIET_SECONDS)
    free = free.where(each.member_id.not_in(select(queue.c.member_id).filter_by(guild_id=guild_id)))
    for row in tx.run(free.limit(MOST_AT_ONCE)).all():
        tx.run(update(queue_calls).filter_by(member_id=row.member_id).values(called_at=tx.now))
        outbox.post(tx, Topic.QUEUE_CALL, guild_id, guild_id, row.channel_id, row.member_id)


def server_name(tx: Tx, guild_id: int) -> str:
    return str(tx.run(select(guilds.c.name).filter_by(id=guild_id)).scalar_one())
