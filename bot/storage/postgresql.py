"""A PostgreSQL database, through asyncpg."""

import socket
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any

import asyncpg
from sqlalchemy import URL, Connection, event, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.storage.claim import Claim
from bot.storage.database import Database, T
from bot.storage.files import reason
from bot.storage.migrate import upgrade
from bot.storage.shard_locks import CHANNEL, ShardLocks, letters_for
from engine.reading import BadInput

MIGRATION_LOCK = 0x4E617368
CONNECTIONS = 6  # For writes, and as many again for reads.
DEADLOCK = "40P01"
MOST_TRIES = 10
# Seconds until the first probe, seconds between probes, how many, and milliseconds in all.
_SILENCE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 25_000}
# SQLAlchemy passes these on as they are when a connection is refused, or cut as it is made.
_UNWRAPPED = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
NOTIFY_BYTES = 8_000
# One statement, since this is all that shard 0 does for most presses in a DM.
_TO_TABLE = f"""
    SELECT pg_notify('{letters_for("")}' || (guild_id >> 22) % $4::int, $3) FROM tables
    WHERE (guild_id >> 22) % $4::int != ALL($5::int[]) AND id = coalesce($1::bigint, (
        SELECT table_id FROM sitters JOIN people ON people.id = person_id
        WHERE people."user" = $2 AND status != 'left'
    ))
"""


class PostgreSQL(Database):
    def __init__(self, url: URL) -> None:
        self.url = url
        self._locks: ShardLocks | None = None
        options = dict(url.query)
        if "sslmode" in options:  # As people copy it from their host, which asyncpg spells `ssl`.
            options["ssl"] = options.pop("sslmode")
        target = url.set(drivername="postgresql+asyncpg", query=options)
        pool = {"pool_size": CONNECTIONS, "max_overflow": 0, "connect_args": {"timeout": 10}}
        self._writers = create_async_engine(target, hide_parameters=True, **pool)
        self._readers = create_async_engine(
            target, hide_parameters=True, isolation_level="REPEATABLE READ", **pool
        )
        event.listen(self._writers.sync_engine, "connect", _let_go_when_silent)
        for engine in (self._writers, self._readers):
            event.listen(engine.sync_engine, "connect", _notice_a_vanished_host)

    async def open(self) -> None:
        try:
            await self.write(_upgrade_alone)
        except (OSError, DBAPIError, TypeError) as error:
            shown = self.url.set(query={})  # A password can be among the options too.
            raise BadInput(f"Cannot use the database {shown}: {reason(error)}.") from None

    async def close(self) -> None:
        await self._readers.dispose()
        await self._writers.dispose()

    def claimed(self, claim: Claim) -> AbstractAsyncContextManager[None]:
        self._locks = ShardLocks(self._writers, claim)
        return self._locks.held()

    def announce(self, connection: Connection, notice: str) -> None:
        connection.execute(select(func.pg_notify(CHANNEL, notice)))

    async def send_to_shard(self, shard: int, letter: str) -> None:
        assert self._locks, "Only a process that serves can send."
        await self._locks.ask("SELECT pg_notify($1, $2)", letters_for(shard), letter)

    async def send_to_table(self, table_id: int | None, user: str, letter: str) -> bool:
        assert self._locks, "Only a process that serves can send."
        ours = self._locks.claim.shard_count, self._locks.claim.shard_ids
        fits = len(letter.encode()) < NOTIFY_BYTES
        return fits and bool(await self._locks.ask(_TO_TABLE, table_id, user, letter, *ours))

    async def write(self, work: Callable[[Connection], T], *, lengthy: bool = False) -> T:
        return await _transact(self._writers, work)

    async def read(self, work: Callable[[Connection], T]) -> T:
        return await _transact(self._readers, work)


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


def _upgrade_alone(connection: Connection) -> None:
    """Migrates under a lock, so that of processes that start together only the first does."""
    connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    upgrade(connection)
