"""Examines a database without creating, migrating or writing to it."""

import os
import sqlite3
import time
from pathlib import Path

from sqlalchemy import Connection, text

from bot.config import DatabaseConfig
from bot.storage import statement_log
from bot.storage.backups import require_room
from bot.storage.files import beside, damage, plainly, snapshot
from bot.storage.migrate import is_current, known_versions, missing_tables, stored_version
from bot.storage.sqlite import SQLite, require_version
from bot.storage.upkeep import DAY, HOUR, daily_backups
from bot.storage.urls import database_at
from engine.reading import BadInput

_NEW = "`serve` will create"


async def examine(settings: DatabaseConfig) -> str:
    """Describes a usable database, and raises `BadInput` for any other."""
    database = database_at(settings)
    try:
        if isinstance(database, SQLite):
            require_version()
            with plainly(f"Cannot use {database.path}"):
                return f"SQLite {sqlite3.sqlite_version}, {_file(database.path)}"
        with plainly("Cannot use PostgreSQL"):
            return f"PostgreSQL, {await database.read(_server)}"
    finally:
        await database.close()


def examine_backups(settings: DatabaseConfig) -> str:
    """Gives the age of the latest daily backup. Raises `BadInput` if they are failing."""
    database = database_at(settings)
    if not isinstance(database, SQLite):
        return "PostgreSQL has no daily ones from Nashville. Use pg_dump, or your host's."
    path, folder = database.path, database.backup_folder.resolve()
    with plainly(f"Cannot use {folder}"):
        made = daily_backups(database)
        said = f"there is none yet in {folder}: `serve` makes one a day."
        if made:
            hours = max(time.time() - max(made), 0) / HOUR
            said = f"the latest of {len(made)} in {folder} is {hours:,.1f} hours old."
        try:
            nearest = _writable(folder)
            if not path.exists():
                return said
            require_room(path, nearest, path.stat().st_size)
        except BadInput as error:
            raise BadInput(f"{said} {error}") from None
        changed = max(
            each.stat().st_mtime for each in (path, beside(path, "-wal")) if each.exists()
        )
        if made and changed - max(made) > 2 * DAY:
            raise BadInput(f"{said} The database has changed since. The bot's log says why.")
        if nearest.stat().st_dev == path.stat().st_dev:
            said += " That is the database's own disk: `database.backup_folder` can name another."
        return said


def _writable(folder: Path) -> Path:
    """The folder, or the one that it would be made in."""
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise BadInput(f"{nearest} is not a folder that this user can write in.")
    return nearest


def _file(path: Path) -> str:
    path = path.resolve()
    _writable(path.parent)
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
    statement_log.refuse_logging(connection.scalar(text(statement_log.WHAT_LOGS_PARAMETERS)))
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
