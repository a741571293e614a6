"""Reads who has been erased, and keeps a record of them beside the backups for a later restore."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.storage.files import reader, whole_or_absent

KEY_NOTE = "erasure key"
Erasures = frozenset[tuple[str, str]]
"""Each erased person's digest, after the key that made it."""


def in_database(path: Path) -> Erasures | None:
    """None if nobody was ever erased in it, as in one that was started afresh."""
    with closing(reader(path)) as connection:
        query = "SELECT value, digest FROM notes LEFT JOIN erasures WHERE name = ?"
        rows = connection.execute(query, [KEY_NOTE]).fetchall()
    return frozenset(row for row in rows if row[1]) if rows else None


def record_of(database: Path, folder: Path) -> Path:
    return folder / f"{database.name}.erasures"


def write_record(record: Path, erasures: Erasures) -> None:
    with whole_or_absent(record) as partial:
        partial.write_text("".join(f"{key} {digest}\n" for key, digest in sorted(erasures)))


def known(databases: list[Path], records: list[Path]) -> tuple[Erasures, list[Path]]:
    """All that these files know, and the files that are too damaged to say."""
    found: set[tuple[str, str]] = set()
    unreadable = []
    for path in filter(Path.exists, dict.fromkeys([*databases, *records])):
        try:
            if path in records:
                found.update(line.partition(" ")[::2] for line in path.read_text().splitlines())
            else:
                found.update(in_database(path) or ())
        except (OSError, ValueError, sqlite3.Error):
            unreadable.append(path)
    return frozenset(found), unreadable
