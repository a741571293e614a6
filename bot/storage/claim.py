"""Keeps a second `serve` off a database, where it would answer every command twice.

Both kinds of lock are let go when their process dies, so a crash leaves nothing to clean up.
"""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from bot.storage.database import Database
from bot.storage.sqlite import SQLite
from engine.reading import BadInput

TAKEN = "Another Nashville is already serving from this database. Stop that one first."


@asynccontextmanager
async def claimed(database: Database) -> AsyncIterator[None]:
    if isinstance(database, SQLite):
        # An empty database beside it, since SQLite's locks work the same on every system.
        with closing(sqlite3.connect(f"{database.path.resolve()}-serving", timeout=0)) as lock:
            try:
                lock.execute("PRAGMA journal_mode=MEMORY")
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise BadInput(TAKEN) from None
            yield
    else:
        from bot.storage.postgresql import PostgreSQL

        assert isinstance(database, PostgreSQL)
        async with database.serving_lock() as got_it:
            if not got_it:
                raise BadInput(TAKEN)
            yield
