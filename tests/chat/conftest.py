import pytest

from tests.chat.server import simulated_server


@pytest.fixture
async def server(config):
    async with simulated_server(config) as server:
        yield server
