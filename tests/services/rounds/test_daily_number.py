import asyncio
from datetime import datetime

import pytest

from bot.services.admin import moderation, server_setup
from bot.services.admin.moderation import Target
from bot.services.competitions import dailies
from bot.services.core.transaction import Refusal
from bot.services.records import leaderboards
from bot.services.rounds import daily, results
from engine.reading import BadInput
from tests.club import CHANNEL, GUILD, NOON, person
from tests.dailies import enter_puzzle

HOUR, DAY = 3_600, 86_400
MODERATOR = person("Mod", is_moderator=True)


async def enter(club, channel=CHANNEL, **picks):
    for name, number in picks.items():
        await club.do(enter_puzzle, person(name), channel, "number", str(number))


async def today(club, name, guild=GUILD):
    return await club.do(daily.look, person(name, guild))


async def last_result(club):
    ((round_id,),) = await club.sql("SELECT max(id) FROM open_rounds WHERE status = 'closed'")
    return await club.read(results.result, GUILD, round_id)


async def move_to(club, zone):
    await club.do(server_setup.set_basics, MODERATOR, timezone=zone)


async def bar(club, name):
    await club.do(moderation.bar, MODERATOR, Target(name, name), "cheating")


async def test_the_winner_is_paid_once_and_it_is_not_winnings(club):
    await club.table("Cy")
    await club.set_balance("Dee", 0)
    await enter(club, 5, Ann=2)
    await enter(club, Bob=1, Cy=1, Dee=1)
    await enter(club, Dee=" ２ ", Eve="1k")
    await enter(club, 5, Ann=7)
    await club.do(dailies.advance, 1)
    assert (await today(club, "Ann")).last_result is None
    club.runner.clock.now += 12 * HOUR
    await club.do_chores()
    await club.do(dailies.advance, 1)
    last = await last_result(club)
    assert (last.top[0].name, last.top[0].move, await club.balance("Dee")) == ("Dee", 2, 40)
    assert await club.read(leaderboards.records, await club.member("Dee")) == []
    assert await club.sql("SELECT channel_id FROM bulletins") == [(CHANNEL,)]
    assert await club.sql("SELECT count(*) FROM standings") == [(5,)]


async def test_no_result_shows_before_the_close_or_in_another_server(club):
    await enter(club, Ann=1, Bob=2)
    with pytest.raises(Refusal):
        await club.read(results.own_result, await club.member("Cy"), 1)
    await club.wait(DAY)
    await club.do_chores()
    assert (await today(club, "Ann", 2)).last_result is None
    with pytest.raises(Refusal):
        await club.read(results.own_result, await club.member("Ann", 2), 1)


async def test_a_late_pick_joins_the_next_round_even_before_the_sweep(club):
    await enter(club, Ann=1, Bob=2)
    await club.wait(12 * HOUR)
    await enter(club, Bob=1)
    await club.do_chores()
    seen = await today(club, "Bob")
    assert ((await last_result(club)).top[0].name, seen.move, seen.entrants, seen.streak.days) == (
        "Ann",
        1,
        1,
        2,
    )


@pytest.mark.parametrize("picks", [{"Ann": 1}, {"Ann": 1, "Bob": 1}])
async def test_no_prize_alone_or_without_a_unique_pick(club, picks):
    await enter(club, **picks)
    await club.wait(DAY)
    await club.do_chores()
    assert (await last_result(club)).round.prize == 0
    assert await club.balance("Ann") == await club.balance("Cy")


async def test_a_streak_counts_days_and_ends_at_a_gap(club):
    for _ in range(3):
        await enter(club, Ann=1)
        await enter(club, Ann=2)
        await club.wait(DAY)
    assert (await today(club, "Ann")).streak.days == 3
    await club.wait(DAY)
    assert (await today(club, "Ann")).streak.days == 0
    await enter(club, Ann=1)
    seen = await today(club, "Ann")
    assert seen.streak == (1, 3)


async def test_the_close_follows_daylight_saving(club):
    await move_to(club, "Europe/Berlin")
    club.runner.clock.now = datetime.fromisoformat("2027-03-28 00:00+01:00").timestamp()
    assert (await today(club, "Ann")).round.closes_at == club.runner.clock.now + 23 * HOUR


async def test_a_new_time_zone_moves_no_close_and_repeats_no_day(club):
    await enter(club, Ann=1)
    await move_to(club, "America/New_York")
    assert (await today(club, "Ann")).round.closes_at == NOON + 12 * HOUR
    await club.wait(12 * HOUR)
    await enter(club, Ann=1)
    assert (await today(club, "Ann")).round.closes_at == NOON + 41 * HOUR


async def test_refused_picks_change_nothing(club):
    await enter(club, Ann=3)
    for text in ["0", "-5", "1e99", "12.5", "abc", "9" * 5000]:
        with pytest.raises(BadInput, match="1 to 1,000,000"):
            await enter(club, Ann=text)
    with pytest.raises(Refusal, match="belongs to a server"):
        await club.do(enter_puzzle, person("Ann", None), CHANNEL, "number", "1")
    await club.do(server_setup.set_gates, MODERATOR, role_id=7)
    with pytest.raises(Refusal, match="<@&7>"):
        await enter(club, Ann=1)
    assert await club.sql("SELECT move FROM entries") == [("3",)]


async def test_a_bar_withdraws_todays_pick_and_takes_the_name_off_yesterdays_win(club):
    await enter(club, Ann=1, Bob=2)
    await club.wait(DAY)
    await club.do_chores()
    await enter(club, Ann=1, Bob=2, Cy=3)
    await bar(club, "Ann")
    last = await last_result(club)
    assert (last.top, last.is_corrected) == ([], True)
    await club.wait(DAY)
    await club.do_chores()
    assert (await last_result(club)).top[0].name == "Bob"


@pytest.mark.parametrize("hour", [1, 9, 14, 22])
@pytest.mark.parametrize(("days_later", "streak"), [(1, 3), (2, 1)])
async def test_a_new_zone_breaks_no_streak_and_saves_none(club, hour, days_later, streak):
    await club.pass_time((12 + hour) * HOUR)
    await enter(club, Ann=1)
    await club.pass_time(DAY)
    await enter(club, Ann=1)
    await move_to(club, "Sydney")
    await club.pass_time(days_later * DAY)
    assert (await today(club, "Ann")).streak.days == streak - 1
    await enter(club, Ann=1)
    assert (await today(club, "Ann")).streak.days == streak


async def test_the_pick_that_was_sent_last_stands(club):
    def pick(number, sent_at):
        return club.do(enter_puzzle, person("Ann", sent_at=sent_at), CHANNEL, "number", number)

    await asyncio.gather(pick("2", NOON + 0.002), pick("1", NOON), return_exceptions=True)
    with pytest.raises(Refusal, match="a later move of yours"):
        await pick("3", NOON + 0.001)
    assert (await today(club, "Ann")).move == 2
