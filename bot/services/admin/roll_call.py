"""Stores what Discord says of a member: their names, and whether they are still in the server."""

from typing import Any

from sqlalchemy import bindparam, select, update

from bot.services.core.roster import Sighting
from bot.services.core.transaction import Tx
from bot.services.people import names
from bot.services.people.members import Caller, rename
from bot.services.play import seating, tables
from bot.services.privacy import withdrawal
from bot.storage.prepared import Prepared
from bot.storage.schema import members, people

_STORED = Prepared(
    select(members)
    .join(people)
    .where(people.c.user == bindparam("who"), members.c.guild_id == bindparam("guild"))
)


def needs_storing(tx: Tx, guild_id: int, user: str, seen: Sighting) -> bool:
    stored = tx.rows(_STORED, {"who": user, "guild": guild_id})
    return any(_differs(row, seen) or seen.timed_out_until > tx.now for row in stored)


def store(tx: Tx, guild_id: int, user: str, seen: Sighting) -> None:
    """Someone who has gone or is timed out loses their seat, and the sign-ups they would miss."""
    for row in tx.rows(_STORED, {"who": user, "guild": guild_id}):
        left_at = None if seen.is_member else row.left_at or tx.now
        if left_at != row.left_at:
            with withdrawal.reconsidering(tx, guild_id, row.id):
                tx.run(update(members).filter_by(id=row.id).values(left_at=left_at))
        if seen.is_member:
            rename(tx, row, seen.name, seen.username)
        if not seen.is_member or seen.timed_out_until > tx.now:
            withdrawal.from_events(tx, row.id, seen.timed_out_until)
            table_id = tables.table_of(tx, user)
            if table_id and tables.load(tx, table_id).guild_id == guild_id:
                seating.leave(tx, Caller(user, "", None, ""), table_id)


def _differs(stored: Any, seen: Sighting) -> bool:
    if not seen.is_member:
        return stored.left_at is None
    return stored.left_at is not None or not names.is_current(stored, seen.name, seen.username)
