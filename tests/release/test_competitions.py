"""The competitions that f5aac35 left under way go on after an upgrade."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.services.admin import disqualifying
from bot.services.admin.moderation import Target
from bot.services.competitions import archive, night_orders
from bot.services.core.runner import Runner
from bot.services.nights import nights, titles
from bot.services.people.members import Caller, member_of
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
    await club.do(night_orders.give_order, host, night, "cancel")
    await club.do(night_orders.keep_repeating, host, night)
    await club.pass_time(1)
    following = await club.sql("SELECT starts_at FROM nights WHERE repeat_days = 7")
    assert following == [(datetime(2026, 1, 16, 20, tzinfo=UTC).timestamp(),)]


async def page(club, name, number=0):
    member = await club.do(member_of, await caller(club, name))
    return await club.read(archive.season_page, member, number)


async def test_the_ladder_is_closed_and_the_months_league_takes_on_its_role(club):
    ladder, running = await page(club, "Ann", 13), await page(club, "Ann")
    assert [each.name for each in ladder.title.champions] == [ladder.board.entries[0].name]
    assert running.board.season.terms.role_id == ladder.board.season.terms.role_id
    assert (running.board.season.id, running.board.entries[0].name) == (1, "Cy")
    unsent = "SELECT kind FROM bulletins WHERE shown_revision < revision ORDER BY id"
    assert await club.sql(unsent) == [("season closed",), ("season role",), ("season opened",)]
    await club.pass_time(28 * 86_400)
    assert (await page(club, "Ann")).board.season.terms == running.board.season.terms


async def test_past_nights_keep_their_winners_and_count_toward_no_new_season(club):
    before = (await page(club, "Ann")).board.entries
    await club.pass_time(1)
    history = await club.read(titles.history, await club.do(member_of, await caller(club, "Ann")))
    assert [(each.id, each.players) for each in history.nights] == [(2, 2), (1, 2)]
    assert all(each.winners for each in history.nights)
    assert (await page(club, "Ann")).board.entries == before


async def test_the_league_goes_on_to_the_final_that_was_planned(club, release):
    (planned,) = (each for each in release.rows["nights"] if each["finalists"])
    await club.pass_time(28 * 86_400)
    ended = await page(club, "Nia", 2)
    assert (ended.title.champions, ended.title.final_at) == ([], planned["starts_at"])
    invited = await club.read(nights.players, planned["id"])
    assert [each.name for each in invited] == [each.name for each in ended.board.entries[:4]]
    assert "Sol" not in [each.name for each in ended.board.entries]


async def test_a_past_ladders_ratings_are_replayed_without_the_disqualified(club):
    moderator, cy = replace(await caller(club, "Mod"), is_moderator=True), await caller(club, "Cy")
    played = "SELECT played FROM ratings JOIN members ON members.id = member_id"
    played += " WHERE name = 'Ann' AND game = 'duel'"
    assert await club.sql(played) == [(2,)]
    await club.do(disqualifying.disqualify, moderator, Target(cy.user, "Cy"), "A spare", "12")
    assert await club.sql(played) == [(1,)]
