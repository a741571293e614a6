"""Calls people in a channel. Those who are told the same thing share a message.

A channel takes about one message a second, so a hundred separate pings would come too late.
"""

import asyncio
from collections.abc import Hashable
from dataclasses import dataclass, field

from bot.chat.api.courier import Courier, Sent
from bot.screens.core.screen import Screen

MOST_MENTIONS = 50
GATHER_SECONDS = 1


@dataclass
class _Batch:
    due_at: float
    causes: dict[str, object] = field(default_factory=dict)
    """By user."""
    sent: asyncio.Task[Sent] | None = None


class Pings:
    def __init__(self, courier: Courier) -> None:
        self._courier = courier
        self._latest: dict[Hashable, _Batch] = {}

    async def send(self, channel_id: int, user: str, screen: Screen, cause: object) -> Sent:
        """The first goes at once. Whoever comes soon after it joins the next."""
        loop, key = asyncio.get_running_loop(), (channel_id, screen.note, repr(screen.buttons))
        batch = self._latest.get(key)
        if batch is None or batch.sent:
            batch = _Batch(loop.time() + GATHER_SECONDS * (batch is not None))
        elif len(batch.causes) >= MOST_MENTIONS:
            batch = _Batch(batch.due_at)
        self._latest[key], batch.causes[user] = batch, cause
        await asyncio.sleep(max(0, batch.due_at - loop.time()))
        if batch.sent is None:
            causes = sorted(map(repr, batch.causes.values()))
            post = self._courier.post(channel_id, screen.calling(*batch.causes), causes)
            batch.sent = asyncio.create_task(post)
            batch.sent.add_done_callback(
                lambda _: loop.call_later(GATHER_SECONDS, self._forget, key, batch)
            )
        return await asyncio.shield(batch.sent)

    def _forget(self, key: Hashable, batch: _Batch) -> None:
        if self._latest.get(key) is batch:
            del self._latest[key]
