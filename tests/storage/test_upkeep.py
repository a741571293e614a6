"""Daily backups, and the expiry of the copies that a migration or a restore leaves."""

import asyncio
import os
import resource
import shutil
import sqlite3
import time
from contextlib import closing
from threading import Event

import pytest

from bot.config import DatabaseConfig
from bot.services.core import notes
from bot.services.core.runner import running
from bot.storage import backups
from bot.storage.checkup import examine_backups
from bot.storage.files import Stopped
from bot.storage.upkeep import DAY, HOUR, Upkeep, daily_backups
from bot.storage.urls import database_at
from engine.reading import BadInput
from tests.club import Clock
from tests.storage.test_backups import noted, sql
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn

pytestmark = pytest.mark.slow


@pytest.fixture
def database(sqlite_config):
    return database_at(sqlite_config.database)


def names(folder):
    return sorted(each.name for each in folder.iterdir())


def pad(path, mebibytes):
    sql(path, f"INSERT INTO notes VALUES ('padding', zeroblob({mebibytes << 20}))")


def test_one_is_made_a_day_and_seven_are_kept(database):
    clock = Clock()
    began = clock.now
    database.backup_folder.mkdir()
    (theirs := database.backup_folder / "nashville.db.daily-notes.txt").touch()
    for _ in range(2 * 9):
        Upkeep(database, 30, clock).tend()  # A restart makes no second one.
        clock.now += DAY / 2
    made = daily_backups(database)
    assert list(made) == [began + day * DAY for day in range(2, 9)]
    assert set(database.backup_folder.iterdir()) == {theirs, *made.values()}


def test_a_link_to_a_backup_outlives_it(database, tmp_path):
    upkeep = Upkeep(database, 30, clock := Clock())
    upkeep.tend()
    (first,) = daily_backups(database).values()
    (linked := tmp_path / "mine.db").hardlink_to(first)
    for _ in range(7):
        clock.now += DAY
        upkeep.tend()
    assert (first.exists(), sql(linked, "SELECT count(*) FROM alembic_version")) == (False, [(1,)])


async def test_a_serving_bot_makes_a_private_one_where_it_is_told(
    sqlite_config, tmp_path, monkeypatch
):
    url, folder = sqlite_config.database.url, tmp_path / "other disk" / "[copies]"
    monkeypatch.setenv("NASHVILLE_BACKUP_FOLDER", str(folder))
    database = database_at(DatabaseConfig(url=url, backup_folder=str(folder)))
    async with StandIn() as discord, serving(discord, url, tmp_path / "log"), asyncio.timeout(30):
        while not daily_backups(database):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    (copy,) = folder.iterdir()
    assert [each.stat().st_mode & 0o777 for each in (folder, copy)] == [0o700, 0o600]
    said = nashville("doctor", NASHVILLE_DATABASE_URL=url).stdout
    assert f"ok    Backups: the latest of 1 in {folder} is 0.0 hours old." in said
    assert nashville("restore", str(copy)).returncode == nashville("audit").returncode == 0


async def test_a_copy_in_many_steps_is_of_one_moment(database, sqlite_config):
    pad(database.path, 40)

    def count(tx, number):
        for name in ("a", "z"):
            notes.put(tx, name, str(number))

    async with running(sqlite_config) as runner, runner.serving(print):
        await runner.transact(count, number := 0)
        copying = asyncio.create_task(asyncio.to_thread(Upkeep(database, 30).tend))
        while not copying.done():
            await runner.transact(count, number := number + 1)
    (copy,) = daily_backups(database).values()
    first, last = sql(copy, "SELECT value FROM notes WHERE name IN ('a', 'z')")
    assert first == last and int(first[0]) < number


def test_it_leaves_play_its_room_and_tries_again_in_an_hour(database, monkeypatch, caplog):
    upkeep = Upkeep(database, 30, clock := Clock())
    with monkeypatch.context() as patch:
        patch.setattr(backups, "SPARE_BYTES", shutil.disk_usage(database.path).total)
        upkeep.tend()
        with pytest.raises(BadInput, match="MiB free"):
            backups.back_up(database.path, database.backup_folder / "by hand.db")
        with pytest.raises(BadInput, match=r"none yet .* MiB free"):
            examine_backups(DatabaseConfig(url=f"sqlite:///{database.path}"))
    upkeep.tend()
    assert (names(database.backup_folder), caplog.text.count("MiB free")) == ([], 1)
    clock.now += HOUR
    upkeep.tend()
    assert len(daily_backups(database)) == 1


def test_one_that_fails_halfway_leaves_nothing_and_costs_no_older_one(database, caplog):
    upkeep = Upkeep(database, 30, clock := Clock())
    for _ in range(7):
        upkeep.tend()
        clock.now += DAY
    pad(database.path, 10)
    before, usual = names(database.backup_folder), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (6 << 20, usual[1]))
    try:
        upkeep.tend()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert "Could not make the daily backup" in caplog.text
    assert names(database.backup_folder) == before


def test_a_stop_leaves_nothing_and_what_a_crash_left_is_cleared(database):
    database.backup_folder.mkdir()
    (stop := Event()).set()
    with pytest.raises(Stopped):
        backups.save_beside_play(database.path, database.backup_folder / "copy", stop)
    (database.backup_folder / "nashville.db.daily-2020-01-01T000000Z.x7.partial").touch()
    Upkeep(database, 30).tend()
    assert list(database.backup_folder.iterdir()) == list(daily_backups(database).values())


def test_a_damaged_database_makes_no_backup(database, caplog):
    ((page,),) = sql(database.path, "SELECT rootpage FROM sqlite_master WHERE name = 'moves'")
    with database.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"x" * 4096)
    Upkeep(database, 30).tend()
    assert (names(database.backup_folder), "daily backup" in caplog.text) == ([], True)


def test_doctor_faults_backups_that_have_stopped(database, sqlite_config):
    Upkeep(database, 30, lambda: time.time() - 3 * DAY).tend()
    with pytest.raises(BadInput, match=r"72\.0 hours old\. The database has changed"):
        examine_backups(sqlite_config.database)
    os.utime(database.path, (0, time.time() - 3 * DAY))  # The bot has been off ever since.
    assert "72.0 hours old" in examine_backups(sqlite_config.database)


def test_only_the_bots_own_copies_expire(database, tmp_path):
    ours = ["schema-0001", "schema-none", "replaced-12", "replaced-12-wal"]
    others = ["schema-0001.keep", "replaced-by-hand", "old"]
    for ending, days in {**dict.fromkeys(ours + others, 10.1), "replaced-2": 9.9}.items():
        (path := tmp_path / f"nashville.db.{ending}").touch()
        os.utime(path, (0, time.time() - days * DAY))
    Upkeep(database, 10).tend()
    left = {each.name.removeprefix("nashville.db.") for each in tmp_path.glob("nashville.db.*")}
    assert left == {*others, "replaced-2"}


async def test_only_the_serving_process_checkpoints(database, sqlite_config):
    url = sqlite_config.database.url

    def stored():
        return database.path.stat().st_size, database.path.stat().st_mtime_ns

    with closing(sqlite3.connect(database.path, isolation_level=None)) as bot:
        bot.execute("PRAGMA wal_autocheckpoint=0")
        bot.execute("INSERT INTO notes VALUES ('padding', zeroblob(8000000))")
        before = stored()
        for command in ("audit", "export hands", "backup copy.db", "play --hands 1"):
            done = nashville(*command.split(), typed="40\n", NASHVILLE_DATABASE_URL=url)
            assert (done.returncode, stored()) == (0, before), command
        async with running(sqlite_config) as runner:
            assert stored() == before
            async with runner.serving(print):
                assert stored()[0] > 8_000_000


def test_reading_after_a_crash_changes_no_file(database, tmp_path):
    with closing(sqlite3.connect(database.path, isolation_level=None)) as bot:
        bot.execute("INSERT INTO notes VALUES ('late', '')")
        for ending in ("", "-wal"):
            shutil.copy(f"{database.path}{ending}", f"crashed.db{ending}")
    files = [tmp_path / "crashed.db", tmp_path / "crashed.db-wal"]
    before = [each.read_bytes() for each in files]
    assert nashville("audit", NASHVILLE_DATABASE_URL="sqlite:///crashed.db").returncode == 0
    assert ([each.read_bytes() for each in files], noted(files[0])) == (before, ["late"])
