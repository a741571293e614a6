import asyncio

import pytest

from bot.services.core.runner import running
from bot.storage.claim import Claim
from engine.reading import BadInput
from tests.club import Club


async def test_only_one_process_serves_a_database_at_a_time(config):
    async with running(config) as first, running(config) as second:
        async with first.database.claimed(Claim()):
            with pytest.raises(BadInput, match="already serving"):
                async with second.database.claimed(Claim()):
                    pass
        async with second.database.claimed(Claim()):
            pass


async def test_a_sqlite_file_has_one_server_whatever_the_shards(sqlite_config):
    async with running(sqlite_config) as runner, runner.database.claimed(Claim(2, {0})):
        with pytest.raises(BadInput, match="already serving"):
            async with runner.database.claimed(Claim(2, {1})):
                pass


async def test_processes_share_postgresql_only_on_different_shards_of_one_count(postgresql_config):
    async with running(postgresql_config) as runner:
        claimed = runner.database.claimed
        async with claimed(Claim(4, {0, 1})):
            for claim, reason in [(Claim(4, {1, 2}), "shard 1"), (Claim(3, {2}), "4, not 3")]:
                with pytest.raises(BadInput, match=reason):
                    async with claimed(claim):
                        pass
            async with claimed(Claim(4, {2, 3})):
                pass


async def cut_off_claims(runner):
    await Club(runner).sql(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
        "WHERE datname = current_database() AND application_name LIKE 'nashville serve%'"
    )


async def test_a_claim_that_is_cut_off_locks_and_listens_again(postgresql_config):
    heard = []
    async with running(postgresql_config) as runner:
        database = runner.database
        async with database.claimed(Claim(on_notice=heard.append)), asyncio.timeout(20):
            await cut_off_claims(runner)
            while not heard:
                await asyncio.sleep(0.2)
                await database.write(lambda connection: database.announce(connection, "hello"))
            with pytest.raises(BadInput, match="already serving"):
                async with database.claimed(Claim()):
                    pass
    assert heard[0] == "hello"


async def test_a_claim_that_another_process_takes_meanwhile_is_given_up(postgresql_config):
    lost = asyncio.Future()
    async with running(postgresql_config) as runner:
        claimed = runner.database.claimed
        async with claimed(Claim(on_lost=lost.set_result)):
            await cut_off_claims(runner)
            async with claimed(Claim()):
                assert "already serving" in str(await asyncio.wait_for(lost, 20))
