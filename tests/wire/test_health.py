import asyncio
import socket

import aiohttp
import pytest

from bot.chat.health import endpoints
from bot.config import MonitoringConfig
from engine.reading import BadInput
from tests.wire.process import serving
from tests.wire.stand_in import StandIn

pytestmark = pytest.mark.slow  # Each test starts a process.


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken


async def get(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
        return response.status, await response.text()


async def test_the_endpoints_follow_discord_and_the_database(club, config, listener, tmp_path):
    port = listener.getsockname()[1]
    listener.close()
    (tmp_path / "config.toml").write_text(f"[monitoring]\nport = {port}\nmetrics = true")

    async def health_becomes(*wanted):
        async with asyncio.timeout(20):
            while await get(port, "/health") != wanted:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async with StandIn([1, 2]) as discord, serving(discord, config.database.url, tmp_path / "log"):
        await health_becomes(200, '{"discord": true, "database": true}')
        _, metrics = await get(port, "/metrics")
        for line in ("servers 2.0", "loop_lag_seconds ", "rate_limit_share ", "shedding 0.0"):
            assert f"\nnashville_{line}" in metrics
        assert 'nashville_shed_total{what="new_tables"} 0.0' in metrics
        await discord.__aexit__()
        await health_becomes(503, '{"discord": false, "database": true}')
        await club.sql("DROP TABLE notes")
        await health_becomes(503, '{"discord": false, "database": false}')


async def test_metrics_are_off_unless_asked_for(listener):
    port = listener.getsockname()[1]
    listener.close()
    async with endpoints(None, MonitoringConfig(port=port)):
        assert (await get(port, "/metrics"))[0] == 404


async def test_a_taken_port_gets_a_plain_message(listener):
    with pytest.raises(BadInput, match="Cannot listen"):
        async with endpoints(None, MonitoringConfig(port=listener.getsockname()[1])):
            pass
