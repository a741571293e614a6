"""Spaces out requests, in fair turns, so that Discord need refuse none."""

import asyncio
import time
from collections import deque
from typing import Any

import aiohttp

from bot.services.core import rate_limits
from bot.services.core.fair_queue import ASKER, FairQueue
from bot.services.core.rate_limits import Rate
from bot.services.core.runner import Runner
from bot.storage.database import is_outage


class Throttle:
    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._queue = FairQueue()
        self._last_turn = float("-inf")
        self._sent_at: deque[float] = deque(maxlen=int(rate.per_second) + rate.burst)
        self._is_shut = False
        self.waiting = 0
        """The requests in the queue that play depends on."""

    @property
    def is_tight(self) -> bool:
        """Whether a request would have to wait."""
        now = time.monotonic()
        return self._queue.has_waiters or self._rate.turn_after(self._last_turn, now) > now

    @property
    def backlog(self) -> float:
        """Seconds until the last of them is sent, at best."""
        return self.waiting / self._rate.per_second

    @property
    def share_in_use(self) -> float:
        """Of the rate, by this process in the last second."""
        since = time.monotonic() - 1
        return min(1, sum(at > since for at in self._sent_at) / self._rate.per_second)

    def shut(self) -> None:
        """Lets no more requests start. They wait until they are cancelled."""
        self._is_shut = True

    async def wait(self) -> None:
        is_for_play = not ASKER.get().can_wait
        self.waiting += is_for_play
        try:
            await self._wait()
        finally:
            self.waiting -= is_for_play
        if self._is_shut:
            await asyncio.Event().wait()

    async def _wait(self) -> None:
        async with self._queue.turn():
            if (seconds := await self._take_turn() - time.monotonic()) > 0:
                await asyncio.sleep(seconds)
            # A turn that a stall of the loop made late must not crowd the next ones.
            if (seconds := self._until_room()) > 0:
                await asyncio.sleep(seconds)
            self._sent_at.append(time.monotonic())

    def _until_room(self) -> float:
        is_full = len(self._sent_at) == self._sent_at.maxlen
        return self._sent_at[0] + 1 - time.monotonic() if is_full else 0

    async def _take_turn(self) -> float:
        self._last_turn = self._rate.turn_after(self._last_turn, time.monotonic())
        return self._last_turn


class SharedThrottle(Throttle):
    """Takes its turns from the database, among the other processes."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(rate_limits.GLOBAL)
        self._runner = runner

    async def _take_turn(self) -> float:
        turn = await self._runner.transact(rate_limits.take_turn)
        self._last_turn = turn - self._runner.clock() + time.monotonic()
        return self._last_turn


def global_throttle(runner: Runner) -> Throttle:
    return Throttle(rate_limits.GLOBAL) if runner.shards.is_all else SharedThrottle(runner)


async def wait_to_log_in(runner: Runner) -> None:
    """Waits for this process's turn. Discord refuses logins that come too close together."""
    try:
        while seconds := await runner.transact(rate_limits.claim_login):  # noqa: ASYNC110
            await asyncio.sleep(seconds)
    except Exception as error:
        if not is_outage(error):
            raise
        await asyncio.sleep(rate_limits.LOGIN_SECONDS)  # An error here would end the client.


def before_counted_requests(throttle: Throttle) -> aiohttp.TraceConfig:
    """Throttles each request that counts toward the global limit, discord.py's retries included."""

    async def wait(_session: Any, _context: Any, request: aiohttp.TraceRequestStartParams) -> None:
        if "Authorization" in request.headers:
            await throttle.wait()

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(wait)
    return trace
