"""Each release's fixtures, and its database as that release left it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import MetaData, create_engine, text
from sqlalchemy.ext.asyncio import create_async_engine

from bot.config import Config
from bot.storage.migrate import alembic_config, stored_version
from tests.databases import POSTGRESQL, postgresql_database

RELEASES = sorted(path.parent.name for path in Path(__file__).parent.glob("*/database.sql"))
DROPPED = {
    # The bot's own bookkeeping, which it no longer needs.
    "past_dms",
    "retired_id",
    "skips_pause",
    "passes",
    "queue",
    "queue_calls",
    # Worked out from what is kept. The exports show that every place is as it was.
    "merit",
    "standing_bands",
    "table_number",
    "rivals",
    "results.counted",
}


class Release:
    def __init__(self, folder, scratch):
        self.folder, self.file = folder, scratch / "released.db"
        with closing(sqlite3.connect(self.file)) as connection:
            connection.executescript((folder / "database.sql").read_text("utf-8"))
        with create_engine(f"sqlite:///{self.file}").connect() as connection:
            self.schema = stored_version(connection)
            self.rows = rows_by_table(connection)

    def json(self, name):
        return json.loads((self.folder / f"{name}.json").read_text("utf-8"))

    def fill(self, connection):
        """Builds the release's schema on PostgreSQL, by its own migrations, and adds its rows."""
        command.upgrade(alembic_config(connection), self.schema)
        for table in _tables(connection):
            connection.execute(table.insert(), self.rows[table.name])
            if table.autoincrement_column is not None:
                sequence = f"pg_get_serial_sequence('{table.name}', 'id')"
                connection.execute(text(f"SELECT setval({sequence}, max(id)) FROM {table.name}"))


def _tables(connection):
    found = MetaData()
    found.reflect(connection)
    return [table for table in found.sorted_tables if table.name != "alembic_version"]


def rows_by_table(connection):
    return {
        table.name: [dict(row) for row in connection.execute(table.select()).mappings()]
        for table in _tables(connection)
    }


@pytest.fixture(params=RELEASES)
def release(request, tmp_path):
    return Release(Path(__file__).parent / request.param, tmp_path)


@pytest.fixture
async def released_config(release):
    """Its database, not yet migrated: on the PostgreSQL server if one is named."""
    if POSTGRESQL is None:
        yield Config(database={"url": f"sqlite:///{release.file}"})
        return
    with postgresql_database() as url:
        engine = create_async_engine(url.replace("postgresql:", "postgresql+asyncpg:"))
        async with engine.begin() as connection:
            await connection.run_sync(release.fill)
        await engine.dispose()
        yield Config(database={"url": url})
