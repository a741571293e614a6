"""Backs a SQLite database up, and puts a backup in its place."""

import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.storage.files import beside, damage, journals, plainly, save, save_from, snapshot
from bot.storage.migrate import is_current, missing_tables, stored_version
from engine.reading import BadInput


def back_up(database: Path, copy: Path) -> None:
    with plainly(f"Cannot back {database} up to {copy}"):
        if taken := [copy] if copy.exists() else journals(copy):
            raise BadInput(f"{taken[0]} exists, and a backup never overwrites. Give a new name.")
        copy.touch(mode=0o600, exist_ok=False)  # Of two backups at once, only one gets the name.
        try:
            save(database, copy)
        except BaseException:
            copy.unlink()
            raise


def before_migration(database: Path, schema: str | None) -> Path:
    # One name for each schema, so that a migration that keeps failing fills no disk.
    copy = beside(database, f".schema-{schema or 'none'}")
    save(database, copy)
    if schema:
        _forget_commands(copy)  # Now, since it is the older version that will restore it.
    return copy


def restore(copy: Path, database: Path, force: bool) -> Path | None:
    """Puts a backup in place. Returns where the replaced database is kept, if there was one."""
    with plainly(f"Cannot restore {copy}"):
        _check(copy)
        database = database.resolve()
        if database.exists() and database.samefile(copy):
            raise BadInput(f"{copy} is the database itself.")
        # A journal without its database may be all that is left of the latest hands.
        present = [database] if database.exists() else journals(database)
        if present and not force:
            raise BadInput(f"{present[0]} exists. To replace it, stop the bot and add --force.")
        database.parent.mkdir(parents=True, exist_ok=True)
        names = (beside(database, f".replaced-{number}") for number in count(1))
        kept = next(each for each in names if not each.exists() and not journals(each))
        with TemporaryDirectory(dir=database.parent) as folder:
            staged = Path(folder) / database.name
            save(copy, staged)
            _forget_commands(staged)
            if not (database.is_file() and _overwrite(database, staged, kept)):
                _swap(database, staged, kept)
        return kept if present else None


def _forget_commands(copy: Path) -> None:
    """Has the next start register its slash commands: Discord may have another version's."""
    with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
        connection.execute("DELETE FROM notes WHERE name LIKE 'commands:%'")


def _check(copy: Path) -> None:
    with snapshot(copy) as connection:
        if fault := damage(connection):
            raise BadInput(f"{copy} is damaged: {fault}.")
        if stored_version(connection) is None or (
            is_current(connection) and missing_tables(connection)
        ):
            raise BadInput(f"{copy} is not a whole Nashville database.")


def _overwrite(database: Path, staged: Path, kept: Path) -> bool:
    """Replaces the database in one transaction, under a lock. False if it is too damaged."""
    try:
        with closing(sqlite3.connect(database, timeout=0, isolation_level=None)) as target:
            # In WAL mode even an idle connection holds a shared lock, which makes this fail.
            target.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            save_from(target, kept)
            with closing(sqlite3.connect(staged)) as source:
                source.backup(target)
    except sqlite3.DatabaseError as error:
        code = error.sqlite_errorcode & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            raise BadInput(f"{database} is in use. Stop the bot, then restore.") from None
        if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        return False
    return True


def _swap(database: Path, staged: Path, kept: Path) -> None:
    if database.is_dir():
        raise BadInput(f"{database} is a folder. Change `database.url`.")
    for old in (database, *journals(database)):
        if old.exists():
            old.replace(beside(kept, old.name.removeprefix(database.name)))
    staged.replace(database)
