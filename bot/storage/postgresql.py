"""A PostgreSQL database, through asyncpg."""

import logging
import socket
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import asyncpg
from sqlalchemy import Connection, event, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.storage import copying, statement_log
from bot.storage.claim import Claim
from bot.storage.database import Database, T
from bot.storage.files import beside, plainly
from bot.storage.migrate import OLDER_IS_SERVING, is_current, require_data, stored_version, upgrade
from bot.storage.postgresql_url import Address
from bot.storage.shard_locks import CHANNEL, ShardLocks, channel_of, keep_servers_off, lock_schema
from engine.reading import BadInput

log = logging.getLogger(__name__)

CONNECTIONS = 6  # For writes, and as many again for reads.
DEADLOCK = "40P01"
MOST_TRIES = 10
# Seconds until the first probe, seconds between probes, how many, and milliseconds in all.
_SILENCE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 25_000}
# SQLAlchemy passes these on as they are when a connection is refused, or cut as it is made.
_UNWRAPPED = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
# One statement, since this is all that shard 0 does for most presses in a DM.
_TO_TABLE = f"""
    WITH elsewhere AS (
        SELECT (guild_id >> 22) % $5::int AS shard FROM tables
        WHERE (guild_id >> 22) % $5::int != ALL($6::int[]) AND id = coalesce($1::bigint, (
            SELECT table_id FROM sitters JOIN people ON people.id = person_id
            WHERE people."user" = $2 AND status != 'left'
        ))
    ), stored AS (
        INSERT INTO notes (name, value) SELECT $3::text || ' letter', $4::text FROM elsewhere
        ON CONFLICT DO NOTHING
    )
    SELECT pg_notify('{channel_of("")}' || shard, $3::text) FROM elsewhere
"""
# The ending keeps a forged key from naming any other note.
_COLLECT = "DELETE FROM notes WHERE name = $1::text || ' letter' RETURNING value"


class PostgreSQL(Database):
    def __init__(self, address: Address, backup_folder: Path) -> None:
        self.address = address
        self._backup = backup_folder / quote(address.name, safe="")
        self.copied_beside = {self._backup}
        self._locks: ShardLocks | None = None
        options: dict[str, Any] = {
            "url": "postgresql+asyncpg://",
            "connect_args": address.arguments,
            "hide_parameters": True,
            "pool_size": CONNECTIONS,
            "max_overflow": 0,
        }
        self._writers = create_async_engine(**options)
        self._readers = create_async_engine(
            **options,
            isolation_level="REPEATABLE READ",
            execution_options={"postgresql_readonly": True},
        )
        event.listen(self._writers.sync_engine, "connect", _let_go_when_silent)
        for engine in (self._writers, self._readers):
            event.listen(engine.sync_engine, "connect", _notice_a_vanished_host)
            event.listen(engine.sync_engine, "connect", _hide_parameters)

    async def open(self) -> None:
        with plainly(f"Cannot use the database {self.address.shown}"):
            await self.write(self._upgrade)

    async def open_to_read(self) -> None:
        with plainly(f"Cannot use the database {self.address.shown}"):
            await self.read(lambda connection: require_data(connection, self.address.shown))
        await self.open()

    async def close(self) -> None:
        await self._readers.dispose()
        await self._writers.dispose()

    def claimed(self, claim: Claim) -> AbstractAsyncContextManager[None]:
        self._locks = ShardLocks(self._writers, claim)
        return self._locks.held()

    def announce(self, connection: Connection, notice: str) -> None:
        connection.execute(select(func.pg_notify(CHANNEL, notice)))

    async def signal_shard(self, shard: int, signal: str) -> None:
        assert self._locks, "Only a process that serves can send."
        await self._locks.ask("SELECT pg_notify($1, $2)", channel_of(shard), signal)

    async def send_to_table(self, table_id: int | None, user: str, key: str, letter: str) -> bool:
        assert self._locks, "Only a process that serves can send."
        ours = self._locks.claim.shard_count, self._locks.claim.shard_ids
        return bool(await self._locks.ask(_TO_TABLE, table_id, user, key, letter, *ours))

    async def collect(self, key: str) -> str | None:
        assert self._locks, "Only a process that serves can collect."
        return next((letter for (letter,) in await self._locks.ask(_COLLECT, key)), None)

    async def write(self, work: Callable[[Connection], T], *, lengthy: bool = False) -> T:
        return await _transact(self._writers, work)

    async def read(self, work: Callable[[Connection], T]) -> T:
        return await _transact(self._readers, work)

    def _upgrade(self, connection: Connection) -> None:
        """Backs up and migrates under a lock, so only one of several new processes does."""
        lock_schema(connection)
        if is_current(connection):
            return
        if schema := stored_version(connection):
            if not keep_servers_off(connection):
                raise BadInput(OLDER_IS_SERVING)
            copy = beside(self._backup, f".schema-{schema}")
            failure = f"Nothing was migrated, for want of a backup in {copy.parent}"
            # On another connection, since a cursor on this one would block ALTER TABLE.
            with plainly(failure), self._readers.sync_engine.connect() as source:
                copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                copying.to_file(source, schema, copy)
            log.warning("Backed the database up to %s before migrating it", copy)
        upgrade(connection)


async def _transact(engine: AsyncEngine, work: Callable[[Connection], T]) -> T:
    for tries_left in reversed(range(MOST_TRIES)):
        committing = False
        try:
            async with engine.begin() as connection:
                result = await connection.run_sync(work)
                committing = True
            return result
        except DBAPIError as error:
            # Two people who swap tables lock them in opposite orders. One must go again.
            deadlocked = getattr(error.orig, "sqlstate", None) == DEADLOCK
            # A pooled connection dies with a restart. Only a commit may have taken effect.
            cut_off = error.connection_invalidated and not committing
            if not (tries_left and (deadlocked or cut_off)):
                raise
        except _UNWRAPPED as error:
            raise ConnectionError(str(error)) from None
    raise AssertionError("unreachable")


def _let_go_when_silent(connection: Any, _record: object) -> None:
    """Has the server drop a silent connection, so that a frozen process keeps no locks."""
    settings = (
        "SET idle_in_transaction_session_timeout = '15s'; SET tcp_keepalives_idle = 10;"
        "SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
    )
    connection.run_async(lambda driver: driver.execute(settings))


def _notice_a_vanished_host(connection: Any, _record: object) -> None:
    """Has the socket probe its host. A time limit instead would cut off long work too."""
    # asyncpg has no option for these.
    line = connection.driver_connection._transport.get_extra_info("socket")  # noqa: SLF001
    if line.family in (socket.AF_INET, socket.AF_INET6):
        line.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _SILENCE.items():
            if hasattr(socket, name):  # Only Linux has them all.
                line.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def _hide_parameters(connection: Any, _record: object) -> None:
    connection.run_async(lambda driver: driver.execute(statement_log.HIDE_PARAMETERS))
