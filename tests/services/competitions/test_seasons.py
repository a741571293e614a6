import random
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.services.admin import roll_call, server_setup
from bot.services.competitions import archive, season_actions
from bot.services.competitions.season_actions import Wishes
from bot.services.core.roster import Sighting
from bot.services.core.transaction import Refusal
from bot.services.privacy import erase
from bot.services.records import boards
from bot.services.records.leaderboards import Tab
from bot.services.seasons.calendar import Length
from engine.reading import BadInput
from tests.club import CHANNEL, GUILD, person
from tests.dailies import enter_puzzle
from tests.services.competitions.playing import (
    DAY,
    HOUR,
    champions,
    day,
    enter_day,
    mod,
    night,
    page,
    posts,
    set_up,
    table,
)


def days_of(season):
    return tuple(f"{date.fromordinal(each):%d %b}" for each in (season.first_day, season.last_day))


async def test_a_server_has_a_season_before_anybody_plays(club):
    season = (await page(club)).board.season
    assert (season.label, days_of(season)) == ("the January 2027 season", ("01 Jan", "31 Jan"))


async def test_a_total_is_the_best_days_and_three_times_the_best_nights(club):
    await set_up(club, ends="17 jan")
    await night(club, "Ann Bob Cy")
    assert await table(club) == {"Ann": 300, "Bob": 150, "Cy": 0}
    await night(club, "Cy Bob Ann")
    await night(club, "Bob Ann")
    await night(club, "Cy Ann", ranked=False)
    assert await table(club) == {"Bob": 450, "Ann": 300, "Cy": 300}
    for order in ("Ann Bob Cy", "Ann Cy Bob", "Cy Ann Bob"):
        await day(club, order)
    assert await table(club, 1) == {"Ann": 500, "Bob": 500, "Cy": 450}
    assert sorted(await champions(club)) == ["Ann", "Bob"]
    assert days_of((await page(club)).board.season) == ("18 Jan", "31 Jan")


async def test_a_month_needs_no_set_up_and_waits_for_its_last_day(club):
    await club.pass_time(15 * DAY)
    await day(club, "Ann Bob Cy")
    await enter_day(club, "Bob Cy Ann")
    await club.wait(12 * HOUR)
    await enter_day(club, "Cy Ann Bob")  # On 1 February, and then the bot is down.
    await club.pass_time(2 * DAY)
    assert (await champions(club), (await table(club, 1))["Bob"]) == (["Bob"], 150)
    assert await posts(club, "season closed") == [(1, 1)]
    assert await table(club) == {"Cy": 100, "Ann": 50, "Bob": 0}


async def test_new_terms_keep_the_points_and_recur(club):
    await day(club, "Ann Bob Cy")
    await set_up(club, name="Cup", prize="A hat", role_id=7)
    season = await set_up(club, prize="none", final="sat 8pm")
    assert (season.number, season.terms.name, season.terms.prize) == (1, "Cup", None)
    assert (await table(club))["Ann"] == 100
    await club.pass_time(16 * DAY)
    following = (await page(club)).board.season
    assert (following.number, following.terms) == (2, season.terms)


@pytest.mark.parametrize("has_played", [True, False])
async def test_other_dates_begin_a_fresh_table(club, has_played):
    await (day(club, "Ann Bob Cy") if has_played else club.pass_time(DAY))
    season = await set_up(club, length=Length.weekly)
    assert (season.number, days_of(season)) == (1 + has_played, ("16 Jan", "17 Jan"))
    assert await table(club) == {}
    assert not has_played or await champions(club) == ["Ann"]


async def test_a_planned_season_leaves_the_running_one_in_sight(club):
    await day(club, "Ann Bob Cy")
    await set_up(club, starts="25 jan", length=Length.weekly)
    shown = await page(club)
    assert (days_of(shown.board.season), shown.planned.number) == (("01 Jan", "24 Jan"), 2)
    assert (await table(club))["Ann"] == 100
    await club.pass_time(9 * DAY)
    assert (await champions(club), (await page(club)).board.season.number) == (["Ann"], 2)


async def test_a_new_length_follows_a_moderators_season_and_can_be_called_off(club):
    await set_up(club, name="Cup")
    planned = await set_up(club, length=Length.weekly)
    assert (planned.terms.name, days_of(planned)) == ("Cup", ("01 Feb", "07 Feb"))
    await club.do(season_actions.end, mod(), planned.id)
    await club.pass_time(17 * DAY)
    assert days_of((await page(club)).board.season) == ("01 Feb", "28 Feb")


async def test_an_ended_season_is_followed_by_a_plain_one(club):
    season = await set_up(club, role_id=7)
    await day(club, "Ann Bob Cy")
    await enter_day(club, "Cy Bob Ann")
    with pytest.raises(Refusal, match="Manage Server"):
        await club.do(season_actions.end, person("Ann"), season.id)
    await club.do(season_actions.end, mod(), season.id)
    await club.pass_time(DAY)
    rest = (await page(club)).board.season
    assert (await champions(club), days_of(rest), rest.terms.role_id) == (
        ["Ann"],
        ("16 Jan", "31 Jan"),
        None,
    )
    assert (await table(club))["Cy"] == 100


async def test_weeks_missed_whole_are_skipped(club):
    await set_up(club, length=Length.weekly)
    await enter_day(club, "Ann Bob Cy")
    await club.pass_time(30 * DAY)
    assert (await champions(club), await posts(club, "season closed")) == (["Ann"], [(1, 1)])
    assert days_of((await page(club)).board.season) == ("08 Feb", "14 Feb")


@pytest.mark.parametrize(
    ("length", "zone", "starts", "hours"),
    [
        (Length.weekly, "America/Chicago", "2027-03-08", 167),
        (Length.weekly, "Europe/London", "2027-10-25", 169),
        (Length.monthly, "Europe/Berlin", "2027-03-01", 31 * 24 - 1),
        (Length.monthly, "Asia/Tokyo", "2027-12-01", 31 * 24),
    ],
)
async def test_seasons_turn_at_local_midnight(club, length, zone, starts, hours):
    await club.do(server_setup.set_basics, mod(), timezone=zone)
    season = await set_up(club, length=length, starts=starts)
    assert season.ends_at == season.starts_at + hours * HOUR
    assert datetime.fromtimestamp(season.ends_at, ZoneInfo(zone)).hour == 0


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Los_Angeles"])
async def test_a_new_zone_loses_no_day(club, zone):
    await set_up(club, length=Length.weekly)
    await enter_day(club, "Ann Bob Cy")
    await club.do(server_setup.set_basics, mod(), timezone=zone)
    for _ in range(18):
        await club.pass_time(6 * HOUR)
        await enter_day(club, "Ann Bob Cy")
    days = await club.sql("SELECT season_id FROM open_rounds ORDER BY day")
    assert days[:4] == [(1,), (1,), (1,), (2,)]
    assert await posts(club, "season closed") == [(1, 1)]


async def test_a_bad_start_is_refused_with_its_cause(club):
    with pytest.raises(Refusal, match="Manage Server"):
        await club.do(season_actions.start, person("Ann"), CHANNEL, Wishes(name="Mine"))
    for cause, wishes in [
        ("needs `ends`", {"length": Length.custom}),
        ("later end", {"starts": "in 2h", "ends": "in 3h"}),
        ("choose custom", {"length": Length.weekly, "ends": "in 2 weeks"}),
        ("at most 40", {"name": "x" * 41}),
        ("a weekday and a time", {"final": "8pm"}),
        ("a weekday and a time", {"final": "6 feb 8pm"}),
        ("Give `final` too", {"finalists": 8}),
        ("2 to 32", {"final": "sat 8pm", "finalists": 1}),
    ]:
        with pytest.raises(BadInput, match=cause):
            await set_up(club, **wishes)
    await set_up(club, name="Cup")
    with pytest.raises(Refusal, match="Season 1 runs until"):
        await set_up(club, starts="20 jan")


async def leave(club, name):
    await club.do(roll_call.store, GUILD, name, Sighting(is_member=False))


@pytest.mark.parametrize("goes", [leave, lambda club, name: club.do(erase.erase, person(name))])
async def test_whoever_goes_is_no_champion_but_others_keep_their_past_place(club, goes):
    await set_up(club, role_id=7)
    await day(club, "Ann Bob Cy Dee")
    await club.pass_time(16 * DAY)
    await goes(club, "Dee")
    assert [each.place for each in (await page(club, 1)).board.entries] == [1, 2, 3, 4]
    assert await posts(club, "season role") == [(1, 1)]
    await goes(club, "Ann")
    shown = await page(club, 1)
    assert [each.name for each in shown.title.champions] == [shown.board.entries[0].name] == ["Bob"]
    assert shown.board.season.corrected_at and await posts(club, "season role") == [(1, 2)]


async def test_pages_and_own_ranks_agree_with_the_whole_table(club):
    rng, names = random.Random(1), [f"P{n}" for n in range(35)]
    for _ in range(2):
        for name in names:
            bets = " ".join(rng.choice(["10", "40"]) for _ in range(2)) + " 40" * 6
            await club.do(enter_puzzle, person(name), CHANNEL, "showdown", bets)
        await club.pass_time(DAY)
    whole, paged = (
        [(row["rank"], row["name"]) for row in await club.read(archive.export, GUILD)],
        [],
    )
    for nth in range(4):
        place, name = whole[nth * 11]
        board = (await club.read(archive.season_page, await club.member(name), 0, nth)).board
        assert (board.mine.place, board.pages) == (place, 4)
        paged += [(each.place, each.name) for each in board.entries]
    assert paged == whole


async def test_the_board_opens_on_the_first_tab_that_has_anything(club):
    async def opens_on(game="all"):
        return await club.read(boards.opening_tab, await club.member("Ann"), game, "all")

    assert await opens_on() == Tab.BALANCE
    await club.move(await club.table("Ann", "Bob", seats=2, hands=1), Ann=20, Bob=10)
    assert await opens_on() == Tab.PEOPLE
    await night(club, "Ann Bob", ranked=False)
    assert await opens_on() == Tab.NIGHTS
    await day(club, "Ann Bob Cy")
    assert (await opens_on(), await opens_on("duel")) == (Tab.SEASON, Tab.PEOPLE)
