import pytest
from sqlalchemy import select

from bot.cli.operations import copy_to
from bot.config import DatabaseConfig
from bot.services.core.runner import running
from bot.storage.checkup import examine
from bot.storage.schema import metadata
from engine.reading import BadInput
from tests.club import Clock, Club
from tests.databases import postgresql_database


def everything(tx):
    return {table.name: set(tx.run(select(table))) for table in metadata.sorted_tables}


@pytest.fixture
async def source(sqlite_config):
    async with running(sqlite_config, Clock()) as runner:
        yield Club(runner)


async def test_a_game_goes_on_in_the_copy(postgresql_template, source, sqlite_config):
    table = await source.table("ann", "bob")
    await source.move(table, ann="40")
    await source.sql("UPDATE sqlite_sequence SET seq = 70 WHERE name = 'tables'")
    with postgresql_database() as url:
        assert "no schema yet" in await examine(DatabaseConfig(url=url))
        assert await copy_to(sqlite_config, url)
        assert "the latest" in await examine(DatabaseConfig(url=url))
        async with running(type(sqlite_config)(database={"url": url}), Clock()) as runner:
            copy = Club(runner)
            assert await copy.read(everything) == await source.read(everything)
            await copy.move(table, bob="50")
            assert await copy.table("cat", "dan") == 71
            assert await copy.faults() == []
        with pytest.raises(BadInput, match="not empty"):
            await copy_to(sqlite_config, url)
    with pytest.raises(BadInput, match="does not exist"):
        await copy_to(sqlite_config, url)


async def test_wrong_books_are_not_copied(postgresql_config, source, sqlite_config, capsys):
    await source.balance("ann")
    await source.sql("UPDATE accounts SET balance = balance + 1")
    assert not await copy_to(sqlite_config, postgresql_config.database.url)
    assert "Nothing was copied" in capsys.readouterr().out
    async with running(postgresql_config) as runner:
        assert not any((await runner.read(everything)).values())


async def test_a_running_bot_is_not_copied(postgresql_config, source, sqlite_config):
    async with source.runner.serving(print):
        with pytest.raises(BadInput, match="later play would be lost"):
            await copy_to(sqlite_config, postgresql_config.database.url)


async def test_the_target_must_be_postgresql(sqlite_config):
    with pytest.raises(BadInput, match="postgresql://"):
        await copy_to(sqlite_config, "sqlite:///other.db")
