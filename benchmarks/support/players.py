"""Four people at a table of sealed poker, as the stand-in for Discord sees them."""

import asyncio
import re
import time
from functools import partial
from pathlib import Path

from tests.wire.stand_in import text

SEATS = 4
PATIENCE = 120


class Four:
    def __init__(self, discord, guild, channel):
        self.discord, self.guild, self.channel = discord, guild, channel
        self.users = range(channel * 10, channel * 10 + SEATS)
        self.responses = []  # How long each first response took.

    async def sit_down(self, **terms):
        """Opens a table, starts it, and waits for everyone's first hand."""
        discord, host = self.discord, self.users[0]
        play = partial(discord.slash, host, self.guild, self.channel, "play", game="sealed-poker")
        while "too busy" in text((await self._answered(play(**terms))).original):  # noqa: ASYNC110
            await asyncio.sleep(2)
        self.table = await self._arrival(lambda: self.channel, "To begin")
        for user, label in [*((each, "Join") for each in self.users[1:]), (host, "Start")]:
            await self._answered(discord.press(user, self.guild, self.table, label))
        self.dms = {
            user: await self._arrival(partial(discord.dm_channels.get, user), "Hand 1 of ")
            for user in self.users
        }

    async def dealt(self, hand):
        for dm in self.dms.values():
            await self.discord.shows(dm, f"Hand {hand} of ", PATIENCE)

    async def bet(self, user, thinking=0):
        """Returns when the press was sent."""
        await asyncio.sleep(thinking)
        sent = await self._answered(self.discord.press(user, None, self.dms[user], "Ante 10"))
        return sent.sent_at

    async def revealed(self, hand):
        for message in (self.table, *self.dms.values()):
            await self.discord.shows(message, f"Hand {hand} revealed", PATIENCE)

    async def _answered(self, sending):
        sent = await sending
        await asyncio.wait([sent.answered], timeout=3)
        self.responses.append(time.time() - sent.sent_at)
        return sent

    async def _arrival(self, channel, words):
        async with asyncio.timeout(PATIENCE):
            while True:
                for message in reversed(self.discord.messages[channel()].values()):
                    if words in text(message):
                        return message
                await asyncio.sleep(0.2)


def cpu_seconds(pid):
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / 100


def mebibytes(pid, kind="VmRSS"):
    """`VmHWM` is the peak."""
    return int(re.search(rf"{kind}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
