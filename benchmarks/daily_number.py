"""A daily number of 5,000 entries, from the close to a reveal that is ready to send."""

import asyncio
import random
import time

from benchmarks.support.report import Report
from benchmarks.support.scratch import scratch_runner
from bot.chat.api.render import message_parts
from bot.screens.charts import histogram_chart
from bot.screens.rounds.results import result_screen
from bot.services.competitions import dailies
from bot.services.people.members import Caller
from bot.services.rounds import results
from engine.solvers import prize
from tests.dailies import enter_puzzle

ENTRIES = 5_000


def enter(tx, numbers):
    for user, number in enumerate(numbers):
        caller = Caller(str(user), f"{user:_>32}", 1, str(user))
        enter_puzzle(tx, caller, 10, "number", str(number))


async def measure(report):
    mix = prize.equilibrium(ENTRIES)[""]
    numbers = random.Random(1).choices(mix.actions, mix.rows[0], k=ENTRIES)
    async with scratch_runner() as runner:
        await runner.transact(enter, numbers)
        runner.clock.now += 86_400
        await runner.compute(histogram_chart, {1: 2}, None)  # Fonts are loaded only once.
        start = time.perf_counter()
        await runner.transact(dailies.advance, 1)
        report.at_most("settling", time.perf_counter() - start, 2, "s")
        result = await runner.read(results.result, 1, 1)
        screen = result_screen(result)
        chart = await runner.compute(screen.picture.draw)
        (embed,) = message_parts(screen)["embeds"]
        report.at_most("settling and drawing the reveal", time.perf_counter() - start, 2, "s")
    assert (result.entrants, result.round.prize) == (ENTRIES, 1_000)
    report.at_most("the reveal's text", len(embed), 4_096, "characters")
    report.at_most("the chart's description", len(chart.alt), 1_024, "characters")
    report.at_most("the chart", len(chart.png) / 1024, 10 * 1024, "KiB")


if __name__ == "__main__":
    report = Report()
    asyncio.run(measure(report))
    report.finish()
