from datetime import date

import pytest

from bot.services.admin import disqualifying, inquiries, moderation, server_setup
from bot.services.admin.moderation import Target
from bot.services.core.transaction import Refusal
from bot.services.privacy import erase, personal_data
from bot.services.rounds import closing, showdown_results, showdowns
from bot.services.seasons import boards, calendar
from bot.services.seasons.calendar import Length
from engine.reading import BadInput
from tests.club import CHANNEL, GUILD, person

HOUR, DAY = 3_600, 86_400
MOD = person("Mod", is_moderator=True)
# On every ladder, each of these beats those after it.
BEST, MIDDLING, WORST = "40 " * 8, "20 " * 8, "10 " * 8


async def enter(club, **entries):
    for name, bets in entries.items():
        await club.do(showdowns.enter, person(name), CHANNEL, bets)


async def play_day(club, *best_first):
    await enter(club, **dict(zip(best_first, (BEST, MIDDLING, WORST), strict=False)))
    await club.pass_time(DAY)


async def today(club, name):
    return await club.read(showdowns.today, await club.member(name))


async def league(club, season_id=0):
    board = await club.read(boards.league, await club.member("Mod"), season_id)
    return [(each.name, each.mean) for each in board.entries]


async def exported(club):
    return await club.read(lambda tx: list(showdown_results.export(tx, None)))


async def posts(club, kind):
    return await club.sql(
        f"SELECT subject, revision FROM bulletins WHERE kind = '{kind}' ORDER BY id"
    )


async def strike(club, name, service=disqualifying.disqualify, **more):
    return await club.do(service, MOD, Target(name, name), "a ring", **more)


async def test_a_day_is_scored_once_and_told_to_each(club):
    await enter(club, Ann=WORST, Bob=MIDDLING, Cy=WORST, Dee=WORST)
    await enter(club, Ann=BEST)
    await club.pass_time(3 * DAY)
    await club.do(closing.advance, 1)
    result = await club.read(showdown_results.result, GUILD, 1)
    assert [(each.place, each.name, bool(each.bets)) for each in result.top] == [
        (1, "Ann", True),
        (2, "Bob", False),
        (3, "Cy", False),
        (3, "Dee", False),
    ]
    mine = await club.read(showdown_results.own_result, await club.member("Cy"), 1)
    assert (mine.beaten, mine.level, mine.lost_to) == ([], ["Dee"], ["Ann", "Bob"])
    assert mine.change.score > mine.score == pytest.approx(100 / 6)
    assert await posts(club, "showdown") == [(1, 1)]
    assert await league(club) == [("Ann", 100), ("Bob", 66.67), ("Dee", 16.67), ("Cy", 16.67)]


async def test_entries_are_secret_until_the_close(club):
    await enter(club, Ann=BEST, Bob=MIDDLING, Cy=WORST)
    ann = await club.member("Ann")
    assert await exported(club) == []
    assert await club.read(showdown_results.result, GUILD, 1) is None
    assert "entries" not in await club.read(personal_data.collect, person("Ann"))
    assert (await club.read(inquiries.record, ann, "Ann")).scores == []
    assert "40, 40" not in repr(await today(club, "Ann"))
    with pytest.raises(Refusal):
        await club.read(showdown_results.own_result, ann, 1)
    await club.pass_time(DAY)
    (day,) = await exported(club)
    assert (day["day"], day["entries"][0]) == (
        "2027-01-15",
        {"player": "Ann", "bets": (40,) * 8, "score": 100},
    )
    assert len((await club.read(personal_data.collect, person("Ann")))["entries"]) == 1
    assert await club.read(showdown_results.result, 2, 1) is None


async def test_a_refused_entry_leaves_the_earlier_one(club):
    await enter(club, Ann=BEST)
    day = (await today(club, "Ann")).round.day
    with pytest.raises(BadInput):
        await enter(club, Ann="40 40 40 40 40 40 40 41")
    with pytest.raises(BadInput):
        await club.do(showdowns.set_bet, person("Ann"), CHANNEL, day, 0, 41)
    with pytest.raises(Refusal, match="has closed"):
        await club.do(showdowns.set_bet, person("Ann"), CHANNEL, day - 1, 0, 10)
    with pytest.raises(Refusal, match="belongs to a server"):
        await club.do(showdowns.enter, person("Ann", None), CHANNEL, WORST)
    assert (await today(club, "Ann")).bets == (40,) * 8


async def test_the_next_entry_starts_from_the_last_but_is_not_made_by_itself(club):
    await enter(club, Ann="ante " * 7 + "all-in")
    await club.pass_time(DAY)
    seen = await today(club, "Ann")
    assert (seen.bets, seen.has_entered, seen.entrants) == ((10,) * 7 + seen.ladder[-1:], False, 0)


async def test_a_day_of_two_counts_for_nothing(club):
    await play_day(club, "Ann", "Bob")
    assert [each["score"] for each in (await exported(club))[0]["entries"]] == [None, None]
    assert await club.sql("SELECT * FROM seasons") == []
    mine = await club.read(showdown_results.own_result, await club.member("Ann"), 1)
    assert (mine.score, mine.beaten) == (None, ["Bob"])


async def test_a_crowd_is_scored_in_blocks_and_is_refused_at_the_limit(club, monkeypatch):
    monkeypatch.setattr(showdowns, "SCORES_A_STEP", 2)
    monkeypatch.setattr(showdowns, "MOST_ENTRIES", 5)
    await enter(club, Ann=BEST, Bob=MIDDLING, Cy=WORST, Dee=WORST, Eve=WORST)
    with pytest.raises(Refusal, match="takes 5 entries"):
        await enter(club, Fay=BEST)
    await enter(club, Eve=BEST)
    await club.wait(DAY)
    assert await club.do(closing.advance, 1)
    assert await exported(club) == await posts(club, "showdown") == []
    assert [await club.do(closing.advance, 1) for _ in range(2)] == [True, False]
    assert dict(await league(club)) == {
        "Ann": 87.5,
        "Eve": 87.5,
        "Bob": 50,
        "Cy": 12.5,
        "Dee": 12.5,
    }


async def test_the_barred_and_the_erased_are_no_rivals(club):
    await enter(club, Ann=BEST, Bob=MIDDLING, Cy=WORST, Dee=BEST, Eve=BEST)
    await club.do(moderation.bar, MOD, Target("Dee", "Dee"), "cheating")
    await club.do(erase.erase, person("Eve"))
    await club.pass_time(DAY)
    assert await league(club) == [("Ann", 100), ("Bob", 50), ("Cy", 0)]


async def test_a_month_needs_no_set_up_and_waits_for_its_last_day(club):
    await club.pass_time(15 * DAY)
    await play_day(club, "Ann", "Bob", "Cy")
    await enter(club, Bob=BEST, Cy=MIDDLING, Ann=WORST)
    await club.wait(12 * HOUR)
    await enter(club, Cy=BEST, Ann=MIDDLING, Bob=WORST)  # On 1 February, and then the bot is down.
    await club.pass_time(2 * DAY)
    archive = await club.read(boards.archive, await club.member("Ann"))
    ((january, (champion,)),) = archive.seasons
    assert (january.name, champion.name, champion.mean) == ("the January 2027 league", "Bob", 150)
    assert january.rules.most_matches == 21
    assert await posts(club, "season closed") == [(january.id, 1)]
    assert await league(club) == [("Cy", 100), ("Ann", 50), ("Bob", 0)]


async def test_a_league_season_counts_the_best_two_thirds_of_its_days(club):
    await play_day(club, "Cy", "Bob", "Ann")
    await club.do(calendar.start, MOD, CHANNEL, Length.custom, ends="18 jan", is_league=True)
    for order in ("Ann Bob Cy", "Cy Bob Ann", "Ann Bob Cy", "Bob Ann Cy"):
        await play_day(club, *order.split())
    assert await league(club, 1) == [("Cy", 100), ("Bob", 50), ("Ann", 0)]
    assert dict(await league(club, 2)) == {"Ann": 200, "Bob": 100, "Cy": 100}
    assert await posts(club, "season closed") == [(1, 1), (2, 1)]
    rest = (await today(club, "Ann")).league
    assert (date.fromordinal(rest.first_day).day, rest.rules.most_matches) == (19, 9)
    assert {row["season"] for row in await club.read(boards.export_standings, GUILD)} == {1}


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Los_Angeles"])
async def test_a_new_zone_loses_no_day_of_a_league(club, zone):
    await club.do(calendar.start, MOD, CHANNEL, Length.weekly, is_league=True)
    await enter(club, Ann=BEST, Bob=MIDDLING, Cy=WORST)
    await club.do(server_setup.set_basics, MOD, timezone=zone)
    for _ in range(18):
        await club.pass_time(6 * HOUR)
        await enter(club, Ann=BEST, Bob=MIDDLING, Cy=WORST)
    days = await club.sql("SELECT season_id FROM open_rounds ORDER BY day")
    assert days[:4] == [(1,), (1,), (1,), (2,)]
    assert await posts(club, "season closed") == [(1, 1)]


async def test_a_disqualification_rescores_the_others_and_can_be_undone(club):
    await enter(club, Dee="all-in " * 8)
    await play_day(club, "Ann", "Bob", "Cy")
    await play_day(club, "Dee", "Bob", "Cy")
    before = await league(club)
    assert (await strike(club, "Dee")).detail == "the January 2027 league"
    with pytest.raises(Refusal, match="disqualified you"):
        await enter(club, Dee=BEST)
    with pytest.raises(Refusal, match="already"):
        await strike(club, "Dee")
    await club.pass_time(1)
    assert await league(club) == [("Ann", 100), ("Bob", 50), ("Cy", 0)]
    await strike(club, "Dee", disqualifying.reinstate)
    await club.pass_time(1)
    assert await league(club) == before
    assert [revision for _, revision in await posts(club, "showdown")] == [1, 1]


async def test_a_finished_league_gets_a_new_champion_once_it_is_recounted(club):
    for _ in range(2):
        await enter(club, Dee=WORST)
        await play_day(club, "Ann", "Bob", "Cy")
    await club.pass_time(15 * DAY)
    await play_day(club, "Ann", "Bob", "Cy")
    await strike(club, "Ann", past=True)
    await club.pass_time(1)
    assert (await league(club, 1))[0] == ("Bob", 200)
    assert (await league(club, 2))[0] == ("Ann", 100)
    assert await posts(club, "season closed") == [(1, 2)]
    with pytest.raises(Refusal, match="moderators"):
        await club.do(disqualifying.reinstate, person("Ann"), Target("Ann", "Ann"), "please")
