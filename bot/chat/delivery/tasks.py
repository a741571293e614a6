"""Background work: at most one task for each name, and a pause after each failure."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Hashable
from math import inf
from typing import Any

from cachetools import TTLCache

from bot.services.core.fair_queue import ASKER, Asker

log = logging.getLogger(__name__)

LONGEST_PAUSE = 60


class Tasks:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._running: dict[Hashable, asyncio.Task[None]] = {}
        self._failures = TTLCache[Hashable, tuple[int, float]](inf, 10 * LONGEST_PAUSE, clock)
        self.finishing = False

    def start(self, name: Hashable, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Starts the work, unless it is running already or is waiting out a failure."""
        is_due = self._clock() >= self._failures.get(name, (0, 0))[1]
        if name not in self._running and is_due and not self.finishing:
            self._running[name] = asyncio.create_task(self._run(name, work))

    def adopt_current(self) -> None:
        """Has `finish` wait for a task that discord.py started."""
        if task := asyncio.current_task():
            self._running[task] = task
            task.add_done_callback(self._running.pop)

    async def finish(self, seconds: float) -> None:
        """Waits that long for the running tasks, and cancels the rest. No more are started."""
        self.finishing = True
        if self._running:
            await asyncio.wait(self._running.values(), timeout=seconds)
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def _run(self, name: Hashable, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        ASKER.set(Asker())  # It would otherwise take its turns as whoever started it.
        try:
            await work()
            self._failures.pop(name, None)
        except Exception:
            count = self._failures.get(name, (0, 0))[0] + 1
            pause = min(2 ** min(count - 2, 10), LONGEST_PAUSE)
            self._failures[name] = (count, self._clock() + pause)
            log.exception("%s failed; trying again in %s s", name, pause)
        finally:
            del self._running[name]
