"""Calls people in a channel. Those who are told the same thing share a message.

A channel takes about one message a second, so a hundred separate pings would come too late.
"""

import asyncio
from collections.abc import Hashable
from typing import NamedTuple

from bot.chat.api.courier import Courier, Sent
from bot.screens.core.screen import Screen

MOST_MENTIONS = 50
GATHER_SECONDS = 1


class _Batch(NamedTuple):
    causes: dict[str, object]
    """By user."""
    sent: asyncio.Task[Sent]


class Pings:
    def __init__(self, courier: Courier) -> None:
        self._courier = courier
        self._open: dict[Hashable, _Batch] = {}
        self._latest: dict[Hashable, asyncio.Task[Sent]] = {}

    async def send(self, channel_id: int, user: str, screen: Screen, cause: object) -> Sent:
        """The first goes at once. Whoever comes soon after it joins the next."""
        key = (channel_id, screen.note, repr(screen.buttons))
        batch = self._open.get(key)
        if batch is None or len(batch.causes) >= MOST_MENTIONS:
            causes: dict[str, object] = {}
            post = self._post(key, channel_id, screen, causes, self._latest.get(key))
            batch = self._open[key] = _Batch(causes, asyncio.create_task(post))
            self._latest[key] = batch.sent
        batch.causes[user] = cause
        return await asyncio.shield(batch.sent)

    async def _post(
        self,
        key: Hashable,
        channel_id: int,
        screen: Screen,
        causes: dict[str, object],
        before: asyncio.Task[Sent] | None,
    ) -> Sent:
        if before:
            await asyncio.wait([before])
            await asyncio.sleep(GATHER_SECONDS if len(causes) < MOST_MENTIONS else 0)
        if key in self._open and self._open[key].causes is causes:
            del self._open[key]
        try:
            cause = sorted(map(repr, causes.values()))
            return await self._courier.post(channel_id, screen.calling(*causes), cause)
        finally:
            loop = asyncio.get_running_loop()
            loop.call_later(GATHER_SECONDS, self._forget, key, asyncio.current_task())

    def _forget(self, key: Hashable, sent: object) -> None:
        if self._latest.get(key) is sent:
            del self._latest[key]
