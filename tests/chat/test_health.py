import socket
from types import SimpleNamespace

import aiohttp
import pytest

from bot.chat.health import endpoints
from bot.config import MonitoringConfig
from engine.reading import BadInput


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken


@pytest.mark.parametrize("metrics", [False, True])
async def test_the_endpoints_follow_discord_and_the_database(club, listener, metrics):
    config = MonitoringConfig(port=listener.getsockname()[1], metrics=metrics)
    listener.close()
    client = SimpleNamespace(runner=club.runner, is_ready=lambda: True, latency=0.25, guilds=[1, 2])
    client.ws = SimpleNamespace(open=True)

    async def get(path):
        async with aiohttp.request("GET", f"http://127.0.0.1:{config.port}{path}") as response:
            return response.status, await response.text()

    async with endpoints(client, config):
        assert (await get("/health"))[0] == 200
        status, body = await get("/metrics")
        assert (status, "nashville_servers 2.0" in body) == (200 if metrics else 404, metrics)
        client.ws.open = False
        assert await get("/health") == (503, '{"discord": false, "database": true}')
        await club.sql("DROP TABLE notes")
        assert await get("/health") == (503, '{"discord": false, "database": false}')


async def test_a_taken_port_gets_a_plain_message(listener):
    with pytest.raises(BadInput, match="Cannot listen"):
        async with endpoints(None, MonitoringConfig(port=listener.getsockname()[1])):
            pass
