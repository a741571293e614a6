"""Four-person tables through one real `nashville serve` on SQLite, with Discord's limits enforced.

`python -m benchmarks.load [TABLES] [HANDS]`. Tables start a quarter of a second apart, each in its
own channel, with DMs on and a hand every 20 s. The limit on new DMs is lifted, so that all have
one. All traffic stays on loopback.
"""

import asyncio
import gc
import random
import time

import numpy as np

from benchmarks.support.players import SEATS, Four, cpu_seconds, mebibytes
from benchmarks.support.report import Report, arguments
from benchmarks.support.scratch import scratch_database
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn

GUILD = 5
STAGGER, THINKING = 0.25, 16


async def play(four, hands, delay):
    """Returns how long each hand took from its last move until all five messages showed it."""
    choices, reveals = random.Random(four.channel), []
    await asyncio.sleep(delay)
    await four.sit_down(hands=hands)
    for hand in range(1, hands + 1):
        await four.dealt(hand)
        times = [THINKING, *(choices.uniform(1, THINKING) for _ in range(SEATS - 1))]
        last_move = max(await asyncio.gather(*map(four.bet, four.users, times)))
        await four.revealed(hand)
        reveals.append(time.time() - last_move)
    return reveals


async def run(tables, hands, url, log):
    report = Report()
    async with StandIn([GUILD], any_dms=True) as discord:
        start = time.time()
        async with serving(discord, url, log) as process:
            report.at_most("start to connected", time.time() - start, 2, "s")
            fours = [Four(discord, GUILD, 1000 + n) for n in range(tables)]
            playing = (play(four, hands, n * STAGGER) for n, four in enumerate(fours))
            played = await asyncio.gather(*playing, return_exceptions=True)
            seconds, peak = cpu_seconds(process.pid), mebibytes(process.pid, "VmHWM")
    stuck = [each for each in played if isinstance(each, Exception)]
    reveals = [each for table in played if table not in stuck for each in table]
    responses = [each for four in fours for each in four.responses]
    print(f"     {len(reveals):,} hands, {discord.rate_limited} requests answered with a 429")
    print(f"     {1000 * seconds / len(responses):.1f} ms of CPU a press, all work included")
    print(f"     first response, median: {1000 * np.median(responses):.1f} ms")
    report.at_most("tables that did not finish", len(stuck), 0)
    report.at_most("missed 3 s deadlines", sum(each >= 3 for each in responses), 0)
    report.at_most("first response, p99", 1000 * np.percentile(responses, 99), 250, "ms")
    report.at_most("last move to reveal, p99", np.percentile(reveals, 99), 2, "s")
    report.at_most("counted requests a hand", discord.counted / len(reveals), 1.5)
    report.at_most("peak memory", peak, 250, "MiB")
    audited = nashville("audit", NASHVILLE_DATABASE_URL=url)
    report.at_most("faults in the audit", audited.returncode, 0)
    report.finish()


if __name__ == "__main__":
    gc.freeze()  # A pause of the stand-in's own would be charged to the bot.
    with scratch_database() as (url, log):
        asyncio.run(run(*arguments(500, 30), url, log))
