"""Looks at a SQLite file, or copies it, at one moment and without creating or changing it."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from engine.reading import BadInput

FILE_ERRORS = (OSError, DBAPIError, sqlite3.Error)


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def journals(path: Path) -> list[Path]:
    """A database's journal files. SQLite applies them to whatever file has its name."""
    return [each for end in ("-wal", "-shm", "-journal") if (each := beside(path, end)).exists()]


def reason(error: Exception) -> str:
    said = str(getattr(error, "strerror", None) or getattr(error, "orig", error))
    return said.partition("\n")[0] or "it did not answer"


@contextmanager
def plainly(failure: str) -> Iterator[None]:
    try:
        yield
    except FILE_ERRORS as error:
        raise BadInput(f"{failure}: {reason(error)}.") from None


def _reader(path: Path) -> sqlite3.Connection:
    path = path.resolve()
    if not path.is_file():
        raise BadInput(f"There is no database at {path}.")
    # A read-only connection would leave behind the journals that it makes, and any other would
    # fold those that it finds into the file.
    mode = "ro" if beside(path, "-wal").exists() else "rw"
    connection = sqlite3.connect(f"{path.as_uri()}?mode={mode}", uri=True, isolation_level=None)
    connection.execute("PRAGMA query_only=ON")
    return connection


@contextmanager
def snapshot(path: Path) -> Iterator[Connection]:
    engine = create_engine(
        "sqlite://", creator=lambda: _reader(path), poolclass=NullPool, hide_parameters=True
    )
    with engine.connect() as connection:
        connection.exec_driver_sql("BEGIN")
        yield connection


def save(path: Path, copy: Path) -> None:
    with closing(_reader(path)) as source:
        save_from(source, copy)


def save_from(source: sqlite3.Connection, copy: Path) -> None:
    """Replaces `copy` with one whole file that only its owner can read, or leaves it alone."""
    handle, name = tempfile.mkstemp(".partial", f"{copy.name}.", copy.parent)
    os.close(handle)
    partial = Path(name)
    try:
        with closing(sqlite3.connect(partial)) as target:
            source.backup(target)  # In one step, or each of the bot's writes would restart it.
            target.execute("PRAGMA journal_mode=DELETE")
        partial.replace(copy)
    finally:
        for each in (partial, *journals(partial)):
            each.unlink(missing_ok=True)


def damage(connection: Connection) -> str | None:
    found = str(connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar())
    return None if found == "ok" else found.splitlines()[-1]
