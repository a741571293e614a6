"""A server's data goes a set time after the bot is removed from it.

Whose rows are whose is worked out from the schema, so that a new table is never overlooked.
"""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Table, bindparam, delete, exists, func, select

from bot.services.core.shards import EVERY_SERVER, Shards
from bot.services.core.transaction import Tx, lengthy
from bot.services.core.when import DAY
from bot.services.people import ledger
from bot.services.people.members import TERMINAL_GUILD
from bot.storage.schema import guilds, members, metadata, people
from bot.storage.schema.contests import contests
from bot.storage.schema.servers import departures

DUE = select(departures.c.guild_id).where(departures.c.due_at <= bindparam("now"))


def removed(tx: Tx, guild_id: int, days: int) -> None:
    if guild_id != TERMINAL_GUILD and tx.run(select(guilds).filter_by(id=guild_id)).first():
        _schedule(tx, guild_id, tx.now, days * DAY)


def present(tx: Tx, guild_ids: Collection[int]) -> None:
    """Calls off the deletion of servers that have the bot."""
    for guild_id in _leaving(tx).intersection(guild_ids):
        tx.run(delete(departures).filter_by(guild_id=guild_id))


@lengthy
def reconcile(tx: Tx, guild_ids: Collection[int], days: int, shards: Shards = EVERY_SERVER) -> None:
    """Finds removals made while the bot was down. It only starts their clocks."""
    present(tx, guild_ids)
    for guild_id in set(tx.run(select(guilds.c.id)).scalars()) - {*guild_ids} - _leaving(tx):
        if shards.include(guild_id):  # Of any other, Discord tells us nothing.
            removed(tx, guild_id, days)


@lengthy
def delete_if_due(tx: Tx, guild_id: int) -> None:
    due = delete(departures).filter_by(guild_id=guild_id).where(departures.c.due_at <= tx.now)
    departure = tx.run(due.returning(departures)).first()
    if departure is None:
        return
    last_use = tx.run(select(func.max(members.c.seen_at)).filter_by(guild_id=guild_id)).scalar()
    if last_use and last_use > departure.removed_at:
        # It was only missing from a list: the bot has been used there since.
        _schedule(tx, guild_id, last_use, departure.due_at - departure.removed_at)
    else:
        _purge(tx, guild_id)


def _leaving(tx: Tx) -> set[int]:
    return set(tx.run(select(departures.c.guild_id)).scalars())


def _schedule(tx: Tx, guild_id: int, since: float, seconds: float) -> None:
    tx.put(departures, {"removed_at": since, "due_at": since + seconds}, guild_id=guild_id)


def _purge(tx: Tx, guild_id: int) -> None:
    other = members.alias()
    elsewhere = exists().where(
        other.c.person_id == members.c.person_id, other.c.guild_id != guild_id
    )
    only_here = select(members.c.person_id).filter_by(guild_id=guild_id).where(~elsewhere)
    persons = [{"person": each} for each in tx.run(only_here).scalars()]
    contest_ids = tx.run(select(contests.c.id).filter_by(guild_id=guild_id)).scalars()
    ledger.drop_books(tx, [ledger.guild_book(guild_id), *map(ledger.contest_book, contest_ids)])
    for table in reversed(metadata.sorted_tables):
        if (owned := of_guild(table, guild_id)) is not None:
            tx.run(delete(table).where(owned))
    for table in personal_tables() if persons else ():
        column = table.c["id" if table is people else "person_id"]
        tx.run(delete(table).where(column == bindparam("person")), persons)


def of_guild(table: Table, guild_id: int) -> ColumnElement[bool] | None:
    """Picks out a server's rows. None if the table's rows belong to no server."""
    if table is guilds:
        return guilds.c.id == guild_id
    if "guild_id" in table.c:
        return table.c.guild_id == guild_id
    for column in table.c:
        for link in () if column.nullable else column.foreign_keys:
            parent = link.column.table
            if parent is not table and (owned := of_guild(parent, guild_id)) is not None:
                return column.in_(select(link.column).where(owned))
    return None


def personal_tables() -> list[Table]:
    """Those about a person rather than a server, children first."""
    return [
        table
        for table in reversed(metadata.sorted_tables)
        if table is people or ("person_id" in table.c and of_guild(table, 0) is None)
    ]
