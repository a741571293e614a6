"""Examines a database without creating, migrating or writing to it."""

import os
import sqlite3
from pathlib import Path

from sqlalchemy import Connection, text

from bot.storage.files import damage, plainly, snapshot
from bot.storage.migrate import is_current, known_versions, missing_tables, stored_version
from bot.storage.sqlite import SQLite, require_version
from bot.storage.urls import database_at
from engine.reading import BadInput

_NEW = "`serve` will create"


async def examine(url: str) -> str:
    """Describes a usable database, and raises `BadInput` for any other."""
    database = database_at(url)
    try:
        if isinstance(database, SQLite):
            require_version()
            with plainly(f"Cannot use {database.path}"):
                return f"SQLite {sqlite3.sqlite_version}, {_file(database.path)}"
        with plainly("Cannot use PostgreSQL"):
            return f"PostgreSQL, {await database.read(_server)}"
    except TypeError:  # How the driver refuses an option that it does not know.
        raise BadInput("PostgreSQL's driver refused an option after the ? in the URL.") from None
    finally:
        await database.close()


def _file(path: Path) -> str:
    path = path.resolve()
    folder = next(each for each in path.parents if each.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise BadInput(f"{folder} is not a folder that this user can write in.")
    if not path.exists():
        return f"{path} is not there yet: {_NEW} it."
    if not os.access(path, os.R_OK | os.W_OK):
        raise BadInput(f"This user cannot read and write {path}.")
    with snapshot(path) as connection:
        if fault := damage(connection):
            raise BadInput(f"{path} is damaged: {fault}. Restore a backup.")
        return f"{path}, {_migrations(connection)}"


def _server(connection: Connection) -> str:
    may_create = text("SELECT has_schema_privilege(current_schema(), 'CREATE')")
    if not is_current(connection) and not connection.scalar(may_create):
        raise BadInput("This PostgreSQL user may not create tables. Make it the database's owner.")
    return _migrations(connection)


def _migrations(connection: Connection) -> str:
    stored, latest = stored_version(connection), known_versions()[-1]
    if stored is None:
        return f"with no schema yet: {_NEW} it."
    if not is_current(connection):
        return f"at schema {stored}: `serve` will migrate it to {latest}."
    if lacking := missing_tables(connection):
        raise BadInput(f"The database lacks tables: {', '.join(lacking)}. Restore a backup.")
    return f"at schema {stored}, the latest."
