"""A PostgreSQL database, through asyncpg."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import asyncpg
from sqlalchemy import URL, Connection, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.storage.database import Database, T
from bot.storage.migrate import upgrade
from engine.reading import BadInput

MIGRATION_LOCK, SERVING_LOCK = 0x4E617368, 0x4E617369
DEADLOCK = "40P01"
MOST_TRIES = 10


class PostgreSQL(Database):
    def __init__(self, url: URL) -> None:
        self.url = url
        options = dict(url.query)
        if "sslmode" in options:  # As people copy it from their host, which asyncpg spells `ssl`.
            options["ssl"] = options.pop("sslmode")
        self._engine = create_async_engine(
            url.set(drivername="postgresql+asyncpg", query=options),
            hide_parameters=True,
            connect_args={"timeout": 10},
        )
        self._readers = self._engine.execution_options(isolation_level="REPEATABLE READ")

    async def open(self) -> None:
        try:
            await self.write(_upgrade_alone)
        except (OSError, DBAPIError, TypeError) as error:
            reason = str(getattr(error, "orig", error)).splitlines() or ["it did not answer"]
            raise BadInput(f"Cannot use the database {self.url}: {reason[0]}.") from None

    async def close(self) -> None:
        await self._engine.dispose()

    @asynccontextmanager
    async def serving_lock(self) -> AsyncIterator[bool]:
        async with self._engine.connect() as connection:
            got_it = await connection.scalar(select(func.pg_try_advisory_lock(SERVING_LOCK)))
            await connection.commit()
            try:
                yield bool(got_it)
            finally:
                await connection.invalidate()  # The lock goes with the connection.

    async def write(self, work: Callable[[Connection], T]) -> T:
        for tries_left in reversed(range(MOST_TRIES)):
            try:
                async with _transaction(self._engine) as connection:
                    return await connection.run_sync(work)
            except DBAPIError as error:
                # Two people who swap tables lock them in opposite orders. One must go again.
                if getattr(error.orig, "sqlstate", None) != DEADLOCK or not tries_left:
                    raise
        raise AssertionError("unreachable")

    async def read(self, work: Callable[[Connection], T]) -> T:
        async with _transaction(self._readers) as connection:
            return await connection.run_sync(work)


@asynccontextmanager
async def _transaction(engine: AsyncEngine) -> AsyncIterator[AsyncConnection]:
    try:
        async with engine.begin() as connection:
            yield connection
    except asyncpg.PostgresError as error:  # SQLAlchemy does not wrap a refusal to connect.
        raise ConnectionError(str(error)) from None


def _upgrade_alone(connection: Connection) -> None:
    """Processes that start together take turns, and the later ones find nothing to do."""
    connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    upgrade(connection)
