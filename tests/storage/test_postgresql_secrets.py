"""Neither a login without grants nor the server's log learns a move or a token."""

import asyncio
import secrets
from contextlib import asynccontextmanager

import asyncpg
import pytest

from bot.config import Config
from bot.services.core import notes
from bot.services.core.runner import running
from bot.storage.checkup import examine
from bot.storage.claim import Claim
from bot.storage.shard_locks import channel_of
from engine.reading import BadInput
from tests.club import Club
from tests.databases import POSTGRESQL, postgresql_database


@asynccontextmanager
async def connected(url, **login):
    connection = await asyncpg.connect(url, **login)
    try:
        yield connection
    finally:
        await connection.close()


@pytest.fixture
async def plain_user(postgresql_template):
    name = f"plain_{secrets.token_hex(4)}"
    async with connected(f"{POSTGRESQL}/postgres") as admin:
        await admin.execute(f"CREATE ROLE {name} LOGIN")
        yield name
        await admin.execute(f"DROP ROLE {name}")


async def test_a_listener_hears_only_a_key_and_can_forge_no_letter(plain_user, postgresql_config):
    url, heard = postgresql_config.database.url, asyncio.Queue()
    async with running(postgresql_config) as runner, connected(url, user=plain_user) as other:
        table, database = await Club(runner).table("ann", guild=1 << 22), runner.database
        await runner.transact(notes.put, "kept", "whole")
        await other.add_listener(channel_of(1), lambda *got: heard.put_nowait(got[-1]))
        async with database.claimed(Claim(2, frozenset({0}))):
            assert await database.send_to_table(table, "ann", "key", "bets 40")
            assert await asyncio.wait_for(heard.get(), 20) == "key"
            with pytest.raises(asyncpg.InsufficientPrivilegeError):
                await other.fetch("SELECT * FROM notes")
            collected = [await database.collect(key) for key in ("kept", "key", "key")]
    assert collected == [None, "bets 40", None]


async def test_a_log_of_every_statement_has_no_parameter(postgresql_config):
    url = f"{postgresql_config.database.url}?options=-c%20log_statement%3Dall"
    async with running(Config(database={"url": url})) as runner, runner.serving(print):
        await runner.transact(notes.put, "token", secret := secrets.token_hex())
        await runner.read(notes.get, secret)
        await runner.database.collect(secret)
        (log,) = await Club(runner).sql("SELECT pg_read_file('log', 0, 1000000000, true)")
    if log[0] is None:
        pytest.skip("the server was not started by .ci/with-postgresql")
    assert "INSERT INTO notes" in log[0] and secret not in log[0]


@pytest.mark.parametrize("logging", ["log_statement = 'mod'", "log_min_duration_statement = 500"])
async def test_a_user_who_may_not_hide_them_does_not_serve(plain_user, logging):
    with postgresql_database() as url:
        config = Config(database={"url": f"{url}?user={plain_user}"})
        async with connected(url) as admin:
            await admin.execute(f"ALTER DATABASE {url.rpartition('/')[2]} OWNER TO {plain_user}")
            async with running(config) as runner, runner.serving(print):
                await admin.execute(f"ALTER ROLE {plain_user} SET {logging}")
            with pytest.raises(BadInput, match=logging.split()[0]):
                await examine(config.database)
            with pytest.raises(BadInput, match="log_parameter_max_length = 0"):
                async with running(config) as runner, runner.serving(print):
                    pass
            await admin.execute(f"ALTER ROLE {plain_user} SET log_parameter_max_length = 0")
            async with running(config) as runner, runner.serving(print):
                assert "the latest" in await examine(config.database)
