import pytest

from tests.age.work import plan_as_if_large
from tests.databases import POSTGRESQL


@pytest.fixture
async def plans_for_large_tables(config):
    if POSTGRESQL:
        await plan_as_if_large(config)
