"""The competitions that f5aac35 left under way go on after an upgrade."""

from datetime import UTC, datetime

import pytest

from bot.services.core.runner import Runner
from bot.services.events import night_actions
from bot.services.people.members import Caller
from tests.club import Clock, Club

pytestmark = pytest.mark.parametrize("release", ["f5aac35"], indirect=True)


@pytest.fixture
async def club(release, released_config):
    clock = Clock()
    clock.now = max(
        each["due_at"]
        for each in release.rows["open_rounds"]
        if each["scored_to"] and each["due_at"]
    )
    runner = Runner(released_config, clock)
    await runner.database.open()
    club = Club(runner)
    yield club
    assert await club.faults() == []
    await runner.database.close()


async def caller(club, name):
    query = 'SELECT "user", guild_id FROM members JOIN people ON people.id = person_id'
    ((user, guild_id),) = await club.sql(f"{query} WHERE name = '{name}'")
    return Caller(user, name, guild_id, f"{name} {club.runner.clock.now}")


async def test_the_half_scored_showdown_is_finished(club, release):
    (half,) = (each["id"] for each in release.rows["open_rounds"] if each["status"] == "scoring")
    scores = f"SELECT score FROM entries WHERE round_id = {half} ORDER BY member_id"
    before = await club.sql(scores)
    assert [score is not None for (score,) in before] == [True, True, False, False, False]
    await club.pass_time(1)
    after = await club.sql(scores)
    assert after[:2] == before[:2] and (None,) not in after
    assert await club.sql(f"SELECT status FROM open_rounds WHERE id = {half}") == [("closed",)]


async def test_the_open_bracket_is_played_to_its_champion(club, release):
    (night,) = (each["id"] for each in release.rows["nights"] if each["bracket_rounds"])
    for _ in range(40):
        await club.pass_time(31)
    assert await club.sql(f"SELECT phase FROM nights WHERE id = {night}") == [("over",)]
    assert len(await club.sql(f"SELECT 1 FROM berths WHERE night_id = {night} AND round = 3")) == 1


async def test_the_weekly_night_plans_the_next(club, release):
    (night,) = (each["id"] for each in release.rows["nights"] if each["repeat_days"])
    host = await caller(club, "Dee")
    await club.do(night_actions.give_order, host, night, "cancel")
    await club.do(night_actions.keep_repeating, host, night)
    await club.pass_time(1)
    following = await club.sql("SELECT starts_at FROM nights WHERE repeat_days = 7")
    assert following == [(datetime(2026, 1, 16, 20, tzinfo=UTC).timestamp(),)]
