"""SQLite's one writer: commits together whatever is waiting for it.

A short job runs on the event loop, and only the sync to disk on a thread. On a thread it would give
up Python's lock at every row, and then wait behind a busy loop to get it back.
"""

import asyncio
import logging
import sqlite3
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError, OperationalError

from bot.storage.database import ERASED, leave_no_trace
from bot.storage.prepared import directly

log = logging.getLogger(__name__)

T = TypeVar("T")
Outcome = tuple[Any, Exception | None]

ENOUGH_TO_GATHER, LARGEST_BATCH = 12, 32
BUSY_SECONDS = 10
CACHE_KIB = 8_192
CHECKPOINT_PAGES = 1_000
_BUSY_PAUSE = 0.005
_LOG_PAUSE = 0.25


class Job(NamedTuple):
    work: Callable[[Connection], Any]
    lengthy: bool
    done: asyncio.Future[Any]


class Writer:
    def __init__(self, engine: Engine) -> None:
        self.gather_seconds = 0.0
        """How long after one commit the next waits for more jobs."""
        self._began_at, self._gathered = 0.0, asyncio.Event()
        self._engine = engine
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._waiting: deque[Job] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._connection: Connection | None = None
        self._is_busy = self._closing = self._checkpoints = False
        self._retrying: asyncio.Task[None] | None = None

    async def run(self, work: Callable[[Connection], T], lengthy: bool) -> T:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(Job(work, lengthy, done))
        if self._has_gathered():
            self._gathered.set()
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await done

    def allow_checkpoints(self, connection: Connection) -> None:
        """A job for the one process that serves.

        Before SQLite 3.51.3, a checkpoint that overlaps another process's commit can corrupt the
        file. A closing connection is no such risk: it checkpoints only if it is the last one.
        """
        self._checkpoints = True
        directly(connection, f"PRAGMA wal_autocheckpoint={CHECKPOINT_PAGES}")
        leave_no_trace(connection)  # The last process may have stopped before it could.

    @property
    def idle_connection(self) -> Connection | None:
        """Its cache is warm, where any other connection's is emptied by each commit."""
        is_idle = self._draining and not (self._is_busy or self._closing)
        return self._connection if is_idle else None

    async def close(self) -> None:
        self._closing = True
        if self._retrying:
            self._retrying.cancel()
        if self._draining and not self._draining.done():
            await self._draining
        await self._on_thread(self._disconnect)  # After anything that the thread is still doing.

    async def _drain(self) -> None:
        while self._waiting:
            await self._gather()
            batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), LARGEST_BATCH))]
            self._is_busy = True
            try:
                outcomes = await self._commit(batch)
            except Exception as error:
                outcomes = [(None, error)] * len(batch)
            if self._connection and self._connection.info.pop(ERASED, False):
                await self._empty_log(self._connection)
            self._is_busy = False
            for job, (result, failure) in zip(batch, outcomes, strict=True):
                if job.done.cancelled():
                    continue
                if failure:
                    job.done.set_exception(failure)
                else:
                    job.done.set_result(result)

    async def _gather(self) -> None:
        """Lets more jobs come. Moves that are handled together take a fifth less CPU."""
        seconds = self._began_at + self.gather_seconds - time.monotonic()
        if self.gather_seconds and seconds > 0 and not self._has_gathered():
            self._gathered.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._gathered.wait()
        self._began_at = time.monotonic()

    def _has_gathered(self) -> bool:
        return len(self._waiting) >= ENOUGH_TO_GATHER or self._waiting[0].lengthy

    async def _commit(self, batch: list[Job]) -> list[Outcome]:
        connection = self._connection = self._connection or await self._on_thread(self._connect)
        try:
            await self._begin(connection)
            outcomes = [
                await self._on_thread(_attempt, connection, job.work)
                if job.lengthy
                else _attempt(connection, job.work)
                for job in batch
            ]
            await self._on_thread(directly, connection, "COMMIT")
        except BaseException:
            await self._on_thread(connection.rollback)
            raise
        connection.commit()  # Nothing is left to write: this only tells SQLAlchemy.
        return outcomes

    async def _begin(self, connection: Connection) -> None:
        """Takes the write lock. It polls, since the loop must not wait on another process."""
        connection.begin()
        give_up_at = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                directly(connection, "BEGIN IMMEDIATE")
                return
            except OperationalError as error:
                code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
                if code != sqlite3.SQLITE_BUSY or self._closing or time.monotonic() > give_up_at:
                    raise
            await self._on_thread(time.sleep, _BUSY_PAUSE)

    async def _empty_log(self, connection: Connection) -> None:
        """A reader can prevent this. No write waits for it to finish: we try again shortly."""
        if self._retrying or not self._checkpoints:
            return
        try:
            ((busy, *_),) = await self._on_thread(
                directly, connection, "PRAGMA wal_checkpoint(TRUNCATE)"
            )
        except DBAPIError as error:
            log.warning("Could not empty the database's log: %s", error.orig)
            return
        if busy and not self._closing:
            self._retrying = asyncio.create_task(self._retry())

    async def _retry(self) -> None:
        await asyncio.sleep(_LOG_PAUSE)
        self._retrying = None
        with suppress(DBAPIError):
            await self.run(leave_no_trace, False)

    def _connect(self) -> Connection:
        connection = self._engine.connect()
        directly(connection, "PRAGMA busy_timeout=0")
        directly(connection, f"PRAGMA cache_size=-{CACHE_KIB}")
        return connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
        self._engine.dispose()

    def _on_thread(self, work: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)


def _attempt(connection: Connection, work: Callable[[Connection], Any]) -> Outcome:
    """Runs one job in a savepoint, so that it can fail without undoing the others."""
    directly(connection, "SAVEPOINT job")
    try:
        outcome: Outcome = (work(connection), None)
    except OperationalError:
        raise  # A full disk, say, may have undone the whole transaction.
    except Exception as error:
        directly(connection, "ROLLBACK TO job")
        outcome = (None, error)
    directly(connection, "RELEASE job")
    return outcome
