"""Runs the manual's shell examples, and holds the operators' numbers to the code.

`.ci/installs` runs those that install, and `tests/release/test_upgrade.py` the way back.
"""

import asyncio
import json
import os
import re
import shutil
import signal
import socket
from contextlib import AsyncExitStack
from pathlib import Path
from subprocess import DEVNULL

import aiohttp
import pytest

from bot.chat.delivery import strain
from bot.storage import backups, sqlite, upkeep
from tests.cli.test_doctor import WithServers
from tests.cli.test_init import at_a_terminal
from tests.databases import postgresql_database
from tests.manual import ROOT, example, prose
from tests.wire.process import NASHVILLE, nashville, serving
from tests.wire.stand_in import TOKEN, StandIn

pytestmark = pytest.mark.slow

PAGE = prose("operators")


async def start(lines, environment):
    path = f"{Path(NASHVILLE).parent}{os.pathsep}{os.environ['PATH']}"
    return await asyncio.create_subprocess_exec(
        "sh", "-ec", lines, env=os.environ | environment | {"PATH": path}, stdin=DEVNULL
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


def test_the_fields_of_the_standings_are_listed():
    (line,) = re.findall(r"- `standings` has (.+?)\.", PAGE)
    nashville("play", "--hands", "1", typed="40\n")
    heading = nashville("export", "standings", "--format", "csv").stdout.splitlines()[0]
    assert re.findall(r"`(\w+)`", line) == heading.lstrip("\ufeff").split(",")


async def test_solving(tmp_path, capfd):
    assert await succeeds(example("games", "nashville solve"), {})
    assert (tmp_path / "poker.png").read_bytes().startswith(b"\x89PNG")
    (printed,) = [each for each in capfd.readouterr().out.splitlines() if each.startswith("{")]
    assert all(f"`{key}`" in prose("games") for key in json.loads(printed))


async def test_simulating_with_house_bots_and_with_files(tmp_path, capfd):
    for name in ("mine.py", "yours.py"):
        (tmp_path / name).write_text(example("opponents", "def choose"))
    assert await succeeds(example("opponents", "partner,partner"), {})
    assert await succeeds(example("opponents", "mine.py,nash"), {})
    printed = capfd.readouterr().out
    assert all(each in printed for each in ("partner", '"stderr"', "yours.py", "Your hand"))


async def test_checking_a_receipt(capfd):
    nashville("play", "--hands", "1", typed="40\n")
    assert await succeeds(example("fairness", "nashville verify"), {})
    assert "fingerprint" in capfd.readouterr().out.lower()


async def test_the_readmes_lines_for_a_clone(tmp_path, capfd):
    """With this environment standing for the one that `./run` builds, which `.ci/run` tests."""
    for name in ("run", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (programs := tmp_path / ".venv/bin").mkdir(parents=True)
    for name in ("python", "nashville", "pytest"):
        (programs / name).write_text(f'#!/bin/sh\nexec {Path(NASHVILLE).with_name(name)} "$@"')
    (programs / "pip").write_text("#!/bin/sh")
    for each in programs.iterdir():
        each.chmod(0o700)
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/test_one.py").write_text("def test_one(): pass")
    assert await succeeds(example("README", "./run test"), {})
    printed = capfd.readouterr().out
    assert "Your hand" in printed and "1 passed" in printed


def test_the_numbers_are_the_codes():
    stated = [
        f"SQLite {'.'.join(map(str, sqlite.OLDEST))} or later",
        f"a backup every {upkeep.DAY // upkeep.HOUR} hours",
        f"under {backups.SPARE_BYTES >> 20} MiB free",
        *(
            f"| {level:d} | {lag * 1000:.0f} ms | {strain.WAIT_SECONDS[level] * 1000:.0f} ms |"
            for level, lag in strain.LAG_SECONDS.items()
        ),
        f"over {strain.MOST_CPU_FOR_PICTURES:.0%} of a core",
        f"allow {strain.LATE_PRESS_SECONDS} more seconds",
        f"{strain.FEWEST_TABLES} or more busy tables",
        f"over {strain.LONGEST_BACKLOG_SECONDS:.0f} seconds at Discord's rate limit",
    ]
    assert [each for each in stated if each not in PAGE] == []
