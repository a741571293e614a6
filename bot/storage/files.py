"""Looks at a SQLite file, or copies it, at one moment and without creating or changing it."""

import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from engine.reading import BadInput

FILE_ERRORS = (OSError, DBAPIError, sqlite3.Error)
PAGES_A_STEP = 1_024


class Stopped(Exception):
    """A copy was given up because the process is stopping."""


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


def reading_uri(path: Path) -> str:
    """For a connection that never checkpoints, not even as it closes."""
    path = path.resolve()
    if not path.is_file():
        raise BadInput(f"There is no database at {path}.")
    # A read-only connection would leave behind the journals that it makes, and any other would
    # fold those that it finds into the file.
    return f"{path.as_uri()}?mode={'ro' if beside(path, '-wal').exists() else 'rw'}"


def reader(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(reading_uri(path), uri=True, isolation_level=None)
    connection.execute("PRAGMA query_only=ON")
    return connection


@contextmanager
def snapshot(path: Path) -> Iterator[Connection]:
    engine = create_engine(
        "sqlite://", creator=lambda: reader(path), poolclass=NullPool, hide_parameters=True
    )
    with engine.connect() as connection:
        connection.exec_driver_sql("BEGIN")
        yield connection


def save(path: Path, copy: Path) -> None:
    with closing(reader(path)) as source, whole_or_absent(copy) as partial:
        copy_pages(source, partial)


@contextmanager
def whole_or_absent(path: Path) -> Iterator[Path]:
    """Yields an empty file that only its owner can read. Once filled, it replaces `path`."""
    handle, name = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
    partial = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            yield partial
            os.fsync(file)
        partial.replace(path)
    finally:
        for each in (partial, *journals(partial)):
            each.unlink(missing_ok=True)


def copy_pages(
    source: sqlite3.Connection, path: Path, between_steps: Callable[[int], None] = lambda left: None
) -> None:
    """Copies one moment of a database. `between_steps` is told how many bytes are left."""

    def after_step(_status: int, pages_left: int, _pages: int) -> None:
        os.fsync(file)  # Little by little, since one large sync would hold up the bot's own.
        between_steps(pages_left * page_size)

    # Outside a transaction, each of the bot's writes would restart the copy.
    source.executescript("BEGIN; SELECT 1 FROM sqlite_master")
    try:
        (page_size,) = source.execute("PRAGMA page_size").fetchone()
        with path.open("r+b") as file, closing(sqlite3.connect(path)) as target:
            source.backup(target, pages=PAGES_A_STEP, progress=after_step)
            target.execute("PRAGMA journal_mode=DELETE")
    finally:
        source.rollback()


def damage(connection: Connection) -> str | None:
    found = str(connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar())
    return None if found == "ok" else found.splitlines()[-1]
