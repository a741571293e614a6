"""A SQLite file: read through aiosqlite, and written by one queue."""

import logging
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, inspect
from sqlalchemy.ext.asyncio import create_async_engine

from bot.storage.backups import before_migration
from bot.storage.claim import Claim, whole_file
from bot.storage.database import Database, T
from bot.storage.files import FILE_ERRORS, plainly, reading_uri, reason, snapshot
from bot.storage.migrate import OLDER_IS_SERVING, is_current, require_data, stored_version, upgrade
from bot.storage.prepared import directly
from bot.storage.writer import BUSY_SECONDS, Writer
from engine.reading import BadInput

log = logging.getLogger(__name__)

OLDEST = (3, 35, 5)
"""3.35 brought RETURNING and DROP COLUMN. Before 3.35.5, the latter could corrupt the file."""
_OPTIONS: dict[str, Any] = {
    "hide_parameters": True,  # They include tables' secrets and tokens, so no error may show them.
    "connect_args": {"timeout": BUSY_SECONDS, "isolation_level": None},  # We begin transactions.
}


def require_version() -> None:
    if sqlite3.sqlite_version_info < OLDEST:
        raise BadInput(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Nashville needs "
            f"{'.'.join(map(str, OLDEST))} or later. Install Nashville on a Python with a newer "
            "one, such as uv's or conda's, or use PostgreSQL."
        )


class SQLite(Database):
    def __init__(self, path: Path, backup_folder: Path) -> None:
        self.path, self.backup_folder = path, backup_folder
        self.copied_beside = {path, path.resolve()}
        self._readers = create_async_engine(
            URL.create("sqlite+aiosqlite", database=str(path)), **_OPTIONS
        )
        event.listen(self._readers.sync_engine, "connect", _forbid_writes)
        writing = create_engine(URL.create("sqlite", database=str(path)), **_OPTIONS)
        event.listen(writing, "connect", _prepare)
        self._direct, self._writer = writing, Writer(writing)
        self._glancing: Connection | None = None

    async def open(self) -> None:
        require_version()
        try:
            if not self.path.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(mode=0o600)  # It will hold live hands and interaction tokens.
            await self.write(self._upgrade, lengthy=True)
        except FILE_ERRORS as error:
            raise BadInput(
                f"Cannot use the database {self.path}: {reason(error)}. Check that it and its "
                "folder are writable, or change `database.url`."
            ) from None

    async def open_to_read(self) -> None:
        require_version()
        with plainly(f"Cannot read {self.path}"), snapshot(self.path) as connection:
            require_data(connection, self.path)
            is_behind = not is_current(connection)
        if is_behind:
            await self.open()
        url = URL.create("sqlite+aiosqlite", database=reading_uri(self.path), query={"uri": "1"})
        self._readers = create_async_engine(url, **_OPTIONS)

    async def close(self) -> None:
        await self._readers.dispose()
        if self._glancing:
            self._glancing.close()
            self._glancing = None
        await self._writer.close()

    async def write(self, work: Callable[[Connection], T], *, lengthy: bool = False) -> T:
        return await self._writer.run(work, lengthy)

    def space_commits(self, seconds: float) -> None:
        self._writer.gather_seconds = seconds

    async def read(self, work: Callable[[Connection], T]) -> T:
        async with self._readers.begin() as connection:
            await connection.exec_driver_sql("BEGIN")
            return await connection.run_sync(work)

    @asynccontextmanager
    async def claimed(self, claim: Claim) -> AsyncIterator[None]:
        with whole_file(self.path):
            with plainly(f"Cannot use the database {self.path}"):
                await self.write(self._writer.allow_checkpoints)
            yield

    def _upgrade(self, connection: Connection) -> None:
        """Backs up and migrates. The write lock is held, so nothing can change in between."""
        if is_current(connection):
            return
        if inspect(connection).get_table_names():
            with whole_file(self.path, OLDER_IS_SERVING):
                copy = before_migration(self.path, stored_version(connection))
            log.warning("Backed the database up to %s before migrating it", copy)
        upgrade(connection)

    async def glance(self, work: Callable[[Connection], T]) -> T:
        # In WAL mode a reader never waits, and this is over sooner than a thread could be woken.
        self._glancing = self._glancing or self._direct.connect()
        connection = self._writer.idle_connection or self._glancing
        directly(connection, "BEGIN")
        try:
            return work(connection)
        finally:
            connection.rollback()  # SQLAlchemy's own transaction, if the work began one.
            connection.connection.rollback()


def _prepare(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.execute("PRAGMA wal_autocheckpoint=0")  # See `Writer.allow_checkpoints`.
    cursor.close()


def _forbid_writes(connection: Any, _record: object) -> None:
    """A read that wrote would pass its tests, and then fail whenever it met the writer."""
    cursor = connection.cursor()
    cursor.execute("PRAGMA query_only=ON")
    cursor.close()
