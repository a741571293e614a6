"""A process's claim on PostgreSQL: one connection that holds its shards' locks, and listens."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from sqlalchemy import Connection, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.storage import statement_log
from bot.storage.claim import TAKEN, Claim
from bot.storage.migrate import known_versions
from engine.reading import BadInput

log = logging.getLogger(__name__)

CHANNEL = "nashville"
# Advisory locks, the same in every release. All who serve share SERVING, and a migration needs it.
MIGRATION_LOCK, SERVING, SHARD, SHARD_COUNT = 0x4E617368, 0x4E617369, 0x4E61736A, 0x4E61736B
CHECK_SECONDS, ANSWER_SECONDS = 1, 10
TRIES, TRY_SECONDS = 5, 0.2

_OTHER_COUNT = """
    SELECT objid FROM pg_locks
    WHERE locktype = 'advisory' AND classid = $1 AND objid != $2 AND objsubid = 2
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
_END_OUR_OLD_CONNECTION = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = $1 AND pid != pg_backend_pid()
"""


def channel_of(shard: int | str) -> str:
    return f"{CHANNEL} {shard}"


def lock_schema(connection: Connection) -> None:
    """Takes a turn at building or migrating the schema, until this transaction ends."""
    # Copying or auditing a large database leaves long gaps between statements.
    connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
    connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))


def keep_servers_off(connection: Connection) -> bool:
    """Lets no process serve until this transaction ends. False if one is serving already."""
    for _ in range(TRIES):  # PostgreSQL notices a killed process only a moment later.
        if connection.scalar(select(func.pg_try_advisory_xact_lock(SERVING))):
            return True
        connection.execute(select(func.pg_sleep(TRY_SECONDS)))
    return False


class ShardLocks:
    def __init__(self, engine: AsyncEngine, claim: Claim) -> None:
        self._engine = engine
        self.claim = claim
        self._name = f"nashville serve {secrets.token_hex(4)}"
        self._connection: AsyncConnection | None = None
        self._driver: Any = None
        self._in_use = asyncio.Lock()

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        keeping = None
        try:
            await self._take()
            keeping = asyncio.create_task(self._keep())
            yield
        finally:
            if keeping:
                keeping.cancel()
                await asyncio.wait([keeping])
            await self._let_go()

    async def ask(self, statement: str, *arguments: Any) -> list[Any]:
        """Runs one statement by itself, without the round trips of a transaction."""
        async with self._in_use:
            rows: list[Any] = await self._driver.fetch(statement, *arguments)
        return rows

    async def _keep(self) -> None:
        """Takes the locks and the listener again, since a restart of PostgreSQL drops them."""
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            try:
                async with asyncio.timeout(ANSWER_SECONDS), self._in_use:
                    await (self._check_log() if self._connection else self._take())
            except BadInput as refusal:
                self.claim.on_lost(refusal)
                return
            except Exception as error:  # Whatever it is, the locks must be taken again.
                log.warning("The claim on our shards must be renewed: %r", error)
                await self._let_go()

    async def _take(self) -> None:
        self._connection = await self._engine.connect()
        driver = self._driver = (await self._connection.get_raw_connection()).driver_connection
        assert driver is not None
        await driver.execute(_END_OUR_OLD_CONNECTION, self._name)
        await driver.execute(f"SET application_name = '{self._name}'")
        await driver.execute("SET synchronous_commit = off")  # It writes nothing but letters.
        await self._check_log()
        for _ in range(TRIES):  # PostgreSQL notices a killed process only a moment later.
            if not (refusal := await self._lock()):
                await driver.add_listener(CHANNEL, lambda *heard: self.claim.on_notice(heard[-1]))
                for channel in map(channel_of, self.claim.shard_ids):
                    await driver.add_listener(channel, lambda *got: self.claim.on_signal(got[-1]))
                return
            await driver.execute("SELECT pg_advisory_unlock_all()")
            await asyncio.sleep(TRY_SECONDS * (0.5 + secrets.randbelow(100) / 100))
        raise BadInput(refusal)

    async def _check_log(self) -> None:
        statement_log.refuse_logging(
            await self._driver.fetchval(statement_log.WHAT_LOGS_PARAMETERS)
        )

    async def _lock(self) -> str | None:
        """Takes the shards' locks. If it cannot, returns the reason."""
        ask, count = self._driver.fetchval, self.claim.shard_count
        if not await ask("SELECT pg_try_advisory_lock_shared($1::bigint)", SERVING):
            return "Another Nashville is migrating this database."
        if await ask("SELECT version_num FROM alembic_version") != known_versions()[-1]:
            return "A newer Nashville has migrated this database. Upgrade this one too."
        await ask("SELECT pg_advisory_lock_shared($1, $2)", SHARD_COUNT, count)
        if other := await ask(_OTHER_COUNT, SHARD_COUNT, count):
            return (
                f"Another Nashville is already serving from this database with a shard count of "
                f"{other}, not {count}. All must agree: to change it, stop them all first."
            )
        for shard in sorted(self.claim.shard_ids):
            if not await ask("SELECT pg_try_advisory_lock($1, $2)", SHARD, shard):
                return TAKEN.replace("serving", f"serving shard {shard}") if count > 1 else TAKEN
        return None

    async def _let_go(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(Exception):
                await connection.invalidate()  # The locks go with the connection.
                await connection.close()
