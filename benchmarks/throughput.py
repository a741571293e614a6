"""Committed moves a second, flat out, beside a bare echo bot; and whether memory stays flat.

`python -m benchmarks.throughput [HANDS]`. 250 four-person tables with DMs on bet as soon as they
are dealt in, with 64 presses in flight, and sit down anew every 25 hands. Every message is redrawn
as usual. The echo bot gets the same 64 presses at a time, before and after.
"""

import asyncio
import gc
import time

from benchmarks.support.echoes import echo_bot, press_for_an_echo
from benchmarks.support.players import SEATS, Four, cpu_seconds, mebibytes
from benchmarks.support.report import Report, arguments
from benchmarks.support.scratch import scratch_database
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn

GUILD, TABLES, HANDS_A_TABLE = 5, 250, 25
TIMER = 120  # Any longer, and each turn would come with a ping.
IN_FLIGHT, ECHO_SECONDS = 64, 10
SAMPLES = 10


async def echo_rate():
    async def press_on(user, end):
        answered = 0
        while time.time() < end:
            await press_for_an_echo(discord, user)
            answered += 1
        return answered

    async with StandIn([GUILD]) as discord, echo_bot(discord):
        end = time.time() + ECHO_SECONDS
        answers = await asyncio.gather(*(press_on(1 + n, end) for n in range(IN_FLIGHT)))
    return sum(answers) / ECHO_SECONDS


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
    """Returns moves a second, CPU seconds a move, and memory after each tenth of the hands."""
    async with StandIn([GUILD], any_dms=True) as discord, serving(discord, url, log) as process:
        fours = [Four(discord, GUILD, 1000 + n) for n in range(TABLES)]
        sitting = []
        for four in fours:
            sitting.append(asyncio.create_task(four.sit_down(hands=HANDS_A_TABLE, timer=TIMER)))
            await asyncio.sleep(0.22)
        await asyncio.gather(*sitting)
        turns, finished = asyncio.Semaphore(IN_FLIGHT // SEATS), asyncio.Semaphore(0)
        start, cpu, memory = time.time(), cpu_seconds(process.pid), []
        async with asyncio.TaskGroup() as group:
            playing = [group.create_task(play_on(four, turns, finished)) for four in fours]
            for _ in range(SAMPLES):
                for _ in range(hands // SAMPLES):
                    await finished.acquire()
                memory.append(mebibytes(process.pid))
            seconds, cpu = time.time() - start, cpu_seconds(process.pid) - cpu
            for task in playing:
                task.cancel()
    return SEATS * hands / seconds, cpu / (SEATS * hands), memory


async def run(hands, url, log):
    before = await echo_rate()
    moves, cpu, memory = await flat_out(hands, url, log)
    after = await echo_rate()
    report = Report()
    print(f"     echo bot: {before:,.0f} and {after:,.0f} answers a second")
    print(f"     {moves:,.0f} moves a second, at {1000 * cpu:.1f} ms of CPU each")
    print(f"     MiB after each {hands // SAMPLES:,} hands: {[round(each) for each in memory]}")
    report.at_least("against the echo bot", 2 * moves / (before + after), 0.25)
    report.at_most("memory at the end", memory[-1], 300, "MiB")
    report.at_most("against a fifth of the way in", memory[-1] / memory[1], 1.05, "times")
    audited = nashville("audit", NASHVILLE_DATABASE_URL=url)
    report.at_most("faults in the audit", audited.returncode, 0)
    report.finish()


if __name__ == "__main__":
    gc.freeze()
    with scratch_database() as (url, log):
        asyncio.run(run(*arguments(50_000), url, log))
