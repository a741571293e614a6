import asyncio
import time

from bot.chat.api.throttle import Throttle
from bot.services.core.rate_limits import Rate


async def test_a_stalled_loop_releases_no_more_than_a_seconds_worth():
    throttle, sent_at = Throttle(Rate(per_second=50, burst=2)), []

    async def send():
        await throttle.wait()
        sent_at.append(time.monotonic())

    async def stall():
        time.sleep(0.3)  # noqa: ASYNC251

    await asyncio.gather(*(send() for _ in range(56)), stall())
    assert min(late - early for early, late in zip(sent_at, sent_at[52:], strict=False)) > 0.99
