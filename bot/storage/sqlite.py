"""A SQLite file: read through aiosqlite, and written by one queue."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, inspect
from sqlalchemy.exc import OperationalError
from sqlalchemy.ext.asyncio import create_async_engine

from bot.storage.backups import before_migration
from bot.storage.claim import Claim, whole_file
from bot.storage.database import Database, T, leave_no_trace
from bot.storage.files import FILE_ERRORS, beside, reason
from bot.storage.migrate import is_current, stored_version, upgrade
from bot.storage.prepared import directly
from bot.storage.writer import BUSY_SECONDS, Writer
from engine.reading import BadInput

log = logging.getLogger(__name__)

OLDEST = (3, 35, 5)
"""3.35 brought RETURNING and DROP COLUMN. Before 3.35.5, the latter could corrupt the file."""
_CLEANED = 1
"""The file's `user_version`, once nothing that an older release deleted is left in it."""


def require_version() -> None:
    if sqlite3.sqlite_version_info < OLDEST:
        raise BadInput(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Nashville needs "
            f"{'.'.join(map(str, OLDEST))} or later. Install Nashville on a Python with a newer "
            "one, such as uv's or conda's, or use PostgreSQL."
        )


class SQLite(Database):
    def __init__(self, path: Path) -> None:
        self.path = path
        # Parameters include tables' secrets and interaction tokens, so errors must not show them.
        options: dict[str, Any] = {
            "hide_parameters": True,
            "connect_args": {"timeout": BUSY_SECONDS},
        }
        self._readers = create_async_engine(
            URL.create("sqlite+aiosqlite", database=str(path)), **options
        )
        writing = create_engine(URL.create("sqlite", database=str(path)), **options)
        for engine in (self._readers.sync_engine, writing):
            event.listen(engine, "connect", _prepare)
        self._direct, self._writer = writing, Writer(writing)
        self._glancing: Connection | None = None

    async def open(self) -> None:
        require_version()
        try:
            if not self.path.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(mode=0o600)  # It will hold live hands and interaction tokens.
            await self.write(self._upgrade, lengthy=True)
            await asyncio.to_thread(self._clean_once)
            await self.write(leave_no_trace)  # We may have stopped before it could be done.
        except FILE_ERRORS as error:
            raise BadInput(
                f"Cannot use the database {self.path}: {reason(error)}. Check that it and its "
                "folder are writable, or change `database.url`."
            ) from None

    async def close(self) -> None:
        await self._readers.dispose()
        if self._glancing:
            self._glancing.close()
            self._glancing = None
        await self._writer.close()

    async def write(self, work: Callable[[Connection], T], *, lengthy: bool = False) -> T:
        return await self._writer.run(work, lengthy)

    async def read(self, work: Callable[[Connection], T]) -> T:
        async with self._readers.begin() as connection:
            await connection.exec_driver_sql("BEGIN")
            return await connection.run_sync(work)

    @asynccontextmanager
    async def claimed(self, claim: Claim) -> AsyncIterator[None]:
        with whole_file(self.path):
            yield

    def announce(self, connection: Connection, notice: str) -> None:
        """Does nothing: one process serves a file, so there is no other to tell."""

    async def send_to_shard(self, shard: int, letter: str) -> None:
        """Likewise."""

    async def send_to_table(self, table_id: int | None, user: str, letter: str) -> bool:
        return False

    def _upgrade(self, connection: Connection) -> None:
        """Backs up and migrates. The write lock is held, so nothing can change in between."""
        if is_current(connection):
            return
        if inspect(connection).get_table_names():
            self._refuse_if_served()
            copy = before_migration(self.path, stored_version(connection))
            log.warning("Backed the database up to %s before migrating it", copy)
        upgrade(connection)

    def _refuse_if_served(self) -> None:
        """Even `audit` migrates, which would break an older bot that is still running."""
        if not beside(self.path.resolve(), "-serving").exists():
            return
        try:
            with whole_file(self.path):
                pass
        except BadInput:
            raise BadInput(
                "An older Nashville is still serving from this database. Stop it, and this one "
                "will migrate the database. Nothing was changed."
            ) from None

    def _clean_once(self) -> None:
        """Rewrites a file from before `secure_delete`. A failure is retried at the next start."""
        with self._direct.connect() as connection:
            if directly(connection, "PRAGMA user_version") == [(_CLEANED,)]:
                return
            try:
                directly(connection, "VACUUM")
                directly(connection, f"PRAGMA user_version={_CLEANED}")
            except OperationalError as error:
                log.warning("Could not clear old data from %s: %s", self.path, reason(error))

    async def glance(self, work: Callable[[Connection], T]) -> T:
        # In WAL mode a reader never waits, and this is over sooner than a thread could be woken.
        self._glancing = self._glancing or self._direct.connect()
        connection = self._writer.idle_connection or self._glancing
        with connection.begin():
            directly(connection, "BEGIN")
            return work(connection)


def _prepare(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # We begin transactions, and the driver must not.
    cursor = connection.cursor()
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
