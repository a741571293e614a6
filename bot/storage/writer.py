"""SQLite's one writer: a thread that commits together whatever is waiting for it.

Through aiosqlite every statement would cross between threads, and every transaction would wait for
its own sync to disk.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import OperationalError

T = TypeVar("T")
Job = tuple[Callable[[Connection], Any], Future[Any]]

LARGEST_BATCH = 16


class Writer:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._waiting: deque[Job] = deque()

    async def run(self, work: Callable[[Connection], T]) -> T:
        outcome: Future[T] = Future()
        self._waiting.append((work, outcome))
        await asyncio.get_running_loop().run_in_executor(self._thread, self._commit_up_to, outcome)
        return outcome.result()

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._engine.dispose)

    def _commit_up_to(self, outcome: Future[Any]) -> None:
        while not outcome.done():
            batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), LARGEST_BATCH))]
            try:
                results = self._commit(batch)
            except Exception as error:
                results = [(None, error)] * len(batch)
            for (_, each), (result, failure) in zip(batch, results, strict=True):
                if failure:
                    each.set_exception(failure)
                else:
                    each.set_result(result)

    def _commit(self, batch: list[Job]) -> list[tuple[Any, Exception | None]]:
        results: list[tuple[Any, Exception | None]] = []
        with self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            for work, _ in batch:
                try:
                    # A savepoint lets one job fail without undoing the others.
                    with connection.begin_nested() if batch[1:] else nullcontext():
                        results.append((work(connection), None))
                except Exception as error:
                    if isinstance(error, OperationalError) or not batch[1:]:
                        raise  # A full disk, say, may have undone the whole transaction.
                    results.append((None, error))
        return results
