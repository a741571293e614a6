"""Throwaway SQLite databases, and filling them far faster than play could."""

import tempfile
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from bot.config import Config
from bot.services.core.runner import running
from tests.club import Clock
from tests.databases import migrate


@contextmanager
def scratch_database():
    """Yields the URL of an empty one, and a path for the bot's log."""
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/nashville.db"
        migrate(url)
        yield url, Path(folder, "log")


@asynccontextmanager
async def scratch_runner():
    """Its clock stands still until `runner.clock.now` is changed."""
    with scratch_database() as (url, _):
        config = Config(database={"url": url})
        # Only a runner that serves checkpoints the log.
        async with running(config, Clock()) as runner, runner.serving(print):
            yield runner


def insert_rows(tx, table, rows, **columns):
    """Each column is SQL, in which `i` counts from 1. A required one with no default is 0."""
    sql = tx.connection.exec_driver_sql
    for _, name, _, required, default, _ in sql(f"PRAGMA table_info({table})").all():
        if required and default is None:
            columns.setdefault(name, "0")
    sql(
        f"INSERT INTO {table} ({', '.join(columns)}) WITH RECURSIVE n(i) AS "
        f"(SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {rows}) "
        f"SELECT {', '.join(columns.values())} FROM n"
    )
