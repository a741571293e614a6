"""How long a process takes to start, and whether its memory stays flat.

`python -m benchmarks.footprint [HANDS]`. 250 four-person tables with DMs on bet as soon as they
are dealt in, with 64 presses in flight, and sit down anew every 25 hands.
"""

import asyncio
import gc
import time
from statistics import median

from benchmarks.support.players import SEATS, Four, mebibytes
from benchmarks.support.report import Report, arguments
from benchmarks.support.scratch import scratch_database
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn

GUILD, TABLES, HANDS_A_TABLE = 5, 250, 25
TIMER = 120  # Any longer, and each turn would come with a ping.
IN_FLIGHT, SAMPLES, STARTS = 64, 10, 5


async def seconds_to_connect(url, log):
    async with StandIn([GUILD]) as discord:
        began = time.perf_counter()
        async with serving(discord, url, log):
            return time.perf_counter() - began


async def play_on(four, turns, finished):
    while True:
        for hand in range(1, HANDS_A_TABLE + 1):
            await four.dealt(hand)
            async with turns:
                await asyncio.gather(*map(four.bet, four.users))
                await four.revealed(hand)
            four.responses.clear()
            finished.release()
        for message in (four.table, *four.dms.values()):
            four.discord.delete(message)  # Only to keep the stand-in small.
        await four.sit_down(hands=HANDS_A_TABLE, timer=TIMER)


async def flat_out(hands, url, log):
    """Returns the memory after each tenth of the hands."""
    async with StandIn([GUILD], any_dms=True) as discord, serving(discord, url, log) as process:
        fours = [Four(discord, GUILD, 1000 + n) for n in range(TABLES)]
        sitting = []
        for four in fours:
            sitting.append(asyncio.create_task(four.sit_down(hands=HANDS_A_TABLE, timer=TIMER)))
            await asyncio.sleep(0.22)
        await asyncio.gather(*sitting)
        turns, finished = asyncio.Semaphore(IN_FLIGHT // SEATS), asyncio.Semaphore(0)
        memory = []
        async with asyncio.TaskGroup() as group:
            playing = [group.create_task(play_on(four, turns, finished)) for four in fours]
            for _ in range(SAMPLES):
                for _ in range(hands // SAMPLES):
                    await finished.acquire()
                memory.append(mebibytes(process.pid))
            for task in playing:
                task.cancel()
    return memory


async def run(hands, url, log):
    report, starts = Report(), [await seconds_to_connect(url, log) for _ in range(STARTS)]
    report.at_most("from start to connected", median(starts), 2, "s")
    memory = await flat_out(hands, url, log)
    print(f"     MiB after each {hands // SAMPLES:,} hands: {[round(each) for each in memory]}")
    report.at_most("memory at the end", memory[-1], 300, "MiB")
    report.at_most("against a fifth of the way in", memory[-1] / memory[1], 1.05, "times")
    audited = nashville("audit", NASHVILLE_DATABASE_URL=url)
    report.at_most("faults in the audit", audited.returncode, 0)
    report.finish()


if __name__ == "__main__":
    gc.freeze()
    with scratch_database() as (url, log):
        asyncio.run(run(*arguments(50_000), url, log))
