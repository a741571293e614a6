import pytest

from bot.services.admin import disqualifying, inquiries
from bot.services.admin.moderation import Target
from bot.services.competitions import dailies
from bot.services.core.transaction import Refusal
from bot.services.privacy import erase
from bot.services.rounds import results, scoring
from tests.club import GUILD, person
from tests.services.competitions.playing import DAY, day, enter_day, mod, posts, strike, table, void
from tests.services.rounds.test_daily_number import enter


async def result(club, round_id=1):
    return await club.read(results.result, GUILD, round_id)


async def latest(club):
    ((round_id,),) = await club.sql("SELECT max(id) FROM open_rounds")
    return round_id


async def strike_only(club, name, which="1"):
    """Leaves the recount for later."""
    await club.do(disqualifying.disqualify, mod(), Target(name, name), "a ring", which)


async def test_a_member_is_struck_from_one_day_and_put_back(club):
    for _ in range(2):
        await day(club, "Ann Bob Cy")
    await day(club, "Ann Bob Cy Dee")
    before, last = await table(club), await latest(club)
    await strike(club, "Ann", f"round {last}")
    assert await table(club) == {"Ann": 200, "Bob": 200, "Cy": 50, "Dee": 0}
    corrected = await result(club, last)
    assert (corrected.top[0].name, corrected.is_corrected) == ("Bob", True)
    assert (await posts(club, "daily card"))[-1] == (last, 3)
    record = await club.read(
        inquiries.record, await club.member("Mod"), await club.member("Ann"), ""
    )
    assert [each.is_struck for each in record.entries] == [True, False, False]
    await strike(club, "Ann", f"round {last}", undo=True)
    assert await table(club) == before


async def test_a_day_that_falls_below_three_counts_again_when_they_are_back(club):
    await day(club, "Ann Bob Cy")
    await strike(club, "Cy", "round 1")
    assert await table(club) == {}
    await strike(club, "Cy", "round 1", undo=True)
    assert await table(club) == {"Ann": 100, "Bob": 50, "Cy": 0}


async def test_a_void_day_counts_for_nothing(club):
    await day(club, "Ann Bob Cy")
    await day(club, "Cy Bob Ann")
    await void(club, "round 1")
    assert await table(club) == {"Cy": 100, "Bob": 50, "Ann": 0}
    assert (await result(club)).top == []
    assert len(await posts(club, "ruling")) == 3
    for ruling in (void(club, "round 1"), strike(club, "Ann", "round 1", undo=True)):
        with pytest.raises(Refusal, match="void already"):
            await ruling


async def test_the_number_has_a_new_winner_and_no_second_prize(club):
    await enter(club, Ann=1, Bob=2, Cy=2, Dee=3)
    await club.pass_time(DAY)
    paid = await club.sql("SELECT * FROM transfers WHERE key NOT LIKE 'welcome%'")
    await strike(club, "Ann", "round 1")
    shown = await result(club)
    assert (shown.top[0].name, shown.round.prize, shown.is_corrected) == ("Dee", 0, True)
    await strike(club, "Cy", "round 1")
    assert (await result(club)).top[0].name == "Bob"
    assert await club.sql("SELECT * FROM transfers WHERE key NOT LIKE 'welcome%'") == paid


async def test_nobody_rules_on_a_round_that_is_open_or_elsewhere_or_their_own(club):
    await enter_day(club, "Ann Bob Cy")
    with pytest.raises(Refusal, match="no closed round 1"):
        await void(club, "round 1")
    await club.pass_time(DAY)
    with pytest.raises(Refusal, match="no closed round 1"):
        await club.do(disqualifying.disqualify, mod(2), Target("Ann", "Ann"), "why", "round 1")
    for ruling in (void(club, "round 1", by="Bob"), strike(club, "Ann", "round 1", by="Bob")):
        with pytest.raises(Refusal, match="another moderator"):
            await ruling
    with pytest.raises(Refusal, match="did not enter"):
        await strike(club, "Dee", "round 1")


async def test_an_erased_entry_is_still_a_rival_in_a_recount(club):
    await day(club, "Ann Bob Cy Dee")
    await club.do(erase.erase, person("Bob"))
    await club.pass_time(0)
    await strike(club, "Dee")
    assert await table(club) == {"Ann": 100, "Cy": 0}


@pytest.mark.parametrize("steps", range(4))
async def test_a_second_ruling_may_come_at_any_step_of_a_recount(club, monkeypatch, steps):
    await day(club, "Ann Bob Cy Dee Eve")
    await day(club, "Fay Ann Bob Cy")
    monkeypatch.setattr(scoring, "SCORES_A_STEP", 2)
    await strike_only(club, "Eve")
    for _ in range(steps):
        await club.do(dailies.advance, 1)
    await strike_only(club, "Fay")
    await club.do(dailies.advance, await latest(club))
    await club.pass_time(0)
    assert await table(club) == {"Ann": 200, "Bob": 116.67, "Cy": 33.33, "Dee": 0}


async def test_a_ruling_may_come_while_the_day_is_first_scored(club, monkeypatch):
    monkeypatch.setattr(scoring, "SCORES_A_STEP", 2)
    await enter_day(club, "Ann Bob Cy Dee")
    await club.wait(DAY)
    assert await club.do(dailies.advance, 1)
    await strike(club, "Ann")
    assert await table(club) == {"Bob": 100, "Cy": 50, "Dee": 0}
