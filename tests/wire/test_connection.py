"""What a real process does when the gateway turns it away, forgets it, or is down."""

import asyncio
import time

from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn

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
