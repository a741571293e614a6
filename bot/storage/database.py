"""Opens the database, and runs plain functions of a connection as transactions."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Delete, Table, bindparam, column, delete, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from bot.storage.claim import Claim

T = TypeVar("T")

ERASED = "erased"
"""The key in a connection's `info` that `leave_no_trace` sets."""


class Database(ABC):
    copied_beside: set[Path]
    """A migration or a restore leaves a copy under one of these names, with an ending."""

    @abstractmethod
    async def open(self) -> None:
        """Creates or migrates the database. Raises `BadInput` if it cannot be used."""

    @abstractmethod
    async def open_to_read(self) -> None:
        """Like `open`, but raises `BadInput` where that would create the database."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def write(self, work: Callable[[Connection], T], *, lengthy: bool = False) -> T:
        """Returns once the work is durable. An exception undoes all of it. It may be run again.

        `lengthy` work must let the event loop run between its statements.
        """

    @abstractmethod
    async def read(self, work: Callable[[Connection], T]) -> T:
        """The work sees one moment of the database, holds up no writer, and cannot write."""

    async def glance(self, work: Callable[[Connection], T]) -> T:
        """A read of a few indexed rows, which can take a shorter way."""
        return await self.read(work)

    def space_commits(self, seconds: float) -> None:
        """Has writes wait that long for others, where they can share a commit."""
        return

    @abstractmethod
    def claimed(self, claim: Claim) -> AbstractAsyncContextManager[None]:
        """Raises `BadInput` if another process serves any of the same shards."""

    # The rest is how the processes of one bot talk. Only PostgreSQL allows more than one.

    def announce(self, connection: Connection, notice: str) -> None:
        """Tells the processes that hold a claim, once this transaction has committed.

        Any login can hear or forge a notice, so it must be neither secret nor trusted.
        """
        return

    async def signal_shard(self, shard: int, signal: str) -> None:
        """Like `announce`, but at once, and only to the process that has claimed the shard."""
        raise NotImplementedError

    async def send_to_table(self, table_id: int | None, user: str, key: str, letter: str) -> bool:
        """Stores a letter, and signals its key to the shard of a table, or else of the user's.

        Returns False, and stores nothing, if that table is not another process's.
        """
        raise NotImplementedError

    async def collect(self, key: str) -> str | None:
        """Takes a stored letter. Unlike a signal, it needs the database's grants."""
        raise NotImplementedError


def upsert(connection: Connection, table: Table) -> Any:
    """An INSERT that has `on_conflict_...`, in the connection's dialect."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)


def delete_some(dialect: str, table: Table, where: ColumnElement[bool]) -> Delete:
    """A DELETE of no more rows than the bound parameter `most`."""
    address: ColumnElement[Any] = column("rowid" if dialect == "sqlite" else "ctid")
    some = select(address).select_from(table).where(where).limit(bindparam("most"))
    return delete(table).where(address.in_(some.correlate(None)))


def leave_no_trace(connection: Connection) -> None:
    """After this commit, empties SQLite's log, which still has the old form of each changed page.

    PostgreSQL has no such means: it reuses the space after its own vacuum.
    """
    connection.info[ERASED] = True


def is_outage(error: Exception) -> bool:
    """Whether the database itself is at fault, rather than what was asked of it."""
    return isinstance(error, DBAPIError | OSError | PoolTimeout) and not isinstance(
        error, DataError | IntegrityError
    )
