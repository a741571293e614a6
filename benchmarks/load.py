"""What a move costs, and how many tables one process carries on SQLite, beside another commit.

`python -m benchmarks.load [--beside COMMIT] [--pictures] [TABLES ...]`. The club grows to each
number of tables in turn, and is watched there, until the bot no longer carries it. A move's
requests and CPU, and the share of reveals with a picture, are judged at the first number.
For the CPU, both commits play at once, since a processor's speed can change within minutes.
"""

import argparse
import asyncio
import gc
from contextlib import AsyncExitStack
from math import nan
from typing import NamedTuple

from benchmarks.support.club import Reading, club_night
from benchmarks.support.report import Report
from benchmarks.support.trees import ROOT, checked_out, running_from
from tests.wire.process import nashville

STAGES = [250, 445, 500, 560, 625, 700, 785, 875, 980, 1100, 1235, 1385, 1550]
"""From the second on, three steps make 1.4 times the tables."""
STAGES_WITH_PICTURES = [100, 500, 700, 980]
SETTLE_SECONDS, WATCH_SECONDS = 6, 30
P99_MS, REVEAL_P99_MS = 250, 1_000
"""Reveals are judged too, or a bot could keep its answers quick by letting them wait."""


class Climb(NamedTuple):
    readings: dict[int, Reading]
    carried: int

    @property
    def moves_a_second(self):
        return self.readings[self.carried].moves_a_second if self.carried else nan


async def climb(given, url, log):
    readings, carried = {}, 0
    async with club_night(url, log, pictures=given.pictures) as club:
        for tables in given.tables:
            has_started = await club.grow(tables)
            # The first size gives the ratios, so it has longer to settle and is watched for longer.
            care = 1 if readings else 2
            await asyncio.sleep(care * SETTLE_SECONDS)
            readings[tables] = reading = await club.watch(care * given.watch)
            print(f"     {tables:,} tables: {reading}", flush=True)
            if not has_started:
                print("         some were not dealt in within a minute")
            is_quick = reading.p99_ms <= P99_MS and reading.reveal_p99_ms <= REVEAL_P99_MS
            if not has_started or reading.missed or not is_quick:
                break
            carried = tables
        else:
            print("         it carried every size, so its limit was not found")
    return Climb(readings, carried)


async def side_by_side(trees, given):
    """A reading of each, at the first size."""
    async with AsyncExitStack() as stack:
        clubs = []
        for tree in trees:
            night = club_night(*stack.enter_context(running_from(tree)), pictures=given.pictures)
            clubs.append(await stack.enter_async_context(night))
        await asyncio.gather(*(club.grow(given.tables[0]) for club in clubs))
        await asyncio.sleep(2 * SETTLE_SECONDS)
        return await asyncio.gather(*(club.watch(2 * given.watch) for club in clubs))


def measure(tree, given, report):
    with running_from(tree) as (url, log):
        climbed = asyncio.run(climb(given, url, log))
        report.at_most("errors in the log", log.read_text().count(" ERROR "), 0)
        audited = nashville("audit", NASHVILLE_DATABASE_URL=url)
        report.at_most("faults in the audit", audited.returncode, 0)
    return climbed


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=int, nargs="*")
    parser.add_argument("--beside", metavar="COMMIT")
    parser.add_argument("--pictures", action="store_true")
    parser.add_argument(
        "--watch",
        type=int,
        default=WATCH_SECONDS,
        metavar="SECONDS",
        help="at each size, and twice as long at the first",
    )
    given = parser.parse_args()
    given.tables = sorted(given.tables or (STAGES_WITH_PICTURES if given.pictures else STAGES))
    return given


def main():
    given, report = read_arguments(), Report()
    ours, size = measure(ROOT, given, report), given.tables[0]
    first, there = ours.readings[size], f"at {size:,} tables"
    if given.pictures:
        report.at_least(f"reveals with their picture, {there}", 100 * first.pictured[-1], 95, "%")
    else:
        report.at_most(f"requests a move, {there}", first.requests_a_move, 2.8)
    most = ours.carried or size
    report.at_most(f"peak memory, at {most:,}", ours.readings[most].peak_mebibytes, 300, "MiB")
    if given.beside:
        print(f"     {given.beside}:")
        with checked_out(given.beside) as tree:
            theirs = measure(tree, given, report)
            here, beside = asyncio.run(side_by_side([ROOT, tree], given))
        print(f"     side by side: {here.cpu_ms:.2f} ms of CPU, and {beside.cpu_ms:.2f}")
        report.at_most(f"CPU a move, {there}", here.cpu_ms / beside.cpu_ms, 0.7, "times")
        # The first size stands far below the rest, so it says nothing of the other's limit.
        gain = ours.carried / theirs.carried if theirs.carried > size else nan
        report.at_least(
            f"tables carried, {ours.carried:,} against {theirs.carried:,}", gain, 1.4, "times"
        )
        print(f"     moves carried: {ours.moves_a_second / theirs.moves_a_second:.2f} times")
    report.finish()


if __name__ == "__main__":
    gc.freeze()  # A pause of the stand-in's own would be charged to the bot.
    gc.set_threshold(50_000, 50, 100)
    main()
