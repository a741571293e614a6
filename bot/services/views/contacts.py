"""Ways to reach players who have only pressed Join or Check in: that press's token, or a new DM."""

from collections.abc import Mapping

from sqlalchemy import Double, bindparam, delete, select

from bot.services.core.rows import from_row
from bot.services.core.shards import Shards
from bot.services.core.transaction import Tx
from bot.services.people.members import Caller, Recipient
from bot.services.play import tables
from bot.services.posts.messages import UNCONFIRMED, Message
from bot.services.views.dms import DM_RETRY_SECONDS, takes_dms
from bot.storage.prepared import Prepared
from bot.storage.schema import contacts, members, people, sitters

EXPIRED = (
    select(contacts.c.member_id, members.c.guild_id)
    .join(members)
    .where(contacts.c.token_expires_at <= bindparam("now"))
)

_MEMBER = Prepared(
    select(members.c.id, people.c.wants_dms, people.c.dms_failed_at)
    .join(people)
    .where(people.c.user == bindparam("who"), members.c.guild_id == bindparam("guild"))
)
_KEEP = Prepared.put(contacts, "channel_id", "token", "token_expires_at", "in_room")
_AT_TABLE = Prepared(
    select(contacts)
    .join(sitters, sitters.c.member_id == contacts.c.member_id)
    .where(sitters.c.table_id == bindparam("table"), contacts.c.token_expires_at > bindparam("now"))
)
_UNOPENED = Prepared(
    select(members.c.guild_id, members.c.person_id, people.c.user, people.c.dm_channel_id)
    .select_from(members.join(people))
    .where(members.c.id.in_(select(contacts.c.member_id).where(~contacts.c.in_room)))
    .where(people.c.wants_dms, people.c.dm_channel_id.is_(None))
    .where(
        people.c.dms_failed_at.is_(None)
        | (people.c.dms_failed_at < bindparam("retry_by", type_=Double))
    )
)


def keep(tx: Tx, caller: Caller, press: Message, in_room: bool = False) -> None:
    """Stores the token of a press in a server. It must have been answered, to take follow-ups."""
    for member in tx.rows(_MEMBER, {"who": caller.user, "guild": caller.guild_id}):
        _store(tx, member.id, press, in_room)
        needs_it = in_room or not takes_dms(member.wants_dms, member.dms_failed_at, tx.now)
        if needs_it and (table_id := tables.table_of(tx, caller.user)):
            tables.touch(tx, table_id)


def carry_over(tx: Tx, privates: Mapping[int, Message]) -> None:
    """Keeps the tokens of a finished round's private messages, by member, for the next round."""
    for member_id, message in privates.items():
        _store(tx, member_id, message, in_room=True)


def _store(tx: Tx, member_id: int, message: Message, in_room: bool) -> None:
    token = {"token": message.token, "token_expires_at": message.token_expires_at}
    where = {"channel_id": message.channel_id, "in_room": in_room}
    tx.rows(_KEEP, {"member_id": member_id, **where, **token})


def at_table(tx: Tx, table: tables.Table) -> dict[int, Message]:
    """By member. Only a contest, whose players come from any channel, uses another channel's."""
    return {
        row.member_id: from_row(Message, row, message_id=UNCONFIRMED)
        for row in tx.rows(_AT_TABLE, {"table": table.id, "now": tx.now})
        if table.contest_id or (table.is_public and row.channel_id == table.channel_id)
    }


def forget(tx: Tx, member_id: int, contact: Message) -> None:
    tx.run(delete(contacts).filter_by(member_id=member_id, token=contact.token))


def forget_expired(tx: Tx, member_id: int) -> None:
    theirs = delete(contacts).filter_by(member_id=member_id)
    tx.run(theirs.where(contacts.c.token_expires_at <= tx.now))


def without_a_dm_channel(tx: Tx, shards: Shards) -> dict[int, Recipient]:
    """For each server, one player who will soon need a DM, and has never had one."""
    rows = tx.rows(_UNOPENED, {"retry_by": tx.now - DM_RETRY_SECONDS})
    return {row.guild_id: from_row(Recipient, row) for row in rows if shards.include(row.guild_id)}
