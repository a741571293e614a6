"""Crowds on a real `nashville serve`, with 150 to 400 ms on every request and all limits on.

`python -m benchmarks.crowds [NAME[=SIZE] ...]`, or all of them. `PYTHONPATH=TREE` measures another
tree, such as an unpacked release. All traffic stays on loopback.
"""

import asyncio
import gc
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.crowds import daily_numbers, floods, nights
from benchmarks.crowds.stage import Stage
from benchmarks.support.report import Report

BENCHMARKS = {
    "new-dms": (partial(nights.play, takes_dms=True, paused=False), 250),
    "closed-dms": (partial(nights.play, takes_dms=False, paused=False), 100),
    "new-dms-resumed": (partial(nights.play, takes_dms=True, paused=True), 250),
    "closed-dms-resumed": (partial(nights.play, takes_dms=False, paused=True), 100),
    "check-in": (nights.check_in, 120),
    "picks": (daily_numbers.picks, 2_000),
    "charts": (floods.charts, 40),
    "exports": (floods.exports, 30),
}


async def run(benchmark, size, report):
    with tempfile.TemporaryDirectory() as folder:
        async with Stage(Path(folder)) as stage:
            await benchmark(stage, report, size)
            await stage.sum_up(report)


def main(chosen):
    report = Report()
    for name, _, size in chosen:
        if name not in BENCHMARKS or not (size or "1").isdecimal():
            sys.exit(f"Give NAME or NAME=SIZE. The names are: {', '.join(BENCHMARKS)}.")
    for name, _, size in chosen:
        benchmark, usual = BENCHMARKS[name]
        print(f"{name}, of {int(size or usual):,}", flush=True)
        start = time.time()
        asyncio.run(run(benchmark, int(size or usual), report))
        print(f"     took {time.time() - start:.0f} s\n", flush=True)
    report.finish()


if __name__ == "__main__":
    gc.freeze()  # A pause of the stand-in's own would be charged to the bot.
    main([each.partition("=") for each in sys.argv[1:] or BENCHMARKS])
