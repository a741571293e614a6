"""Spaces out requests, first come first served."""

import asyncio
import time


class Pace:
    def __init__(self, per_second: float, burst: int) -> None:
        self._gap = 1 / per_second
        self._credit = (burst - 1) * self._gap
        self._next = float("-inf")

    async def wait(self) -> None:
        now = time.monotonic()
        turn = max(self._next, now - self._credit)
        self._next = turn + self._gap
        if turn > now:
            await asyncio.sleep(turn - now)
