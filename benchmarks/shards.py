"""How soon a move made by DM, on shard 0, shows on a table that another process holds.

`.ci/with-postgresql python -m benchmarks.shards [TABLES] [HANDS]`. Two real `nashville serve`
processes share the database and Discord's rate limit. Tables start on both, faster than it allows,
and then those of shard 1 play.
"""

import asyncio
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.support.players import Four, cpu_seconds
from benchmarks.support.report import Report, arguments
from tests.databases import POSTGRESQL, postgresql_database
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn

GUILDS = (2 << 22, 3 << 22)  # One on each shard.
THINKING = 8


async def play(four, hands):
    """Returns how long each move took to show on the table."""
    choices, delays = random.Random(four.channel), []
    for hand in range(1, hands + 1):
        await four.dealt(hand)
        for user in four.users:
            await asyncio.sleep(choices.uniform(0, THINKING))
            sent_at = await four.bet(user)
            shown = f"Hand {hand} revealed" if user == four.users[-1] else f"✅ user{user}"
            await four.discord.shows(four.table, shown)
            delays.append(time.time() - sent_at)
    return delays


async def run(tables, hands, url, log):
    def process(shard):
        return serving(discord, url, log, "--shard-count", "2", f"--shards={shard}", shards=[shard])

    async with StandIn(GUILDS, any_dms=True) as discord, process(0) as first, process(1) as second:
        fours = [Four(discord, GUILDS[n % 2], 1000 + n) for n in range(tables)]
        sitting = []
        for four in fours:
            sitting.append(asyncio.create_task(four.sit_down(hands=hands, timer=120)))
            await asyncio.sleep(0.15)
        await asyncio.gather(*sitting)
        before = cpu_seconds(first.pid), cpu_seconds(second.pid)
        delays = await asyncio.gather(*(play(four, hands) for four in fours[1::2]))
        cpu = cpu_seconds(first.pid) - before[0], cpu_seconds(second.pid) - before[1]
    report, crossing = Report(), 1000 * np.ravel(delays)
    moves = len(crossing)
    print(f"     CPU a move: {1000 * cpu[0] / moves:.1f} ms on shard 0, which took every press,")
    print(f"     and {1000 * cpu[1] / moves:.1f} ms on shard 1, which held the tables")
    print(f"     {len(crossing):,} moves crossed, with a median of {np.median(crossing):.0f} ms")
    report.at_most("press to table on the other shard, p99", np.percentile(crossing, 99), 250, "ms")
    report.at_most(f"429s, of {discord.counted:,} counted requests", discord.rate_limited, 0)
    audited = nashville("audit", NASHVILLE_DATABASE_URL=url)
    report.at_most("faults in the audit", audited.returncode, 0)
    report.finish()


if __name__ == "__main__":
    if not POSTGRESQL:
        sys.exit("Run this under .ci/with-postgresql.")
    with postgresql_database() as url, tempfile.TemporaryDirectory() as scratch:
        asyncio.run(run(*arguments(200, 6), url, Path(scratch, "log")))
