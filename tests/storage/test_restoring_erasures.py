"""A restore brings back nobody who is known to have erased their data since."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.cli import books, operations
from bot.services.core.runner import running
from bot.services.people import members
from bot.services.privacy import erase
from bot.storage.upkeep import Upkeep
from tests.club import Clock, Club, person
from tests.services.privacy.test_traces import NAME, USER, in_files, zelda
from tests.storage.test_backups import sql
from tests.storage.test_opening import RELEASES, ROOT

COPY = Path("copy.db")


@pytest.fixture
def database(tmp_path):
    return tmp_path / "nashville.db"


async def back_up_then_erase(config, seated="no"):
    async with running(config, Clock()) as runner:
        club = Club(runner)
        await club.member("bob")
        operations.back_up(config, Path("before.db"))
        if seated == "in a lobby":
            await club.lobby(str(USER), "bob")
        elif seated == "in a hand":
            table = await club.table(str(USER), "bob", hands=1)
        await club.do(members.member_of, zelda())
        operations.back_up(config, COPY)
        if seated == "in a lobby":
            await club.leave(str(USER))
        elif seated == "in a hand":
            await club.move(table, **{str(USER): "40", "bob": "20"})
        await club.do(erase.erase, zelda())
        Upkeep(runner.database, 30).tend()


async def restore(config, copy=COPY):
    await asyncio.to_thread(operations.restore, config, copy, force=True)


@pytest.mark.parametrize("seated", ["no", "in a lobby", "in a hand"])
async def test_the_replaced_databases_erasures_are_applied(sqlite_config, database, seated):
    await back_up_then_erase(sqlite_config, seated)
    (database.parent / "backups/nashville.db.erasures").unlink()
    await restore(sqlite_config)
    assert (in_files(COPY, {USER, NAME}), in_files(database, {USER, NAME})) == ({USER, NAME}, set())
    async with running(sqlite_config, Clock()) as runner:
        club = Club(runner)
        assert (await club.faults(), await club.balance("bob")) == ([], 1_000)
        await club.do(members.member_of, zelda())  # Erasing is still no fresh start.
        assert await club.sql("SELECT count(*) FROM members") == [(2,)]


@pytest.mark.parametrize("left", ["gone", "garbled", "started afresh"])
async def test_they_outlive_the_database(sqlite_config, database, left, capsys):
    await back_up_then_erase(sqlite_config)
    database.unlink()
    if left == "garbled":
        database.write_bytes(b"x" * 9000)
    elif left == "started afresh":
        async with running(sqlite_config) as runner:
            Upkeep(runner.database, 30).tend()
    await restore(sqlite_config)
    assert sql(database, "SELECT user FROM people ORDER BY id") == [("bob",), (None,)]
    assert ("too damaged" in capsys.readouterr().err) == (left == "garbled")


async def test_they_outlive_a_restore_from_before_the_person_came(sqlite_config, database):
    await back_up_then_erase(sqlite_config)
    (database.parent / "backups/nashville.db.erasures").unlink()
    await restore(sqlite_config, Path("before.db"))
    await restore(sqlite_config)
    assert in_files(database, {USER, NAME}) == set()


async def test_someone_who_has_come_back_stays(sqlite_config, database):
    await back_up_then_erase(sqlite_config)
    async with running(sqlite_config, Clock()) as runner:
        await runner.transact(members.member_of, zelda())
        Upkeep(runner.database, 30).tend()
    await restore(sqlite_config)
    assert sql(database, "SELECT name FROM members ORDER BY id") == [("bob",), (NAME,)]


@pytest.mark.parametrize("release", RELEASES)
async def test_anyone_in_a_releases_backup_can_be_erased_again(sqlite_config, database, release):
    with closing(sqlite3.connect(COPY)) as connection:
        connection.executescript(
            (ROOT / f"tests/release/{release}/database.sql").read_text("utf-8")
        )
    async with running(sqlite_config, Clock()) as runner:
        for (user,) in sql(COPY, "SELECT user FROM people WHERE user IS NOT NULL"):
            await runner.transact(members.member_of, person(user))
            await runner.transact(erase.erase, person(user))
    await restore(sqlite_config)
    assert sql(database, "SELECT DISTINCT user FROM people") == [(None,)]
    assert await books.audit(sqlite_config)
