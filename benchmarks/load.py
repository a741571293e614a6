"""How many tables one process carries on SQLite, and what a move costs, beside another commit.

`python -m benchmarks.load [--beside COMMIT] [--pictures] [TABLES ...]`. The club grows to each
number of tables in turn, and is watched there, until the bot no longer carries it.
"""

import argparse
import asyncio
import gc

from benchmarks.support.club import club_night
from benchmarks.support.report import Report
from benchmarks.support.trees import ROOT, checked_out, running_from
from tests.wire.process import nashville

SETTLE_SECONDS, WATCH_SECONDS = 10, 40
P99_MS = 250


async def climb(stages, pictures, url, log):
    """Returns the reading at each number of tables that was carried."""
    carried = {}
    async with club_night(url, log, pictures=pictures) as club:
        for tables in stages:
            has_started = await club.grow(tables)
            await asyncio.sleep(SETTLE_SECONDS)
            reading = await club.watch(WATCH_SECONDS)
            waiting = "" if has_started else "; some were not dealt in within a minute"
            print(f"     {tables:,} tables: {reading}{waiting}", flush=True)
            if not has_started or reading.missed or reading.p99_ms > P99_MS:
                break
            carried[tables] = reading
    return carried


def measure(tree, given, report):
    with running_from(tree) as (url, log):
        carried = asyncio.run(climb(given.tables, given.pictures, url, log))
        audited = nashville("audit", NASHVILLE_DATABASE_URL=url)
        report.at_most("faults in the audit", audited.returncode, 0)
    return carried


def main():
    parser, report = argparse.ArgumentParser(description=__doc__), Report()
    parser.add_argument("tables", type=int, nargs="*", default=[250, 500, 750, 1000, 1250])
    parser.add_argument("--beside", metavar="COMMIT")
    parser.add_argument("--pictures", action="store_true")
    given = parser.parse_args()
    ours = measure(ROOT, given, report)
    report.at_least("tables carried", max(ours, default=0), 1000)
    if ours:
        report.at_most("peak memory", ours[max(ours)].peak_mebibytes, 300, "MiB")
    if given.beside:
        print(f"     {given.beside}:")
        with checked_out(given.beside) as tree:
            theirs = measure(tree, given, report)
        both = max(ours.keys() & theirs.keys())
        cost = ours[both].cpu_ms / theirs[both].cpu_ms
        report.at_most(f"CPU for a move, at {both:,} tables", cost, 0.5, "times")
        report.at_least("tables carried", max(ours) / max(theirs), 2, "times")
    report.finish()


if __name__ == "__main__":
    gc.freeze()  # A pause of the stand-in's own would be charged to the bot.
    gc.set_threshold(50_000, 50, 100)
    main()
