"""The working tree beside another commit, in one run: `python -m benchmarks.beside COMMIT`.

Both run as real `nashville` processes, on the same libraries and against the same stand-in. They
take turns, so that a change in the machine's load falls on both alike.
"""

import asyncio
import resource
import sys
import time
from statistics import median

from benchmarks.support.report import Report
from benchmarks.support.trees import ROOT, checked_out, running_from
from benchmarks.throughput import GUILD, flat_out
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn

HANDS = 8_000


def playing(url, log):
    moves, cpu, _ = asyncio.run(flat_out(HANDS, url, log))
    return 1000 / moves, 1000 * cpu


def seconds_to_connect(url, log):
    async def start():
        async with StandIn([GUILD]) as discord:
            began = time.perf_counter()
            async with serving(discord, url, log):
                return [time.perf_counter() - began]

    asyncio.run(start())  # The first start also makes the database.
    return asyncio.run(start())


def simulating(hands):
    def cpu_seconds(url, log):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run = nashville("simulate", "sealed-poker", "--bots", "nash,nash", "--hands", str(hands))
        run.check_returncode()
        return [sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before]

    return cpu_seconds


def medians(measure, other, turns):
    """For each figure that `measure` gives: its median for `other`, and for the working tree."""
    figures = {other: [], ROOT: []}
    for turn in range(turns):
        for tree in list(figures)[:: -1 if turn % 2 else 1]:
            with running_from(tree) as (url, log):
                figures[tree].append(measure(url, log))
    return zip(*(map(median, zip(*runs, strict=True)) for runs in figures.values()), strict=True)


def main(other):
    report = Report()
    for measure, turns, *names in [
        (seconds_to_connect, 10, "seconds from start to connected"),
        (simulating(1), 10, "CPU seconds to simulate one hand"),
        (simulating(500_000), 4, "CPU seconds to simulate 500,000"),
        (playing, 2, "ms between committed moves", "ms of CPU for a move"),
    ]:
        for name, (theirs, ours) in zip(names, medians(measure, other, turns), strict=True):
            report.at_most(name, ours / theirs, 1.05, f"times: {ours:.3g} against {theirs:.3g}")
    report.finish()


if __name__ == "__main__":
    with checked_out(sys.argv[1]) as tree:
        main(tree)
