import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from bot.cli import operations
from bot.config import Config
from bot.services.core import notes
from bot.services.core.runner import running
from bot.storage import backups, migrate, sqlite
from bot.storage.backups import back_up
from engine.reading import BadInput

COPY = Path("copy #1?.db")


def restore(copy, database, force):
    return backups.restore(copy, database, force, amend=lambda staged: None)


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def noted(path):
    return [name for (name,) in sql(path, "SELECT name FROM notes ORDER BY name")]


@pytest.fixture
def database(sqlite_config):
    path = Path(sqlite_config.database.url.removeprefix("sqlite:///"))
    sql(path, "INSERT INTO notes VALUES ('early', '')")
    back_up(path, COPY)
    return path


async def test_a_backup_of_a_running_bot_is_one_private_file(database, sqlite_config, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    async with running(sqlite_config) as runner:
        await runner.transact(notes.put, "late", "")
        operations.back_up(sqlite_config, folder / "live.db")
    (copy,) = folder.iterdir()
    assert (noted(copy), copy.stat().st_mode & 0o777) == (["early", "late"], 0o600)


def test_a_backup_never_overwrites_and_leaves_nothing_if_it_fails(database):
    for taken in (COPY, database, Path()):
        with pytest.raises(BadInput, match="never overwrites"):
            back_up(database, taken)
    with pytest.raises(BadInput, match="no database"):
        back_up(Path("absent.db"), Path("new.db"))
    assert {each.name for each in Path().iterdir()} == {COPY.name, database.name}


def test_postgresql_has_its_own_tools():
    with pytest.raises(BadInput, match="pg_dump"):
        operations.back_up(Config(database={"url": "postgresql://unused.invalid/x"}), COPY)


async def test_restoring_needs_force_and_a_stopped_bot(database, sqlite_config):
    async with running(sqlite_config) as runner:
        await runner.transact(notes.put, "late", "")
        with pytest.raises(BadInput, match="--force"):
            restore(COPY, database, force=False)
        with pytest.raises(BadInput, match="in use"):
            restore(COPY, database, force=True)
    kept = restore(COPY, database, force=True)
    assert (noted(database), noted(kept)) == (["early"], ["early", "late"])


def test_a_replaced_database_is_dated_from_the_restore(database):
    database.write_bytes(b"x" * 9000)
    os.utime(database, (0, 0))
    assert restore(COPY, database, force=True).stat().st_mtime > time.time() - 600


@pytest.mark.parametrize("left", ["whole", "garbled", "gone"])
def test_the_journal_of_a_crash_is_not_applied_to_the_backup(database, left):
    crashed = Path("crashed.db")
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.execute("INSERT INTO notes VALUES ('late', '')")
        for ending in ("", "-wal", "-shm"):
            shutil.copy(f"{database}{ending}", f"{crashed}{ending}")
    if left == "garbled":
        crashed.write_bytes(b"x" * 9000)
    elif left == "gone":
        crashed.unlink()
    restore(COPY, crashed, force=True)
    assert noted(crashed) == ["early"]
    assert sql(crashed, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: COPY.write_text("words " * 100), "not a database"),
        (lambda: COPY.write_bytes(b""), "not a whole"),
        (lambda: COPY.write_bytes(COPY.read_bytes()[:-8192]), "malformed|damaged"),
        (lambda: sql(COPY, "DROP TABLE moves"), "not a whole"),
        (lambda: sql(COPY, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
        (COPY.unlink, "no database"),
    ],
)
def test_a_bad_backup_is_refused(database, spoil, message):
    spoil()
    with pytest.raises(BadInput, match=message):
        restore(COPY, database, force=True)
    assert noted(database) == ["early"]


async def test_a_migration_is_preceded_by_a_backup(database, sqlite_config, monkeypatch):
    versions = migrate.known_versions()
    async with running(sqlite_config):
        assert not list(Path().glob("*.schema-*"))  # noqa: ASYNC240
    monkeypatch.setattr(migrate, "known_versions", lambda: [*versions, "9999"])
    monkeypatch.setattr(sqlite, "upgrade", lambda each: each.exec_driver_sql("DELETE FROM notes"))
    async with running(sqlite_config):
        assert (noted(database), noted(f"{database}.schema-{versions[-1]}")) == ([], ["early"])
