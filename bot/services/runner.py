"""The one door to the services: runs each as a transaction, and says which tables changed."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from bot.config import Config
from bot.services.policies import Policies, Unsolved
from bot.services.transaction import Tx
from bot.storage.urls import database_at

P = ParamSpec("P")
T = TypeVar("T")
Service = Callable[Concatenate[Tx, P], T]


class Runner:
    def __init__(self, config: Config, clock: Callable[[], float] = time.time) -> None:
        self.config = config
        self.clock = clock
        self.database = database_at(config.database.url_or_default())
        self.policies = Policies()
        # One thread, since Matplotlib is not safe on more. Solving has its own.
        self._thinker = ThreadPoolExecutor(1, thread_name_prefix="thinker")
        self.on_change: Callable[[int], None] = lambda table_id: None

    async def transact(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        def work(connection: Connection) -> tuple[T, Tx]:
            tx = self._begin(connection)
            return service(tx, *args, **kwargs), tx

        while True:
            try:
                result, tx = await self.database.write(work)
            except Unsolved as need:
                await self.policies.prepare(need)
            else:
                for table_id in tx.changed_tables:
                    self.on_change(table_id)
                return result

    async def read(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.database.read(lambda each: service(self._begin(each), *args, **kwargs))

    async def glance(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`read`, for a service that takes a millisecond or two whatever the database's size."""
        return await self.database.glance(lambda each: service(self._begin(each), *args, **kwargs))

    async def compute(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For work too slow for the event loop, such as a chart."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thinker, partial(work, *args, **kwargs))

    def _begin(self, connection: Connection) -> Tx:
        return Tx(connection, self.clock(), self.config.chips, self.policies)


@asynccontextmanager
async def running(config: Config, clock: Callable[[], float] = time.time) -> AsyncIterator[Runner]:
    runner = Runner(config, clock)
    try:
        await runner.database.open()
        yield runner
    finally:
        await runner.database.close()
