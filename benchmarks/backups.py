"""The longest wait of a move during the daily backup, through one real `nashville serve`.

`python -m benchmarks.backups [HANDS]`. Ten tables make about eight moves a second. A backup is made
due while they play, and the time runs until it has been copied and checked, and the oldest of seven
has been deleted. A move's wait runs from its press to its first response.
"""

import asyncio
import gc
import os
import shutil
import time

from benchmarks.long_jobs import OTHER, TABLES, play
from benchmarks.support import history
from benchmarks.support.players import Four
from benchmarks.support.report import Report, arguments
from benchmarks.support.scratch import scratch_database
from bot.config import Config
from bot.services.core.runner import running
from bot.storage.upkeep import KEPT, daily_backups
from tests.wire.process import serving
from tests.wire.stand_in import StandIn

PATIENCE = 900


def past_backups(database):
    """Returns the oldest of a week's, which is of full size, and one that makes none due."""
    database.backup_folder.mkdir()
    stamps = [f"2020-01-0{day + 1}T000000Z" for day in range(KEPT)]
    stamps.append(time.strftime("%Y-%m-%dT%H%M%SZ", time.gmtime()))
    paths = [database.backup_folder / f"{database.path.name}.daily-{each}" for each in stamps]
    for path in paths:
        path.touch()
    shutil.copy(database.path, paths[0])
    os.sync()
    return paths[0], paths[-1]


async def longest_wait(report, what, fours, job):
    for four in fours:
        four.responses.clear()
    began = time.time()
    await job
    seconds = time.time() - began
    await asyncio.sleep(5)  # For the deletion, and the moves that are still waiting.
    waits = [each for four in fours for each in four.responses]
    name = f"{what}, {seconds:.1f} s: longest of {len(waits)} moves"
    report.at_most(name, 1000 * max(waits), 250, "ms")


async def until_gone(path):
    async with asyncio.timeout(PATIENCE):
        while path.exists():  # noqa: ASYNC110
            await asyncio.sleep(0.2)


async def run(hands, url, log):
    report = Report()
    async with running(Config(database={"url": url})) as runner:
        await runner.transact(history.fill, hands)
    database = runner.database
    oldest, todays = past_backups(database)
    print(f"     {hands:,} past hands, in {database.path.stat().st_size >> 20:,} MiB")
    discord = StandIn([1, OTHER], rate_limits=False, any_dms=True)
    async with discord, serving(discord, url, log), asyncio.TaskGroup() as group:
        fours = [Four(discord, OTHER, 1000 + n) for n in range(TABLES)]
        await asyncio.gather(*(four.sit_down(hands=100) for four in fours))
        playing = [group.create_task(play(four, n / 2)) for n, four in enumerate(fours)]
        await asyncio.sleep(15)  # The first hands also warm the process up.
        await longest_wait(report, "no backup", fours, asyncio.sleep(20))
        todays.unlink()
        await longest_wait(report, "the daily backup", fours, until_gone(oldest))
        for each in playing:
            each.cancel()
    report.at_most("backups kept", len(daily_backups(database)), KEPT)
    report.finish()


if __name__ == "__main__":
    gc.freeze()  # A pause of the stand-in's own would be charged to the bot.
    with scratch_database() as (url, log):
        asyncio.run(run(*arguments(1_000_000), url, log))
