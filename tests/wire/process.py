"""Runs the real `nashville` command."""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

NASHVILLE = str(Path(sys.executable).with_name("nashville"))


def nashville(*arguments, typed="", **environment):
    return subprocess.run(
        [NASHVILLE, *arguments],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"COLUMNS": "200"} | environment,
        timeout=120,
    )


@asynccontextmanager
async def serving(discord, database_url, log, *arguments, shards=(0,)):
    """Yields the process once it has connected to the stand-in."""
    with log.open("a") as output:
        process = await asyncio.create_subprocess_exec(
            *(NASHVILLE, "serve", *arguments),
            env=os.environ | discord.environment | {"NASHVILLE_DATABASE_URL": database_url},
            stdout=output,
            stderr=output,
        )
    try:
        await discord.until(lambda: all(shard in discord.sockets for shard in shards))
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
        for shard in shards:
            discord.sockets.pop(shard, None)
