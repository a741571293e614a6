"""What a move costs each process and PostgreSQL, when it is made by DM on another process's table.

`FSYNC=on .ci/with-postgresql python -m benchmarks.shards [TABLES] [HANDS]`. Two real `nashville
serve` processes share the database. Every press reaches shard 0, and shard 1 holds every table.
The echo bot then gets presses at the same pace.
"""

import asyncio
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.support.echoes import echo_bot, press_for_an_echo
from benchmarks.support.players import Four, cpu_seconds
from benchmarks.support.report import Report, arguments
from tests.databases import POSTGRESQL, postgresql_database
from tests.wire.faults.fleet import Database
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn

GUILD = 3 << 22  # On shard 1.
THINKING, IDLE_SECONDS, ECHOES = 8, 15, 400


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


async def cpu_during(work, pids, url):
    """Returns the work's result, its seconds, and the CPU seconds of each pid and of PostgreSQL."""

    async def so_far():
        backends = await Database(url).rows(
            "SELECT pid FROM pg_stat_activity WHERE pid != pg_backend_pid() "
            "AND backend_type != 'autovacuum worker'"
        )
        return np.array([*map(cpu_seconds, pids), sum(cpu_seconds(pid) for (pid,) in backends)])

    before, start = await so_far(), time.time()
    result = await work
    return result, time.time() - start, await so_far() - before


async def echo_cost(presses_a_second):
    async with StandIn([GUILD]) as discord, echo_bot(discord) as process:
        await press_for_an_echo(discord, 1)
        before = cpu_seconds(process.pid)
        for user in range(ECHOES):
            await asyncio.gather(
                press_for_an_echo(discord, 2 + user), asyncio.sleep(1 / presses_a_second)
            )
        return 1000 * (cpu_seconds(process.pid) - before) / ECHOES


async def run(tables, hands, url, log):
    def process(shard):
        return serving(discord, url, log, "--shard-count", "2", f"--shards={shard}", shards=[shard])

    async with StandIn([GUILD], any_dms=True) as discord, process(0) as first, process(1) as second:
        await asyncio.sleep(10)  # They load their solvers.
        pids = first.pid, second.pid
        *_, idle = await cpu_during(asyncio.sleep(IDLE_SECONDS), pids, url)
        fours = [Four(discord, GUILD, 1000 + n) for n in range(tables)]
        sitting = []
        for four in fours:
            sitting.append(asyncio.create_task(four.sit_down(hands=hands, timer=120)))
            await asyncio.sleep(0.4)
        await asyncio.gather(*sitting)
        for four in fours:
            four.responses.clear()
        playing = asyncio.gather(*(play(four, hands) for four in fours))
        delays, seconds, cpu = await cpu_during(playing, pids, url)
    report, crossing = Report(), 1000 * np.ravel(delays)
    moves, idle = len(crossing), idle / IDLE_SECONDS
    costs, echo = 1000 * (cpu - idle * seconds) / moves, await echo_cost(moves / seconds)
    ((fsync,),) = await Database(url).rows("SHOW fsync")
    print(f"     {moves:,} moves in {seconds:.0f} s, with fsync {fsync}")
    for who, cost, rest in zip(("shard 0", "shard 1", "PostgreSQL"), costs, idle, strict=True):
        print(f"     {who}: {cost:.2f} ms of CPU a move, over the {rest:.1%} of a core when idle")
    report.at_most(f"shard 0 against the echo bot's {echo:.2f} ms", costs[0] / echo, 2, "times")
    answers = 1000 * np.ravel([four.responses for four in fours])
    report.at_most("first response, p99", np.percentile(answers, 99), 250, "ms")
    report.at_most("press to table, p99", np.percentile(crossing, 99), 2000, "ms")
    report.at_most(f"429s, of {discord.counted:,} counted requests", discord.rate_limited, 0)
    audited = nashville("audit", NASHVILLE_DATABASE_URL=url)
    report.at_most("faults in the audit", audited.returncode, 0)
    report.finish()


if __name__ == "__main__":
    if not POSTGRESQL:
        sys.exit("Run this under .ci/with-postgresql.")
    with postgresql_database() as url, tempfile.TemporaryDirectory() as scratch:
        asyncio.run(run(*arguments(80, 4), url, Path(scratch, "log")))
