"""What a real process does when the gateway or the database fails it."""

import asyncio
import os
import time
from contextlib import asynccontextmanager, suppress

import asyncpg
import pytest
from sqlalchemy import make_url

from bot.storage.shard_locks import MIGRATION_LOCK
from tests.wire.process import NASHVILLE, nashville, serving
from tests.wire.stand_in import StandIn

pytestmark = pytest.mark.slow  # Each test starts a process.

STAYS, LEAVES = 5, 6


async def eventually(look):
    """For what the stand-in does not see, such as the database or the log."""
    async with asyncio.timeout(30):
        while not (found := await look()):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    return found


async def test_too_few_shards_get_one_plain_message(config):
    async with StandIn() as discord:
        discord.gateway.least_shards = 2
        environment = discord.environment | {"NASHVILLE_DATABASE_URL": config.database.url}
        result = await asyncio.to_thread(nashville, "serve", **environment)
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)
    assert "Raise --shard-count" in result.stderr


async def test_a_removal_between_two_logins_starts_that_servers_deletion(club, tmp_path):
    club.runner.clock = time.time
    for guild in (STAYS, LEAVES):
        await club.member("ann", guild)
    url = club.runner.config.database.url
    async with StandIn([STAYS, LEAVES]) as discord, serving(discord, url, tmp_path / "log"):
        discord.gateway.guilds.remove(LEAVES)
        await discord.gateway.end_session(0)
        assert await eventually(lambda: club.sql("SELECT guild_id FROM departures")) == [(LEAVES,)]


async def test_it_outlasts_a_gateway_that_is_down_and_can_be_stopped_meanwhile(config, tmp_path):
    log = tmp_path / "log"

    async def is_waiting():
        return "The gateway is down. Trying again" in log.read_text()

    async with StandIn() as discord, serving(discord, config.database.url, log) as process:
        discord.gateway.troubles = ["unavailable", "no hello"]
        await discord.gateway.drop(0)
        await eventually(is_waiting)
        process.terminate()
        assert await process.wait() == 0


@asynccontextmanager
async def relayed(url):
    """Yields another URL for the database, and an event after which that one passes nothing on."""
    real, silent, lines = make_url(url), asyncio.Event(), []

    async def copy(reader, writer):
        with suppress(ConnectionError):
            while (chunk := await reader.read(2**16)) and not silent.is_set():
                writer.write(chunk)

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(real.host, real.port)
        lines.extend([writer, far_writer])
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    listener = await asyncio.start_server(relay, "127.0.0.1", 0)
    near = real.set(host="127.0.0.1", port=listener.sockets[0].getsockname()[1])
    try:
        yield near.render_as_string(hide_password=False), silent
    finally:
        for each in (listener, *lines):
            each.close()


async def test_it_stops_even_if_the_database_never_answers(postgresql_config, tmp_path):
    async with (
        relayed(postgresql_config.database.url) as (url, silent),
        StandIn([STAYS]) as discord,
        serving(discord, url, tmp_path / "log") as process,
    ):
        await (await discord.slash(11, STAYS, 50, "balance")).answered
        silent.set()
        await (await discord.slash(11, STAYS, 50, "daily")).answered  # Only deferred.
        process.terminate()
        assert await asyncio.wait_for(process.wait(), 20) == 0


async def test_it_stops_while_waiting_for_another_process_to_migrate(postgresql_config):
    url = postgresql_config.database.url
    migrating = await asyncpg.connect(url)
    await migrating.execute("SELECT pg_advisory_lock($1::bigint)", MIGRATION_LOCK)
    waiting = "SELECT pid FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
    async with StandIn() as discord:
        environment = os.environ | discord.environment | {"NASHVILLE_DATABASE_URL": url}
        process = await asyncio.create_subprocess_exec(NASHVILLE, "serve", env=environment)
        try:
            await eventually(lambda: migrating.fetchval(waiting))
            process.terminate()
            assert await asyncio.wait_for(process.wait(), 20) == 0
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await migrating.close()
