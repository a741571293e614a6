import pytest

from bot.services.admin import inquiries, moderation
from bot.services.admin.moderation import Target
from bot.services.competitions import dailies
from bot.services.core.transaction import Refusal
from bot.services.privacy import erase, personal_data
from bot.services.rounds import daily, entering, results, scoring
from engine.reading import BadInput
from tests.club import CHANNEL, GUILD, person
from tests.dailies import enter_puzzle
from tests.services.competitions.playing import table

HOUR, DAY = 3_600, 86_400
MOD = person("Mod", is_moderator=True)
# On every ladder, each of these beats those after it.
BEST, MIDDLING, WORST = "40 " * 8, "20 " * 8, "10 " * 8


async def enter(club, **entries):
    for name, bets in entries.items():
        await club.do(enter_puzzle, person(name), CHANNEL, "showdown", bets)


async def play_day(club, *best_first):
    await enter(club, **dict(zip(best_first, (BEST, MIDDLING, WORST), strict=False)))
    await club.pass_time(DAY)


async def today(club, name):
    return await club.do(daily.look, person(name))


async def standings(club):
    return list((await table(club)).items())


async def exported(club):
    return await club.read(lambda tx: list(results.export_showdowns(tx, None)))


async def posts(club, kind):
    return await club.sql(
        f"SELECT subject, revision FROM bulletins WHERE kind = '{kind}' ORDER BY id"
    )


async def test_a_day_is_scored_once_and_told_to_each(club):
    await enter(club, Ann=WORST, Bob=MIDDLING, Cy=WORST, Dee=WORST)
    await enter(club, Ann=BEST)
    await club.pass_time(3 * DAY)
    await club.do(dailies.advance, 1)
    result = await club.read(results.result, GUILD, 1)
    assert [(each.place, each.name, bool(each.move)) for each in result.top] == [
        (1, "Ann", True),
        (2, "Bob", False),
        (3, "Cy", False),
        (3, "Dee", False),
    ]
    mine = await club.read(results.own_result, await club.member("Cy"), 1)
    assert mine.meetings == ([], ["Dee"], ["Ann", "Bob"])
    assert mine.change.score > mine.score == pytest.approx(100 / 6)
    assert await posts(club, "daily card") == [(1, 2)]
    assert await standings(club) == [("Ann", 100), ("Bob", 66.67), ("Dee", 16.67), ("Cy", 16.67)]


async def test_entries_are_secret_until_the_close(club):
    await enter(club, Ann=BEST, Bob=MIDDLING, Cy=WORST)
    ann = await club.member("Ann")
    assert await exported(club) == []
    assert (await club.read(results.result, GUILD, 1)).top == ()
    assert "entries" not in await club.read(personal_data.collect, person("Ann"))
    assert (await club.read(inquiries.record, ann, ann, "Ann")).scores == []
    assert "40, 40" not in repr(await today(club, "Ann"))
    with pytest.raises(Refusal):
        await club.read(results.own_result, ann, 1)
    await club.pass_time(DAY)
    (day,) = await exported(club)
    assert (day["day"], day["entries"][0]) == (
        "2027-01-15",
        {"player": "Ann", "bets": (40,) * 8, "score": 100},
    )
    assert len((await club.read(personal_data.collect, person("Ann")))["entries"]) == 1
    assert await club.read(results.result, 2, 1) is None


async def test_a_refused_entry_leaves_the_earlier_one(club):
    await enter(club, Ann=BEST)
    day = (await today(club, "Ann")).round.day
    with pytest.raises(BadInput):
        await enter(club, Ann="40 40 40 40 40 40 40 41")
    with pytest.raises(BadInput):
        await club.do(enter_puzzle, person("Ann"), CHANNEL, "showdown", "41", day)
    with pytest.raises(Refusal, match="has closed"):
        await club.do(enter_puzzle, person("Ann"), CHANNEL, "showdown", WORST, day - 1)
    with pytest.raises(Refusal, match="belongs to a server"):
        await club.do(enter_puzzle, person("Ann", None), CHANNEL, "showdown", WORST)
    assert (await today(club, "Ann")).move == (40,) * 8


async def test_a_day_of_two_counts_for_nothing(club):
    await play_day(club, "Ann", "Bob")
    assert [each["score"] for each in (await exported(club))[0]["entries"]] == [None, None]
    assert await club.sql("SELECT * FROM seasons") == []
    mine = await club.read(results.own_result, await club.member("Ann"), 1)
    assert (mine.score, mine.meetings[0]) == (None, ["Bob"])


async def test_a_crowd_is_scored_in_blocks_and_is_refused_at_the_limit(club, monkeypatch):
    monkeypatch.setattr(scoring, "SCORES_A_STEP", 2)
    monkeypatch.setattr(entering, "MOST_ENTRIES", 5)
    await enter(club, Ann=BEST, Bob=MIDDLING, Cy=WORST, Dee=WORST, Eve=WORST)
    with pytest.raises(Refusal, match="takes 5 entries"):
        await enter(club, Fay=BEST)
    await enter(club, Eve=BEST)
    await club.wait(DAY)
    assert await club.do(dailies.advance, 1)
    assert await exported(club) == []
    assert await posts(club, "daily card") == [(1, 1)]
    assert [await club.do(dailies.advance, 1) for _ in range(3)] == [True, True, False]
    assert dict(await standings(club)) == {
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
    assert await standings(club) == [("Ann", 100), ("Bob", 50), ("Cy", 0)]
