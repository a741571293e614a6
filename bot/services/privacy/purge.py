"""Deletes a server's data in small steps, so that play elsewhere goes on between them.

Whose rows are whose is worked out from the schema, so that a new table is never overlooked. A step
deletes the first rows that it finds, children before parents, so all it needs is the server's mark.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Column, ColumnElement, Delete, Select, bindparam, delete, select, update

from bot.services.core.transaction import Tx, lengthy
from bot.services.people import ledger
from bot.services.play.tables import Ending, Phase, Status
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.privacy import strays
from bot.storage.database import delete_some, leave_no_trace
from bot.storage.schema import bulletins, guilds, members, sitters, tables
from bot.storage.schema.contests import contests
from bot.storage.schema.links import links_to
from bot.storage.schema.servers import departures

ROWS_A_STEP = 1_000
PARENTS_AT_ONCE = 100

DUE = select(guilds.c.id.label("guild_id")).where(guilds.c.deleting)


def begin(tx: Tx, guild_id: int) -> None:
    """Marks a server. Until the last step, nobody can use it, and the audit passes over it.

    Its tables close with no refund and no redraw, since neither could read a half-deleted hand.
    """
    tx.run(update(guilds).filter_by(id=guild_id).values(deleting=True))
    still_open = update(tables).filter_by(guild_id=guild_id).where(tables.c.phase != Phase.CLOSED)
    closing = still_open.values(
        phase=Phase.CLOSED, ending=Ending.EXPIRED, due_at=None, nudge_at=None
    )
    closed = tx.run(closing.returning(tables.c.id)).scalars().all()
    tx.run(update(sitters).where(sitters.c.table_id.in_(closed)).values(status=Status.LEFT))


@lengthy
def step(tx: Tx, guild_id: int) -> bool:
    """Deletes some more of a marked server. Returns whether there is more to do."""
    if not tx.run(DUE.where(guilds.c.id == guild_id).with_for_update(key_share=True)).first():
        return False
    work, links = _Step(tx), [each for each in links_to(guilds) if each.table is not departures]
    if not (work.clear(links, [guild_id]) and work.clear_books([ledger.guild_book(guild_id)])):
        return True
    if tx.run(delete(departures).filter_by(guild_id=guild_id)).rowcount:
        outbox.detach(tx, Topic.WELCOME, guild_id)
        tx.run(delete(guilds).filter_by(id=guild_id))
    else:  # It has invited the bot back meanwhile, and starts afresh.
        tx.run(update(guilds).filter_by(id=guild_id).values(deleting=False))
    leave_no_trace(tx.connection)
    return False


class _Step:
    """One step's allowance of rows. Each method returns False if that ran out first."""

    def __init__(self, tx: Tx) -> None:
        self._tx, self._rows_left = tx, ROWS_A_STEP

    def clear(self, columns: Sequence[Column[Any]], values: Sequence[Any]) -> bool:
        """Deletes the rows that have one of the values in any of the columns."""
        return all(
            (self._clear_parents if links_to(column.table) else self._clear_leaves)(column, values)
            for column in columns
        )

    def clear_books(self, books: Sequence[str]) -> bool:
        return self.clear(ledger.BOOK_COLUMNS, books)

    def _clear_leaves(self, column: Column[Any], values: Sequence[Any]) -> bool:
        some = _leaves(column, self._tx.connection.dialect.name)
        self._rows_left -= self._tx.run(some, {"values": values, "most": self._rows_left}).rowcount
        return self._rows_left > 0

    def _clear_parents(self, column: Column[Any], values: Sequence[Any]) -> bool:
        tx, table = self._tx, column.table
        while ids := tx.run(_parents(column), {"values": values}).scalars().all():
            if not self.clear(links_to(table), ids):
                return False
            if table is contests and not self.clear_books([*map(ledger.contest_book, ids)]):
                return False
            these = delete(table).where(table.c.id.in_(ids))
            if table is members:
                strays.forget(tx, tx.run(these.returning(members.c.person_id)).scalars().all())
            else:
                tx.run(these)
            # Each parent has cost a look into every table that could refer to it.
            self._rows_left -= len(ids) * len(links_to(table))
            if self._rows_left <= 0:
                return False
        return True


def _among(column: Column[Any]) -> ColumnElement[bool]:
    wanted = column.in_(bindparam("values", expanding=True))
    if column.table is bulletins:  # A server that is back keeps its new welcome.
        return wanted & (bulletins.c.kind != Topic.WELCOME)
    return wanted


@cache
def _parents(column: Column[Any]) -> Select[Any]:
    return select(column.table.c.id).where(_among(column)).limit(PARENTS_AT_ONCE)


@cache
def _leaves(column: Column[Any], dialect: str) -> Delete:
    return delete_some(dialect, column.table, _among(column))
