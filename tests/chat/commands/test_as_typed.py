"""Times, zones and numbers, from what a member types to what they are told."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.chat.server import private

INDIA = ZoneInfo("Asia/Kolkata")


def moments(answer):
    return [datetime.fromtimestamp(int(at), INDIA) for at in re.findall(r"<t:(\d+)", answer)]


async def moderator_in_india(server):
    """Returns a moderator, and the midnight there in ten days."""
    mod = server.moderator()
    await mod.slash("admin settings", timezone="India")
    today = server.env.now().astimezone(INDIA).replace(hour=0, minute=0, second=0, microsecond=0)
    return mod, today + timedelta(10)


async def test_a_zone_is_repeated_back_with_its_time_and_never_guessed(server):
    mod = server.moderator()

    async def set_to(zone):
        return private(await mod.slash("admin settings", timezone=zone))

    now = server.env.now()
    assert f"Asia/Kolkata · {now.astimezone(INDIA):%H:%M} now · India" in await set_to("India")
    assert f"UTC+2 · {now + timedelta(hours=2):%H:%M} now" in await set_to("UTC+2")
    assert "Type your country" in await set_to("Seattle")
    assert "Which time zone do you mean" in await set_to("IST")
    assert "UTC+2" in private(await mod.slash("admin settings"))
    assert "`timezone` to `UTC+2`" in private(await mod.slash("admin log"))


async def test_a_season_plays_its_first_and_last_days(server):
    mod, first = await moderator_in_india(server)
    asked = await mod.slash("season start", length="custom", ends="in 1M")
    assert "months or minutes" in private(asked)
    days = {"starts": f"{first:%d %b}", "ends": f"{first + timedelta(4):%d %b}"}
    for option, day in (("starts", first), ("ends", first + timedelta(5))):
        offered = await mod.member.autocomplete(
            server.channel, "season start", option, days[option]
        )
        assert f"{day:%Y-%m-%d} 00:00" in offered[0]["name"]
    answer = private(await mod.slash("season start", length="custom", **days))
    assert moments(answer) == [first, first + timedelta(5)]


async def test_a_seasons_length_counts_from_its_start(server):
    mod, first = await moderator_in_india(server)
    answer = await mod.slash("season start", length="custom", starts=f"{first:%F}", ends="2 weeks")
    assert moments(private(answer)) == [first, first + timedelta(14)]


async def test_a_night_asks_for_its_hour_and_repeats_it_back(server):
    mod, day = await moderator_in_india(server)
    assert "At what time" in private(await mod.slash("night start", when="tomorrow"))
    assert server.public == []
    answer = await mod.slash("night start", when=f"{day:%F}T10:00Z", games="duel and clock")
    assert set(moments(private(answer))) == {day.replace(hour=15, minute=30)}


async def test_chips_are_read_however_they_are_grouped_or_the_separator_is_named(server):
    mod = server.moderator()
    amounts = {"starting": "1,00,000", "daily": "1,5k", "stake_limit": "1.000.000"}
    shown = private(await mod.slash("admin settings", **amounts))
    assert re.findall(r"\*\*([\d,]+)\*\*", shown) == ["100,000", "1,500", "1,000,000"]
    assert "separator" in private(await mod.slash("admin settings", starting="1.000"))
