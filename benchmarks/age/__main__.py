"""Every command at two years against one month, and then the month's last midnight.

`python -m benchmarks.age [--keep FOLDER] [--servers N] [--members N] [--only PART]`. Building the
databases takes minutes, so `--keep` saves them for the next run. All traffic stays on loopback.
"""

import argparse
import asyncio
import gc
import shutil
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

from benchmarks.age import commands, midnight
from benchmarks.crowds.stage import Stage
from benchmarks.support import aged
from benchmarks.support.report import Report


@asynccontextmanager
async def staged(database, large, servers):
    """A stage with a copy of the database, and all of its servers."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        await asyncio.to_thread(shutil.copy, database, folder / "nashville.db")
        # Today's backup counts as made. `benchmarks.backups` measures that.
        made = time.strftime("nashville.db.daily-%Y-%m-%dT%H%M%SZ", time.gmtime())
        (folder / made).touch()
        async with Stage(folder) as stage:
            stage.environment["NASHVILLE_BACKUP_FOLDER"] = name
            for place in [(large.guild, large.channel), *aged.places(servers)]:
                stage.add_server(*place)
            stage.member(large.guild, large.users[-1]).is_moderator = True
            yield stage


async def measure(report, folder, servers, members, only):
    start, large = time.time(), aged.large_server(members)
    young, old = (folder / f"{servers}-{members}-{age}.db" for age in ("young", "old"))
    await aged.aged_databases({young: 1, old: aged.MONTHS}, servers, large)
    print(f"     {old.stat().st_size / 2**20:,.0f} MiB, ready in {time.time() - start:.0f} s")
    gc.freeze()  # A pause of the stand-in's own would be charged to the bot.
    if only != "midnight":
        async with staged(young, large, servers) as first, staged(old, large, servers) as second:
            await commands.compare(report, first, second, large)
    if only != "commands":
        async with staged(old, large, servers) as stage:
            await midnight.measure(report, stage, large, servers)
            await stage.sum_up(report)
    print(f"     took {time.time() - start:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--servers", type=int, default=aged.SERVERS)
    parser.add_argument("--members", type=int, default=aged.MEMBERS)
    parser.add_argument("--only", choices=["commands", "midnight"])
    given, report = parser.parse_args(), Report()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := given.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        asyncio.run(measure(report, folder, given.servers, given.members, given.only))
    report.finish()
