"""What was erased or has expired is in no row, and in no byte of SQLite's files."""

import asyncio
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import replace

import pytest

from bot.services.admin import moderation
from bot.services.admin.moderation import Target
from bot.services.core import notes
from bot.services.core.runner import running
from bot.services.core.when import DAY
from bot.services.people import members
from bot.services.play import lessons, lobbies
from bot.services.privacy import erase, retention, strays
from bot.services.schedule import chores
from bot.services.views import dms
from bot.storage.files import journals
from tests.club import GUILD, Clock, Club, person
from tests.services.privacy.test_privacy import everything

USER, DM = 812_345_678_901_234_567, 923_456_789_012_345_678
NAME, USERNAME, TOKEN = "Zelda Fitz", "zfitz_1900", "a-token-of-theirs"
PRIVATE = {USER, DM, NAME, USERNAME, TOKEN}


@pytest.fixture
async def club(club):
    """Only a process that serves empties SQLite's log."""
    async with club.runner.serving(print):
        yield club


def zelda(guild=GUILD):
    return replace(person(str(USER), guild), name=NAME)


def in_files(path, values):
    # By another process: closing a file here would drop this one's locks on it.
    stored = subprocess.check_output(["cat", path, *journals(path)])
    return {
        value
        for value in values
        if str(value).encode() in stored or (isinstance(value, int) and value.to_bytes(8) in stored)
    }


async def traces(club):
    rows = repr(await everything(club))
    found = {value for value in PRIVATE if str(value) in rows}
    if path := getattr(club.runner.database, "path", None):
        found |= in_files(path, PRIVATE)
    return found


async def leave_traces(club):
    await club.member("bob")
    member = await club.do(members.member_of, zelda())
    await club.do(lobbies.open_and_start, zelda(None), DM, lessons.terms_of("first-hand"))
    await club.leave(str(USER))
    await club.do(members.remember_dm_channel, member.person_id, DM)
    named = f"username = '{USERNAME}', name_key = '{NAME}'"
    await club.sql(f"UPDATE members SET {named} WHERE id = {member.id}")
    await club.sql(f"INSERT INTO contacts VALUES ({member.id}, {DM}, '{TOKEN}', 0, false)")
    moderator = person("bob", is_moderator=True)
    await club.do(moderation.grant, moderator, Target("bob", "bob"), "5", f"Beat <@{USER}> twice")
    assert await traces(club) == PRIVATE


async def test_erasing_after_a_lesson_in_a_dm_leaves_nothing(club):
    await leave_traces(club)
    await club.do(erase.erase, zelda(None))
    assert await traces(club) == set()
    assert await club.sql("SELECT reason FROM audit_log") == [("Beat Erased player twice",)]


async def test_an_expired_server_leaves_nothing(club):
    await leave_traces(club)
    await club.do(retention.removed, GUILD, 1)
    club.runner.clock.now += DAY
    while await club.read(chores.due):
        await club.do_chores()
    assert await traces(club) == set()


async def test_someone_who_only_used_settings_expires_with_the_server(club):
    await club.do(dms.dm_preference, zelda(), False)
    await club.do(retention.removed, GUILD, 30)
    await club.wait(30 * DAY - 1)
    await club.do_chores()
    assert await traces(club) == {USER}
    await club.wait(1)
    await club.do_chores()
    assert await traces(club) == set()


async def test_people_of_no_server_expire_in_steps_unless_they_join_one(club, monkeypatch):
    monkeypatch.setattr(strays, "PEOPLE_A_STEP", 2)
    for name in ("ann", "bob", "cy"):
        await club.do(dms.dm_preference, person(name, None), False)
    await club.do(retention.reconcile, [GUILD], 1)
    await club.member("bob")
    club.runner.clock.now += DAY
    assert [await club.do(strays.expire, 0) for _ in range(2)] == [True, False]
    assert await club.sql('SELECT "user", wants_dms FROM people') == [("bob", False)]
    assert await club.read(chores.due) == []


async def test_erasing_someone_of_no_server_keeps_not_even_a_hash(club):
    await club.do(dms.dm_preference, zelda(), False)
    await club.do(erase.erase, zelda())
    assert {name for name, rows in (await everything(club)).items() if rows} == {"notes"}


async def test_a_long_read_delays_the_emptying_of_the_log_and_no_write(sqlite_config):
    async with running(sqlite_config, Clock()) as runner, runner.serving(print):
        await leave_traces(club := Club(runner))
        with closing(sqlite3.connect(runner.database.path)) as reader:
            reader.executescript("BEGIN; SELECT * FROM people")
            await club.do(erase.erase, zelda())
            await club.do(notes.put, "written", "meanwhile")
            assert USER in await traces(club)
        async with asyncio.timeout(20):
            while await traces(club):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
