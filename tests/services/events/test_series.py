from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.services.admin import server_setup
from bot.services.core.transaction import Refusal
from bot.services.events import night_actions, nights
from tests.club import CHANNEL, person

HOUR, DAY = 3_600, 86_400
MOD = person("Mod", is_moderator=True)


async def host(club, start, repeat="weekly"):
    await club.do(night_actions.host, person("Ann"), CHANNEL, start=start, repeat=repeat)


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
    for _ in range(5):
        await club.do(night_actions.give_order, person("Ann"), 3, "skip")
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
        await club.do(night_actions.move, person("Bob"), 1, "sat 7pm")
    await club.do(night_actions.move, person("Ann"), 1, "sat 7pm", from_now_on)
    told = await club.sql("SELECT member_id FROM bulletins WHERE kind = 'night moved'")
    assert (told, await starts(club)) == ([((await club.member("Bob")).id,)], "Sat 16 Jan 19:00")
    await nobody_comes(club)
    assert await starts(club) == then


async def test_cancelling_stops_it_unless_only_one_is_skipped(club):
    await host(club, "8pm")
    await club.do(night_actions.give_order, person("Ann"), 1, "cancel")
    await club.pass_time(1)
    assert await coming(club) is None
    await club.do(night_actions.keep_repeating, person("Ann"), 1)
    await club.pass_time(1)
    assert await starts(club) == "Fri 22 Jan 20:00"
    with pytest.raises(Refusal, match="planned already"):
        await club.do(night_actions.keep_repeating, person("Ann"), 1)
