"""Four-person tables through one real `nashville serve` on SQLite, with Discord's limits enforced.

`python -m benchmarks.load [TABLES] [HANDS]`. Tables start 0.45 s apart, each in its own channel,
with DMs on and a hand every 20 s. All traffic stays on loopback.
"""

import asyncio
import random
import re
import sys
import tempfile
import time
from collections import defaultdict, deque
from pathlib import Path

import numpy as np
from aiohttp import web

from benchmarks.report import Report
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn, reply, text

GUILD, SEATS = 5, 4
STAGGER, THINKING = 0.45, 16
PATIENCE = 60


class Limited(StandIn):
    def __init__(self):
        super().__init__()
        self.counted = self.refused = 0
        self._recent = defaultdict(deque)
        self._watched = defaultdict(asyncio.Event)

    @web.middleware
    async def guard(self, request, handler):
        if "/api/" in request.path and "token" not in request.match_info:
            self.counted += 1
            channel = request.match_info.get("channel")
            for bucket, most, seconds in [("all", 50, 1), *[(channel, 5, 5)] * bool(channel)]:
                recent, now = self._recent[bucket], time.time()
                while recent and recent[0] < now - seconds:
                    recent.popleft()
                if len(recent) >= most:
                    self.refused += 1
                    wait = {"retry_after": recent[0] + seconds - now, "global": bucket == "all"}
                    return reply(wait, 429, Via="stand-in")
                recent.append(now)
        return await super().guard(request, handler)

    def edit(self, message, body):
        self._watched[message["id"]].set()
        return super().edit(message, body)

    async def shows(self, message, words):
        async with asyncio.timeout(PATIENCE):
            while words not in text(message):
                self._watched[message["id"]].clear()
                await self._watched[message["id"]].wait()


class Load:
    def __init__(self, discord, hands):
        self.discord, self.hands = discord, hands
        self.responses, self.reveals, self.choices = [], [], random.Random(1)

    async def answered(self, sending):
        sent = await sending
        await asyncio.wait([sent.answered], timeout=3)
        self.responses.append(time.time() - sent.sent_at)
        return sent

    async def table(self, channel):
        discord, users = self.discord, range(channel * 10, channel * 10 + SEATS)
        await asyncio.sleep((channel - 1000) * STAGGER)
        play = discord.slash(
            users[0], GUILD, channel, "play", game="sealed-poker", hands=self.hands
        )
        table = (await self.answered(play)).original
        for user in users[1:]:
            await self.answered(discord.press(user, GUILD, table, "Join"))
        await self.answered(discord.press(users[0], GUILD, table, "Start"))
        dms = await asyncio.gather(*map(self.first_dm, users))
        for hand in range(1, self.hands + 1):
            times = [THINKING, *(self.choices.uniform(1, THINKING) for _ in users[1:])]
            moves = await asyncio.gather(*map(self.move, users, dms, [hand] * SEATS, times))
            for message in (table, *dms):
                await discord.shows(message, f"Hand {hand} revealed")
            self.reveals.append(time.time() - max(move.sent_at for move in moves))

    async def first_dm(self, user):
        for _ in range(10 * PATIENCE):
            for message in self.discord.messages[self.discord.dm_channels.get(user)].values():
                return message
            await asyncio.sleep(0.1)
        raise TimeoutError("No first hand came")

    async def move(self, user, dm, hand, thinking):
        await self.discord.shows(dm, f'"Hand {hand} of ')
        await asyncio.sleep(thinking)
        return await self.answered(self.discord.press(user, None, dm, "Ante 10"))


def usage(pid):
    """CPU seconds, and peak memory in MiB."""
    status, stat = (Path(f"/proc/{pid}/{name}").read_text() for name in ("status", "stat"))
    return sum(map(int, stat.split()[13:15])) / 100, int(
        re.search(r"VmHWM:\s*(\d+)", status)[1]
    ) / 1024


async def run(tables, hands, folder):
    report, url = Report(), f"sqlite:///{folder / 'nashville.db'}"
    nashville("audit", NASHVILLE_DATABASE_URL=url)  # Creates it, which is no part of a usual start.
    async with Limited() as discord:
        start = time.time()
        async with serving(discord, url, folder / "log") as process:
            report.at_most("start to connected", time.time() - start, 2, "s")
            load = Load(discord, hands)
            played = (load.table(1000 + n) for n in range(tables))
            stuck = [each for each in await asyncio.gather(*played, return_exceptions=True) if each]
            seconds, mebibytes = usage(process.pid)
    print(f"     {len(load.reveals):,} hands, {discord.refused} answered with a 429")
    print(f"     {1000 * seconds / len(load.responses):.1f} ms of CPU a press, all work included")
    report.at_most("tables that did not finish", len(stuck), 0)
    report.at_most("missed 3 s deadlines", sum(each >= 3 for each in load.responses), 0)
    report.at_most("first response, p99", 1000 * np.percentile(load.responses, 99), 250, "ms")
    report.at_most("last move to reveal, p99", np.percentile(load.reveals, 99), 2, "s")
    report.at_most("counted requests a hand", discord.counted / len(load.reveals), 1.5)
    report.at_most("peak memory", mebibytes, 250, "MiB")
    report.at_most(
        "faults in the audit", nashville("audit", NASHVILLE_DATABASE_URL=url).returncode, 0
    )
    report.finish()


if __name__ == "__main__":
    tables, hands = (int(each) for each in [*sys.argv[1:], *["500", "30"][len(sys.argv) - 1 :]])
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(run(tables, hands, Path(scratch)))
