"""Backs a SQLite database up, and puts a backup in its place."""

import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from bot.storage.claim import whole_file
from bot.storage.files import (
    Stopped,
    beside,
    copy_pages,
    damage,
    journals,
    plainly,
    reader,
    save,
    snapshot,
    whole_or_absent,
)
from bot.storage.migrate import is_current, missing_tables, stored_version
from engine.reading import BadInput

SPARE_BYTES = 200 * 2**20
"""What a backup leaves free on the database's own disk, for play."""


def back_up(database: Path, copy: Path) -> None:
    with plainly(f"Cannot back {database} up to {copy}"):
        if taken := [copy] if copy.exists() else journals(copy):
            raise BadInput(f"{taken[0]} exists, and a backup never overwrites. Give a new name.")
        copy.touch(mode=0o600, exist_ok=False)  # Of two backups at once, only one gets the name.
        try:
            save_beside_play(database, copy, Event())
        except BaseException:
            copy.unlink()
            raise


def save_beside_play(database: Path, copy: Path, stop: Event) -> None:
    """Saves a checked copy, and leaves a running bot its room on the disk. Raises `Stopped`."""

    def between_steps(bytes_left: int) -> None:
        if stop.is_set():
            raise Stopped
        require_room(database, copy.parent, bytes_left)

    with closing(reader(database)) as source, whole_or_absent(copy) as partial:
        between_steps(database.stat().st_size)
        copy_pages(source, partial, between_steps)
        # Or copies of a damaged database would push out the good ones.
        with closing(reader(partial)) as made:
            (verdict,) = made.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise BadInput(f"{database} is damaged: {verdict.splitlines()[-1]}.")


def require_room(database: Path, folder: Path, size: int) -> None:
    needed = size + (SPARE_BYTES if folder.stat().st_dev == database.stat().st_dev else 0)
    if (free := shutil.disk_usage(folder).free) < needed:
        raise BadInput(
            f"The disk of {folder} has {free >> 20:,} MiB free, and a backup needs "
            f"{needed >> 20:,}."
        )


def before_migration(database: Path, schema: str | None) -> Path:
    # One name for each schema, so that a migration that keeps failing fills no disk.
    copy = beside(database, f".schema-{schema or 'none'}")
    save(database, copy)
    if schema:
        forget_commands(copy)
    return copy


def forget_commands(copy: Path) -> None:
    """Makes an older version that goes back to this copy register its own slash commands again."""
    with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
        connection.execute("DELETE FROM notes WHERE name LIKE 'commands:%'")


def restore(copy: Path, database: Path, force: bool, amend: Callable[[Path], None]) -> Path | None:
    """Puts a backup in place. Returns where the replaced database is kept, if there was one.

    `amend` may change a copy of the backup first. If it fails, nothing is replaced.
    """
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
        with (
            whole_file(database, _in_use(database)),
            TemporaryDirectory(dir=database.parent) as folder,
        ):
            staged = Path(folder) / database.name
            save(copy, staged)
            amend(staged)
            if not (database.is_file() and _overwrite(database, staged, kept)):
                _swap(database, staged, kept)
        return kept if present else None


def _in_use(database: Path) -> str:
    return f"{database} is in use. Stop the bot, then restore."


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
            with whole_or_absent(kept) as partial:
                copy_pages(target, partial)
            with closing(sqlite3.connect(staged)) as source:
                source.backup(target)
    except sqlite3.DatabaseError as error:
        code = error.sqlite_errorcode & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            raise BadInput(_in_use(database)) from None
        if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        return False
    return True


def _swap(database: Path, staged: Path, kept: Path) -> None:
    if database.is_dir():
        raise BadInput(f"{database} is a folder. Change `database.url`.")
    for old in (database, *journals(database)):
        if old.exists():
            os.utime(old)  # Its days until it expires count from now.
            old.replace(beside(kept, old.name.removeprefix(database.name)))
    staged.replace(database)
