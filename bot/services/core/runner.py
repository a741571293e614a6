"""Runs each service as a transaction, and says which tables changed."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from contextvars import copy_context
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from bot.config import Config
from bot.services.core.fair_queue import FairQueue
from bot.services.core.policies import Policies, Unsolved
from bot.services.core.roster import Roster, Unchecked
from bot.services.core.shards import EVERY_SERVER, Shards
from bot.services.core.transaction import LENGTHY, Change, GuestBots, Tx
from bot.storage.claim import Claim
from bot.storage.urls import database_at
from engine.reading import BadInput

P = ParamSpec("P")
T = TypeVar("T")
File = TypeVar("File")
Service = Callable[Concatenate[Tx, P], T]
Clock = Callable[[], float]
READS_AT_ONCE = 4


class Runner:
    def __init__(
        self, config: Config, clock: Clock = time.time, shards: Shards = EVERY_SERVER
    ) -> None:
        self.config = config
        self.clock = clock
        self.shards = shards
        self.database = database_at(config.database)
        self.policies = Policies()
        self.roster = Roster(clock)
        self.guest_bots: GuestBots = {}
        # One thread, so that drawing takes little from the event loop. Solving has its own.
        self._compute_thread = ThreadPoolExecutor(1, thread_name_prefix="compute")
        self._computing, self._lengthy_writes = FairQueue(), FairQueue()
        self._reads = FairQueue(READS_AT_ONCE)
        self._exports = FairQueue()
        self.on_change: Callable[[Change], None] = lambda change: None
        self.on_signal: Callable[[str], None] = lambda signal: None
        self.writes_waiting = 0

    async def transact(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        asked_at = self.clock()

        def work(connection: Connection) -> tuple[T, Tx]:
            tx = self._begin(connection, asked_at)
            result = service(tx, *args, **kwargs)
            for change in tx.changed_tables.values():
                if not self.shards.include(change.guild_id):
                    self.database.announce(connection, " ".join(map(str, change[:3])))
            return result, tx

        async def attempt() -> tuple[T, Tx]:
            if service not in LENGTHY:
                return await self.database.write(work)
            async with self._lengthy_writes.turn():  # Singly, so a move waits for one at most.
                test = LENGTHY[service]
                is_long = test is None or await self.glance(test, *args, **kwargs)
                return await self.database.write(work, lengthy=is_long)

        self.writes_waiting += 1
        try:
            result, tx = await self._until_ready(attempt)
        finally:
            self.writes_waiting -= 1
        for change in tx.changed_tables.values():
            self.on_change(change)
        return result

    async def read(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        asked_at = self.clock()

        async def attempt() -> T:
            async with self._reads.turn():
                return await self.database.read(
                    lambda each: service(self._begin(each, asked_at), *args, **kwargs)
                )

        return await self._until_ready(attempt)

    async def glance(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`read`, for a service that takes a millisecond or two whatever the database's size."""
        return await self.database.glance(
            lambda each: service(self._begin(each, self.clock()), *args, **kwargs)
        )

    async def compute(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For work too slow for the event loop, such as a chart."""
        loop, job = asyncio.get_running_loop(), partial(copy_context().run, work, *args, **kwargs)
        async with self._computing.turn():
            return await loop.run_in_executor(self._compute_thread, job)

    async def export(
        self,
        to_file: Callable[[T], File],
        service: Service[P, T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> File:
        """Reads, and makes a file of the result. Exports take turns, so only one is in memory.

        The file has a thread of its own, or reveals would wait behind it for their pictures.
        """
        async with self._exports.turn():
            return await asyncio.to_thread(to_file, await self.read(service, *args, **kwargs))

    def serving(self, on_lost: Callable[[BadInput], None]) -> AbstractAsyncContextManager[None]:
        """Claims our shards, and hears of the changes that other processes make."""

        def hear(notice: str) -> None:
            table_id, guild_id, revision = map(int, notice.split())
            self.on_change(Change(table_id, guild_id, revision))

        shards = self.shards
        claim = Claim(
            shards.count, shards.ids, hear, on_lost, lambda signal: self.on_signal(signal)
        )
        return self.database.claimed(claim)

    async def _until_ready(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Fetches what a service lacks, outside its transaction and its turn, and goes again."""
        while True:
            try:
                return await attempt()
            except Unsolved as need:
                await self.policies.prepare(need)
            except Unchecked as need:
                await self.roster.check(need)

    def _begin(self, connection: Connection, asked_at: float) -> Tx:
        shared = self.config.chips, self.policies, self.roster
        return Tx(connection, self.clock(), *shared, asked_at, self.guest_bots)


@asynccontextmanager
async def running(
    config: Config, clock: Clock = time.time, shards: Shards = EVERY_SERVER
) -> AsyncIterator[Runner]:
    runner = Runner(config, clock, shards)
    try:
        await runner.database.open()
        yield runner
    finally:
        await runner.database.close()
