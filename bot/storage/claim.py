"""Keeps a second `serve` off the same shards, where it would answer every command twice.

Both kinds of lock are let go when their process dies, so a crash leaves nothing to clean up.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from engine.reading import BadInput

TAKEN = "Another Nashville is already serving from this database. Stop that one first."


@dataclass(frozen=True)
class Claim:
    shard_count: int = 1
    shard_ids: frozenset[int] = frozenset({0})
    on_notice: Callable[[str], None] = lambda notice: None
    """Gets what other processes announce."""
    on_lost: Callable[[BadInput], None] = lambda reason: None
    """We may serve no longer, as when another process took the shards during an outage."""
    on_signal: Callable[[str], None] = lambda signal: None
    """Gets what other processes signal to one of the shards."""


@contextmanager
def whole_file(path: Path, if_taken: str = TAKEN) -> Iterator[None]:
    # An empty database beside it, since SQLite's locks work the same on every system.
    with closing(sqlite3.connect(f"{path.resolve()}-serving", timeout=0)) as lock:
        try:
            lock.execute("PRAGMA journal_mode=MEMORY")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise BadInput(if_taken) from None
        yield
