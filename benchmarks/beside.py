"""The working tree beside another commit, in one run: `python -m benchmarks.beside COMMIT`.

Both run as real `nashville` processes, on the same libraries and against the same stand-in. They
take turns, so that a change in the machine's load falls on both alike.
"""

import asyncio
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.support.report import Report
from benchmarks.throughput import GUILD, flat_out
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn

ROOT = Path(__file__).parents[1]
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
            os.environ["PYTHONPATH"] = str(tree)
            with tempfile.TemporaryDirectory() as folder:
                figures[tree].append(measure(f"sqlite:///{folder}/db", Path(folder, "log")))
    return zip(*(map(median, zip(*runs, strict=True)) for runs in figures.values()), strict=True)


def main(commit, other):
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=other, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", other, ROOT / "bot", ROOT / "engine"])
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
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
