from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.services.admin import server_setup
from bot.services.competitions import night_actions, night_hosting, night_orders
from bot.services.competitions.night_hosting import Plan
from bot.services.core.transaction import Refusal
from bot.services.nights import nights
from bot.services.privacy import retention
from bot.services.schedule import outages
from tests.club import CHANNEL, GUILD, lagging, person

HOUR, DAY = 3_600, 86_400
MOD = person("Mod", is_moderator=True)


async def host(club, start, repeat="weekly"):
    await club.do(night_hosting.host, person("Ann"), CHANNEL, Plan(start, repeat=repeat))


async def coming(club):
    found = await club.sql("SELECT id FROM nights WHERE due_at IS NOT NULL")
    return await club.read(nights.load, found[0][0]) if found else None


async def starts(club, zone="UTC"):
    return (
        f"{datetime.fromtimestamp((await coming(club)).starts_at, ZoneInfo(zone)):%a %d %b %H:%M}"
    )


async def nobody_comes(club):
    for seconds in ((await coming(club)).starts_at - club.runner.clock.now, 90, 6 * HOUR):
        await club.pass_time(seconds)


@pytest.mark.parametrize(
    ("zone", "typed"), [("Berlin", "26 mar 8pm"), ("UTC", "26 mar 8pm Berlin")]
)
async def test_the_hour_is_kept_across_a_change_of_clocks(club, zone, typed):
    await club.do(server_setup.set_basics, MOD, timezone=zone)
    await host(club, typed)
    first = await coming(club)
    await nobody_comes(club)
    assert await starts(club, "Europe/Berlin") == "Fri 02 Apr 20:00"
    second = await coming(club)
    assert second.starts_at - first.starts_at == 7 * DAY - HOUR
    assert (second.programme, second.seconds_left) == (first.programme, 1_800)


@pytest.mark.parametrize(
    ("typed", "later_zone", "then"),
    [
        ("26 mar 20:00 UTC+2", None, "Fri 02 Apr 18:00"),
        ("26 mar 20:00 UTC+5:30", None, "Fri 02 Apr 14:30"),
        ("<t:1806091200:F>", "Sydney", "Fri 02 Apr 19:00"),
        ("26 mar 8pm", "New York", "Fri 02 Apr 19:00"),
    ],
)
async def test_the_hour_stays_the_one_that_was_meant(club, typed, later_zone, then):
    await club.do(server_setup.set_basics, MOD, timezone="London")
    await host(club, typed)
    await club.do(server_setup.set_basics, MOD, timezone=later_zone)
    await nobody_comes(club)
    assert await starts(club) == then


async def calls(club):
    return await club.sql("SELECT kind FROM bulletins WHERE member_id != 0")


@pytest.mark.parametrize(("late", "is_played"), [(30 * 60, True), (30 * 60 + 1, False)])
async def test_a_night_that_is_half_an_hour_late_is_skipped(club, late, is_played):
    await host(club, "8pm")
    await club.pass_time(8 * HOUR + late)
    night = await coming(club)
    assert (night.id == 1, bool(await calls(club))) == (is_played, is_played)
    assert is_played or (await starts(club), night.empty_nights) == ("Fri 22 Jan 20:00", 0)


async def test_so_is_one_whose_check_in_was_cut_off(club):
    await host(club, "8pm")
    await club.pass_time(8 * HOUR)
    await club.do(outages.heartbeat, False)
    club.runner.clock.now += 2 * DAY
    await club.do(outages.heartbeat, True)
    await club.pass_time(0)
    assert (await starts(club), (await coming(club)).empty_nights) == ("Fri 22 Jan 20:00", 0)


async def test_nothing_happens_in_a_server_until_the_bot_is_back(club):
    await host(club, "8pm")
    table = await club.table("Bob", "Cy")
    await club.do(retention.removed, GUILD, 30)
    assert ((await club.view(table)).ending, await club.balance("Bob")) == ("bot removed", 1_000)
    for seconds in (8 * HOUR - 600, 600, DAY):
        await club.pass_time(seconds)
        assert (await calls(club), await club.read(lagging, "bulletin")) == ([], [])
    with pytest.raises(Refusal, match="no longer in that server"):
        await club.do(night_actions.join, person("Bob", None), 1)
    await club.do(retention.present, [GUILD])
    await club.pass_time(1)
    assert (await starts(club), await calls(club)) == ("Fri 22 Jan 20:00", [])


async def test_a_night_in_play_waits_for_the_bot_to_come_back(club):
    await club.do(night_hosting.host, person("Ann"), CHANNEL, Plan(games="duel", repeat="weekly"))
    await club.do(night_actions.join, person("Bob"), 1)
    await club.do(night_orders.give_order, person("Ann"), 1, "start")
    await club.pass_time(8)
    await club.do(retention.removed, GUILD, 30)
    await club.pass_time(300)
    await club.pass_time(5)
    assert await club.sql("SELECT phase FROM tables") == [("idle",)]
    await club.do(retention.present, [GUILD])
    await club.do(night_orders.give_order, person("Ann"), 1, "resume")
    assert await club.sql("SELECT phase, suspended FROM tables") == [("hand", False)]


async def test_it_stops_after_three_empty_nights_and_says_so(club):
    await host(club, "8pm", "fortnightly")
    for day in ("15 Jan", "29 Jan", "12 Feb"):
        assert await starts(club) == f"Fri {day} 20:00"
        await nobody_comes(club)
    assert await coming(club) is None
    assert await club.sql("SELECT subject FROM bulletins WHERE kind = 'nights stopped'") == [(3,)]


async def test_a_night_that_is_played_starts_the_count_again(club):
    await host(club, "8pm")
    await nobody_comes(club)
    await nobody_comes(club)
    await club.pass_time((await coming(club)).starts_at - club.runner.clock.now)
    for name in ("Bob", "Cy"):
        await club.do(night_actions.join, person(name), 3)
    await club.pass_time(8)
    for _ in range(6):
        await club.do(night_orders.give_order, person("Ann"), 3, "skip")
    await club.pass_time(1)
    assert ((await coming(club)).id, (await coming(club)).empty_nights) == (4, 0)


async def test_weeks_missed_in_downtime_are_skipped(club):
    await host(club, "8pm")
    for seconds in (20 * DAY, 90, 6 * HOUR):
        await club.pass_time(seconds)
    assert await starts(club) == "Fri 05 Feb 20:00"


@pytest.mark.parametrize(
    ("from_now_on", "then"), [(False, "Fri 22 Jan 20:00"), (True, "Sat 23 Jan 19:00")]
)
async def test_a_move_tells_those_who_signed_up(club, from_now_on, then):
    await host(club, "8pm")
    await club.do(night_actions.join, person("Bob"), 1)
    with pytest.raises(Refusal, match="or the host"):
        await club.do(night_orders.move, person("Bob"), 1, "sat 7pm")
    await club.do(night_orders.move, person("Ann"), 1, "sat 7pm", from_now_on)
    told = await club.sql("SELECT member_id FROM bulletins WHERE kind = 'night moved'")
    assert (told, await starts(club)) == ([((await club.member("Bob")).id,)], "Sat 16 Jan 19:00")
    await nobody_comes(club)
    assert await starts(club) == then


async def test_cancelling_stops_it_unless_only_one_is_skipped(club):
    await host(club, "8pm")
    await club.do(night_orders.give_order, person("Ann"), 1, "cancel")
    await club.pass_time(1)
    assert await coming(club) is None
    await club.do(night_orders.keep_repeating, person("Ann"), 1)
    await club.pass_time(1)
    assert await starts(club) == "Fri 22 Jan 20:00"
    with pytest.raises(Refusal, match="planned already"):
        await club.do(night_orders.keep_repeating, person("Ann"), 1)
