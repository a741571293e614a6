"""Runs the examples of the two pages for operators, and holds their numbers to the code.

`.ci/installs` runs those that install, and `tests/release/test_upgrade.py` the way back.
"""

import asyncio
import json
import os
import re
import signal
import socket
from contextlib import AsyncExitStack
from pathlib import Path

import aiohttp
import pytest

from bot.chat import health
from bot.chat.delivery import crowding, redraw, strain
from bot.chat.interactions import relay
from bot.storage import backups, sqlite, upkeep
from tests.cli.test_doctor import WithServers
from tests.cli.test_init import at_a_terminal
from tests.databases import postgresql_database
from tests.manual import DOCS, example
from tests.wire.process import NASHVILLE, nashville, serving
from tests.wire.stand_in import TOKEN, StandIn

pytestmark = pytest.mark.slow

PAGE = " ".join((DOCS / "operators.md").read_text("utf-8").split())


async def start(lines, environment):
    path = f"{Path(NASHVILLE).parent}{os.pathsep}{os.environ['PATH']}"
    return await asyncio.create_subprocess_exec(
        "sh", "-ec", lines, env=os.environ | environment | {"PATH": path}
    )


async def succeeds(lines, environment):
    return await (await start(lines, environment)).wait() == 0


async def test_from_nothing_to_a_running_bot_then_a_backup_and_back(tmp_path):
    first, second = map(str.strip, example("first-run", "init").strip().splitlines())
    async with WithServers() as discord:
        addresses = {name: value for name, value in discord.environment.items() if "URL" in name}
        assert first == "nashville init"
        assert (await at_a_terminal(addresses, f"{TOKEN}\n"))[0] == 0
        bot = await start(f"exec {second}", addresses)
        try:
            await discord.until(lambda: discord.sockets)
            assert await succeeds(example("operators", "backup friday.db"), addresses)
        finally:
            bot.send_signal(signal.SIGTERM)
            await bot.wait()
        assert await succeeds(example("operators", "restore friday.db"), addresses)
    assert (tmp_path / "hands.csv").read_text().startswith("id,")
    assert (tmp_path / "data/nashville/nashville.db.replaced-1").exists()


async def test_moving_to_postgresql_and_splitting_the_shards(postgresql_template, tmp_path):
    assert nashville("play", "--hands", "1", typed="40\n").returncode == 0
    with postgresql_database() as url:
        copying = example("operators", "copy-to").replace("postgresql://user@host/name", url)
        assert await succeeds(copying, {})
        async with StandIn() as discord, AsyncExitStack() as stack:
            for shard, line in enumerate(example("operators", "--shards").splitlines()):
                flags = line.removeprefix("nashville serve").split()
                await stack.enter_async_context(
                    serving(discord, url, tmp_path / "log", *flags, shards=[shard])
                )
            assert discord.sockets.keys() >= {0, 1}


async def test_the_metrics_are_those_that_are_listed(sqlite_config, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = example("operators", "[monitoring]").replace("8080", str(port))
    (tmp_path / "config.toml").write_text(settings)
    async with (
        StandIn() as discord,
        serving(discord, sqlite_config.database.url, tmp_path / "log"),
        aiohttp.request("GET", f"http://127.0.0.1:{port}/metrics") as response,
    ):
        served = set(re.findall(r"^nashville_\w+", await response.text(), re.MULTILINE))
    assert served - {"nashville_shed_created"} == set(re.findall(r"nashville_\w+", PAGE))


def test_the_exports_have_the_fields_that_are_shown():
    hand, balance, _ = map(json.loads, example("operators", '"payoff"').splitlines())
    nashville("play", "--hands", "1", typed="40\n")
    found = json.loads(nashville("export", "hands").stdout)
    assert (list(found), list(found["seats"][0])) == (list(hand), list(hand["seats"][0]))
    assert list(json.loads(nashville("export", "balances").stdout)) == list(balance)


def test_the_numbers_are_the_codes():
    stated = [
        f"SQLite {'.'.join(map(str, sqlite.OLDEST))} or later",
        f"a backup every {upkeep.DAY // upkeep.HOUR} hours",
        f"under {backups.SPARE_BYTES >> 20} MiB free",
        f"at most {upkeep.LOOK_SECONDS} seconds behind",
        f"not answered after {relay.PATIENCE_SECONDS} seconds",
        f"takes over {health.DATABASE_SECONDS} seconds",
        *(f"| {level:d} | {lag * 1000:.0f} ms |" for level, lag in strain.LAG_SECONDS.items()),
        f"more than {crowding.MOST_SUBJECTS} tables",
        f"waits up to {redraw.SHED_SECONDS} seconds",
        f"allows {strain.LATE_PRESS_SECONDS} more seconds",
        f"{strain.FEWEST_TABLES} or more busy tables",
        f"over {strain.LONGEST_BACKLOG_SECONDS:.0f} seconds at the rate limit",
        f"lasts for {strain.HOLD_SECONDS} seconds",
    ]
    assert [each for each in stated if each not in PAGE] == []
