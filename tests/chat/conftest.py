import os

import pytest

from tests.chat.server import simulated_server
from tests.languages.pseudo import disguised_server


@pytest.fixture
async def server(config):
    simulated = disguised_server if os.environ.get("NASHVILLE_TEST_PSEUDO") else simulated_server
    async with simulated(config) as server:
        yield server
