import asyncio

import pytest

from bot.services.runner import running
from bot.storage.claim import claimed
from engine.reading import BadInput


async def test_only_one_process_serves_a_database_at_a_time(config):
    async with running(config) as first, running(config) as second:
        async with claimed(first.database):
            with pytest.raises(BadInput, match="already serving"):
                async with claimed(second.database):
                    pass
        await asyncio.sleep(0.2)  # PostgreSQL notices a closed connection a moment later.
        async with claimed(second.database):
            pass
