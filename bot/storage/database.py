"""Opens the database, and runs plain functions of a connection as transactions."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Table, create_engine, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import create_async_engine

from bot.storage.migrate import upgrade
from bot.storage.writer import Writer
from engine.reading import BadInput

T = TypeVar("T")

BUSY_SECONDS = 10


def upsert(connection: Connection, table: Table) -> Any:
    """An INSERT that has `on_conflict_...`, in the connection's dialect."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)


def read_url(text: str) -> URL:
    scheme, separator, path = text.partition(":///")
    if not separator or scheme.lower().split("+")[0] != "sqlite" or path in ("", ":memory:"):
        raise BadInput("`database.url` must name a file, like sqlite:///nashville.db.")
    return URL.create("sqlite+aiosqlite", database=str(Path(path).expanduser()))


class Database:
    def __init__(self, url: str) -> None:
        self.url = read_url(url)
        self.path = Path(self.url.database or "")
        # Parameters include tables' secrets and interaction tokens, so errors must not show them.
        options: dict[str, Any] = {
            "hide_parameters": True,
            "connect_args": {"timeout": BUSY_SECONDS},
        }
        self._readers = create_async_engine(self.url, **options)
        writing = create_engine(self.url.set(drivername="sqlite"), **options)
        for engine in (self._readers.sync_engine, writing):
            event.listen(engine, "connect", _prepare_sqlite)
        self._writer = Writer(writing)

    async def open(self) -> None:
        """Creates or migrates the database."""
        try:
            if not self.path.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(mode=0o600)  # It will hold live hands and interaction tokens.
            await self.write(upgrade)
        except (OSError, DBAPIError, sqlite3.Error) as error:
            await self.close()
            reason = getattr(error, "strerror", None) or getattr(error, "orig", error)
            raise BadInput(
                f"Cannot use the database {self.path}: {reason}. Check that it and its folder "
                "are writable, or change `database.url`."
            ) from None

    async def close(self) -> None:
        await self._readers.dispose()
        await self._writer.close()

    async def write(self, work: Callable[[Connection], T]) -> T:
        """Returns once the work is durable. An exception undoes all of it."""
        return await self._writer.run(work)

    async def read(self, work: Callable[[Connection], T]) -> T:
        """The work sees one moment of the database, and holds up no writer."""
        async with self._readers.begin() as connection:
            await connection.exec_driver_sql("BEGIN")
            return await connection.run_sync(work)


def _prepare_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # Or the driver would begin transactions by its own rules.
    cursor = connection.cursor()
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
