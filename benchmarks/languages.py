"""What a move costs in a translated server, against an English one.

`python -m benchmarks.languages [LOCALE]`. Two processes play the same club at the same time, so
that a change in the machine's load falls on both alike.
"""

import asyncio
import sys

from benchmarks.support.club import club_night
from benchmarks.support.report import Report
from benchmarks.support.trees import ROOT, running_from

TABLES, SETTLE_SECONDS, WATCH_SECONDS = 120, 15, 150


async def reading_in(locale):
    with running_from(ROOT) as (url, log):
        async with club_night(url, log, locale=locale) as club:
            assert await club.grow(TABLES)
            await asyncio.sleep(SETTLE_SECONDS)
            reading = await club.watch(WATCH_SECONDS)
    print(f"     {locale}: {reading}")
    return reading


async def main(locale="es-ES"):
    english, translated = await asyncio.gather(reading_in("en-US"), reading_in(locale))
    report = Report()
    report.at_most(f"CPU for a move in {locale}", translated.cpu_ms / english.cpu_ms, 1.05, "times")
    return report


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:])).finish()
