import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import create_engine

from bot.services.runner import running
from bot.storage.schema import metadata
from engine.reading import BadInput


def definitions(path):
    """The lines of each table and index. Alembic compares neither checks nor conditions."""
    with sqlite3.connect(path) as connection:
        rows = connection.execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
        return {
            name: {line.strip(" ,\t").replace('"', "") for line in sql.splitlines()}
            for name, sql in rows
            if "alembic" not in name
        }


def test_the_migrations_build_exactly_the_schema(empty_database, tmp_path):
    with create_engine(f"sqlite:///{empty_database}").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    metadata.create_all(create_engine(f"sqlite:///{tmp_path / 'direct.db'}"))
    assert definitions(empty_database) == definitions(tmp_path / "direct.db")


async def test_sqlite_is_in_wal_mode_and_durable_at_commit(club):
    pragmas = [
        await club.sql(f"PRAGMA {name}") for name in ("journal_mode", "synchronous", "foreign_keys")
    ]
    assert pragmas == [[("wal",)], [(2,)], [(1,)]]


async def test_a_database_from_a_newer_version_is_refused(club, config):
    await club.sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(BadInput, match="newer Nashville"):
        async with running(config):
            pass
