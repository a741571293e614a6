import pytest

from bot.services.admin import inquiries
from bot.services.competitions import night_actions, scoreboards
from bot.services.core.transaction import Refusal
from bot.services.nights import ratings, titles
from bot.services.play import tables
from tests.club import person
from tests.services.competitions.playing import (
    DAY,
    begin_night,
    champions,
    day,
    enter_day,
    night,
    play_round,
    posts,
    set_up,
    strike,
    table,
    void,
)


async def all_results(club, guild=1):
    ann = await club.member("Ann", guild)
    history = await club.read(titles.history, ann)
    skills = {
        name: await club.read(ratings.of_member, (await club.member(name, guild)).id)
        for name in ("Ann", "Bob", "Cy")
    }
    won = [list(each.winners.values()) for each in history.nights]
    return await table(club, guild=guild), won, skills


async def told(club):
    called = "SELECT name FROM bulletins JOIN members ON members.id = member_id"
    return sorted(name for (name,) in await club.sql(f"{called} WHERE kind = 'ruling'"))


async def test_a_disqualification_leaves_all_as_if_they_had_not_played(club):
    for guild, spare in ((1, "Zed "), (2, "")):
        await night(club, f"{spare}Ann Bob Cy", f"Cy {spare}Bob Ann", guild=guild)
        await night(club, f"Bob Cy {spare}Ann", guild=guild)
    before = await all_results(club)
    await strike(club, "Zed")
    assert await all_results(club) == await all_results(club, 2) != before
    with pytest.raises(Refusal, match="disqualified you"):
        await enter_day(club, "Zed")
    with pytest.raises(Refusal, match="already"):
        await strike(club, "Zed")
    await strike(club, "Zed", undo=True)
    assert await all_results(club) == before
    assert await told(club) == ["Zed", "Zed"]


async def test_a_void_leaves_all_as_if_the_round_had_not_been_played(club):
    await night(club, "Ann Bob Cy", "Cy Bob Ann")
    await night(club, "Ann Bob Cy", guild=2)
    for guild in (1, 2):
        await night(club, "Bob Ann Cy", guild=guild)
    await void(club, "Night 1, round 2")
    assert await all_results(club) == await all_results(club, 2)
    assert (await told(club), await posts(club, "podium")) == (
        ["Ann", "Bob", "Cy"],
        [(1, 2), (2, 1), (3, 1), (4, 1)],
    )
    for what, cause in (
        ("night 1 round 2", "void already"),
        ("night 2 round 1", "no finished round"),
        ("night 1", "Pick one from the list"),
        (f"night {2**70} round 1", "Pick one from the list"),
    ):
        with pytest.raises(Refusal, match=cause):
            await void(club, what)


async def test_the_owner_of_spare_accounts_loses_the_rating(club):
    await night(club, "Ann Spare1 Spare2")
    for name in ("Spare1", "Spare2"):
        await strike(club, name)
    assert await club.read(ratings.of_member, (await club.member("Ann")).id) == []
    assert await table(club) == {}


async def test_an_unranked_night_can_be_disputed_too(club):
    await night(club, "Ann Bob Cy", ranked=False)
    await strike(club, "Ann", "night 1")
    board = await club.read(scoreboards.of_night, 1)
    assert [(each.name, each.points) for each in board.standings] == [("Bob", 100), ("Cy", 0)]
    assert board.night.corrected_at
    await void(club, "night 1 round 1")
    assert (await all_results(club))[1] == []


async def test_one_who_is_struck_in_mid_night_is_out_of_it(club):
    night_id = await begin_night(club, ["Ann", "Bob", "Cy"], rounds=2)
    await play_round(club, "Ann Bob Cy")
    await strike(club, "Ann")
    assert await club.read(tables.table_of, "Ann") is None
    with pytest.raises(Refusal, match="disqualified you"):
        await club.do(night_actions.join, person("Ann"), night_id)
    await play_round(club, "Bob Cy")
    assert await table(club) == {"Bob": 300, "Cy": 0}


async def test_days_are_scored_again_and_their_posts_are_corrected_in_place(club):
    await day(club, "Dee Ann Bob Cy")
    await day(club, "Dee Bob Cy")
    before = await table(club)
    assert (await strike(club, "Dee")).detail == "the January 2027 season"
    assert await table(club) == {"Ann": 100, "Bob": 50, "Cy": 0}
    await strike(club, "Dee", undo=True)
    assert await table(club) == before
    assert [revision for _, revision in await posts(club, "daily card")] == [4, 4]


async def test_the_moderator_picks_the_season_once_there_are_two(club):
    await day(club, "Ann Bob Cy Dee")
    await club.pass_time(16 * DAY)
    await day(club, "Ann Bob Cy")
    for which in (None, "9", "last month"):
        with pytest.raises(Refusal, match="Pick the season"):
            await strike(club, "Ann", which)
    await strike(club, "Ann", "1")
    assert (await champions(club), (await table(club))["Ann"]) == (["Bob"], 100)
    assert await posts(club, "season closed") == [(1, 2)]


async def test_a_moderator_in_the_season_can_strike_only_themselves(club):
    await set_up(club, name="Cup")
    await day(club, "Ann Bob Cy Dee")
    with pytest.raises(Refusal, match="another moderator"):
        await strike(club, "Ann", by="Bob")
    await strike(club, "Bob", by="Bob")
    await strike(club, "Ann", by="Bob")
    with pytest.raises(Refusal, match="your own"):
        await strike(club, "Bob", undo=True, by="Bob")


async def test_a_record_shows_the_same_few_rivals_in_any_night(club):
    spare = str((1_800_000_000 - 1_420_070_400) * 1000 << 22)
    await night(club, f"Ann {spare}", f"Ann {spare}", ranked=False)
    await night(club, "Bob Ann")
    ann, bob, moderator = [await club.member(name) for name in ("Ann", "Bob", "Mod")]
    record = await club.read(inquiries.record, moderator, ann, "Ann")
    assert record.rivals == [(spare, 1_800_000_000, 2, 2, 0), ("Bob", None, 1, 0, 0)]
    partial = await club.read(inquiries.record, bob, ann, "Ann")
    assert (partial.rounds, partial.shared) == (2, 1)
