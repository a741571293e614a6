"""Opens DM channels within a budget. Discord refuses, or quarantines, a bot that opens too many."""

import asyncio
import logging
from weakref import WeakValueDictionary

import discord

from bot.services.core import rate_limits
from bot.services.core.fair_queue import FairQueue
from bot.services.core.runner import Runner
from bot.services.people import members

log = logging.getLogger(__name__)

_PAUSES = {
    40003: (10, "DMs were opened too fast. Lower `discord.new_dms_a_minute`."),
    20026: (60, "Discord has quarantined the bot's DMs. Appeal to Discord's support."),
}
"""The refusals that are about the whole bot: minutes to wait, and what to tell the operator."""


class FirstDms:
    def __init__(self, client: discord.Client, runner: Runner) -> None:
        self._client = client
        self._runner = runner
        self._queue = FairQueue()  # Singly, so that a refusal stops all that are behind it.
        self._people: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def open(self, to: members.Recipient, *, is_needed: bool) -> int | None:
        """A person's DM channel. None if there is no budget for it, or opening is paused."""
        runner, a_minute = self._runner, self._runner.config.discord.new_dms_a_minute
        async with self._people.setdefault(to.person_id, asyncio.Lock()):
            if known := await runner.glance(members.dm_channel_of, to.person_id):
                return known
            if not await runner.transact(rate_limits.claim_first_dm, a_minute, is_needed=is_needed):
                return None
            async with self._queue.turn():
                if await runner.glance(rate_limits.first_dms_are_paused):
                    return None
                channel_id = await self._create(to)
            await runner.transact(members.remember_dm_channel, to.person_id, channel_id)
            return channel_id

    async def heed(self, refusal: discord.HTTPException) -> None:
        """Pauses all opening, if the refusal of one DM is about them all."""
        if refusal.code in _PAUSES:
            minutes, advice = _PAUSES[refusal.code]
            if await self._runner.transact(rate_limits.pause_first_dms, 60 * minutes):
                log.warning(
                    "No new DM is opened for %s minutes (error %s), and new players get their "
                    "hands in the channel. %s",
                    *(minutes, refusal.code, advice),
                )

    async def _create(self, to: members.Recipient) -> int:
        try:
            return (await self._client.create_dm(discord.Object(to.user or 0))).id
        except discord.HTTPException as refusal:
            await self.heed(refusal)
            raise
