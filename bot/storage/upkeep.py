"""What a serving bot does for its files: daily backups, the record of erasures, and expiry."""

import asyncio
import logging
import os
import re
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from glob import escape
from pathlib import Path
from threading import Event, Thread

from bot.storage import backups, erased
from bot.storage.database import Database
from bot.storage.files import FILE_ERRORS, Stopped, beside, reason
from bot.storage.sqlite import SQLite
from engine.reading import BadInput

log = logging.getLogger(__name__)

HOUR, DAY = 3_600, 86_400
KEPT = 7
LOOK_SECONDS = 5
_BYTES_A_STEP = 2**24
_STAMP = "%Y-%m-%dT%H%M%SZ"
_SET_ASIDE = r"\.(schema-(\d+|none)|replaced-\d+)(-wal|-shm|-journal)?"


def daily_backups(database: SQLite) -> dict[float, Path]:
    """By the time that each was made, oldest first."""
    found, prefix = {}, f"{database.path.name}.daily-"
    for path in sorted(database.backup_folder.glob(f"{escape(prefix)}*")):
        with suppress(ValueError):  # It is unfinished, or somebody else's.
            made = datetime.strptime(path.name.removeprefix(prefix), _STAMP)
            found[made.replace(tzinfo=UTC).timestamp()] = path
    return found


class Upkeep:
    def __init__(
        self, database: Database, retention_days: int, clock: Callable[[], float] = time.time
    ) -> None:
        self._database, self._retention_days, self._clock = database, retention_days, clock
        self._stop = Event()
        self._recorded: erased.Erasures | None = None
        self._failed_at: dict[str, float] = {}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Works on a thread of its own, so that play never waits for it."""
        thread = Thread(target=self._run, name="upkeep", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stop.set()
            await asyncio.to_thread(thread.join)

    def tend(self) -> None:
        """Does whatever is due."""
        self._try("delete old copies of the database", self._expire)
        if isinstance(database := self._database, SQLite):
            self._try("record who has been erased", lambda: self._record_erasures(database))
            self._try("make the daily backup", lambda: self._back_up(database))

    def _run(self) -> None:
        while not self._stop.wait(LOOK_SECONDS):  # It waits first, so a refused start is quiet.
            self.tend()
        self.tend()  # For anyone who was erased in the last seconds.

    def _try(self, what: str, work: Callable[[], None]) -> None:
        if what in self._failed_at and abs(self._clock() - self._failed_at[what]) < HOUR:
            return
        try:
            work()
        except Stopped:
            pass
        except (*FILE_ERRORS, BadInput) as error:
            self._failed_at[what] = self._clock()
            cause = reason(error).removesuffix(".")
            log.warning("Could not %s: %s. Trying again in an hour", what, cause)

    def _expire(self) -> None:
        """These copies keep the names of people who have since been erased."""
        for stem in self._database.copied_beside:
            for path in stem.parent.glob(f"{escape(stem.name)}.*"):
                if not re.fullmatch(_SET_ASIDE, path.name.removeprefix(stem.name)):
                    continue
                with suppress(FileNotFoundError):  # Another shard's process was first.
                    if self._clock() - path.stat().st_mtime > self._retention_days * DAY:
                        path.unlink()
                        log.info("Deleted %s, which was older than privacy.retention_days", path)

    def _record_erasures(self, database: SQLite) -> None:
        erasures = erased.in_database(database.path)
        if erasures is not None and erasures != self._recorded:
            database.backup_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            erased.write_record(erased.record_of(database.path, database.backup_folder), erasures)
            self._recorded = erasures

    def _back_up(self, database: SQLite) -> None:
        now, older, folder = self._clock(), daily_backups(database), database.backup_folder
        if self._stop.is_set() or any(abs(now - made) < DAY for made in older):
            return
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        copy = folder / f"{database.path.name}.daily-{datetime.fromtimestamp(now, UTC):{_STAMP}}"
        for left_by_a_crash in folder.glob(f"{escape(database.path.name)}.daily-*.partial*"):
            left_by_a_crash.unlink()
        backups.save_beside_play(database.path, copy, self._stop)
        log.info("Backed the database up to %s", copy)
        for path in list(older.values())[: 1 - KEPT]:
            _delete_in_steps(path)


def _delete_in_steps(path: Path) -> None:
    """Freeing a large file all at once would hold up the bot's own syncs."""
    path = path.replace(beside(path, ".partial"))
    if path.stat().st_nlink == 1 and not path.is_symlink():  # Else it is also someone's own copy.
        with path.open("r+b") as file:
            for size in reversed(range(0, path.stat().st_size, _BYTES_A_STEP)):
                file.truncate(size)
                os.fsync(file)
    path.unlink()
