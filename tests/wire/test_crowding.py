"""A real process, with many tables in play."""

import asyncio

import pytest

from bot.chat.delivery.crowding import MOST_SUBJECTS
from tests.wire.process import serving
from tests.wire.stand_in import StandIn, text

pytestmark = pytest.mark.slow  # It starts a process.

GUILD = 5


async def open_table(discord, host):
    guests, channel = (host + 1, host + 2), 1_000 + host
    opened = await discord.slash(host, GUILD, channel, "play")
    table = await discord.until(lambda: opened.original)
    for user, label in [*((each, "Join") for each in guests), (host, "Start")]:
        await (await discord.press(user, GUILD, table, label)).answered
    return table


async def bet(discord, user):
    sent = await discord.until(lambda: discord.messages.get(discord.dm_channels.get(user)))
    (dm,) = sent.values()
    await (await discord.press(user, None, dm, "40")).answered


async def test_on_a_crowded_bot_moves_share_the_edit_that_shows_them(sqlite_config, tmp_path):
    hosts = range(100, 100 + 3 * (MOST_SUBJECTS + 4), 3)
    async with (
        StandIn([GUILD], any_dms=True) as discord,
        serving(discord, sqlite_config.database.url, tmp_path / "log"),
    ):
        tables = await asyncio.gather(*(open_table(discord, each) for each in hosts))
        await asyncio.gather(*(bet(discord, each) for each in hosts))
        await discord.until(lambda: all("✅" in text(each) for each in tables), 20)
        await asyncio.gather(*(bet(discord, each + nth) for each in hosts for nth in (1, 2)))
        dms = [discord.messages[each].values() for each in discord.dm_channels.values()]
        shown = [*tables, *(dm for (dm,) in dms)]
        await discord.until(lambda: all("Hand 2 of" in text(each) for each in shown), 20)
        before = discord.requests["change_by_token"]
        await asyncio.gather(*(bet(discord, each + nth) for each in hosts for nth in (0, 1)))
        await discord.until(lambda: all(text(each).count("✅") == 2 for each in tables), 20)
        assert discord.requests["change_by_token"] - before < 2 * len(tables)
