"""The open rounds that f5aac35 left go on after an upgrade."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import text

from bot.services.core.runner import running
from bot.services.people.members import Member, member_of
from bot.services.rounds import crowd_rounds, daily, entering, open_rounds, results, streaks
from tests.databases import POSTGRESQL
from tests.release.test_competitions import caller, club  # noqa: F401

pytestmark = pytest.mark.parametrize("release", ["f5aac35"], indirect=True)


async def test_open_rounds_close_with_their_old_entries_and_pay_once(club):  # noqa: F811
    cy = replace(await caller(club, "Cy"), joined_at=0)
    await club.do(crowd_rounds.enter, cy, 35, "4")
    member = await club.do(member_of, cy)
    await club.do(
        lambda tx: entering.seal(tx, open_rounds.find(tx, cy.guild_id, 32), cy, member, 1, 9)
    )
    await club.do(daily.enter, cy, 1, "ante " * 4 + "all-in " * 4)
    today = await club.do(daily.look, cy)
    assert (today.round.id, len(today.tries), today.round.streak) == (33, 1, 4)
    for _ in range(2):
        await club.pass_time(86_400)
    past, number, showdown, crowd = [
        await club.read(results.result, cy.guild_id, each) for each in (1, 32, 33, 35)
    ]
    assert [each.top[0].move for each in (past, number, crowd)] == [2, 7, 3]
    assert len(showdown.top) == 3
    prizes = await club.sql("SELECT key, amount FROM transfers WHERE key LIKE 'number:%'")
    assert sorted(prizes) == [("number:1", 20), ("number:32", 10)]
    assert (number.round.season_id, showdown.round.season_id is None) == (None, False)
    again = await club.do(crowd_rounds.again, cy, 1, 8)
    assert (again.terms, again.repeats) == ("two-thirds", 8)


async def test_a_recount_that_was_under_way_is_finished(club):  # noqa: F811
    scores = "SELECT score FROM entries WHERE round_id = 4 ORDER BY member_id"
    right = await club.sql(scores)
    await club.do(lambda tx: tx.run(text("UPDATE entries SET score = 7 WHERE round_id = 4")))
    await club.do(lambda tx: tx.run(text("UPDATE open_rounds SET due_at = 1 WHERE id = 4")))
    await club.pass_time(1)
    assert await club.sql(scores) == right
    assert await club.sql("SELECT due_at, added_to FROM open_rounds WHERE id = 4") == [(None, None)]


@pytest.mark.skipif(POSTGRESQL is not None, reason="It edits the release's SQLite file")
@pytest.mark.parametrize(
    ("days_ago", "streak"), [(0, (9, 20)), (1, (10, 20)), (2, (4, 20))], ids=str
)
async def test_the_longer_of_two_streaks_carries_over(release, released_config, days_ago, streak):
    """Ann's showdown streak is 4. Her number's is made 9, ending on the same day or before it."""
    with closing(sqlite3.connect(release.file)) as connection, connection:
        connection.execute("UPDATE entries SET streak = 9, best_streak = 20 WHERE round_id = 32")
        connection.execute("UPDATE open_rounds SET day = day - ? WHERE id = 32", [days_ago])
    ((guild, closes_at),) = (
        (each["guild_id"], each["closes_at"])
        for each in release.rows["open_rounds"]
        if each["id"] == 33
    )
    async with running(released_config, lambda: closes_at - 60) as runner:
        assert await runner.read(streaks.of_member, Member(2, 0, guild, "", "Ann")) == streak
