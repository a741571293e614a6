"""A real process, when Discord is slow to take a picture."""

import asyncio

import pytest
from aiohttp import web

from bot.chat.delivery.illustrator import UPLOAD_SECONDS
from bot.chat.interactions.request import DEFER_AFTER_SECONDS
from tests.wire.process import serving
from tests.wire.stand_in import StandIn, text

pytestmark = pytest.mark.slow  # Each test starts a process.

ANN, GUILD, CHANNEL = 11, 5, 50


class SlowUploads(StandIn):
    def __init__(self):
        super().__init__([GUILD])
        self.waiting, self.may_finish = 0, asyncio.Event()

    @web.middleware
    async def guard(self, request, handler):
        if request.content_type == "multipart/form-data" and not self.may_finish.is_set():
            self.waiting += 1
            await self.may_finish.wait()
            return web.Response(status=408)
        return await super().guard(request, handler)


async def test_a_file_that_is_slow_to_be_refused_is_not_sent_again(sqlite_config, tmp_path):
    async with (
        StandIn([GUILD]) as discord,
        serving(discord, sqlite_config.database.url, tmp_path / "log"),
    ):
        discord.servers[GUILD].takes_uploads = False
        discord.upload_seconds = DEFER_AFTER_SECONDS + 0.3
        await (await discord.slash(ANN, GUILD, CHANNEL, "balance")).answered
        policy = await discord.slash(ANN, GUILD, CHANNEL, "privacy")
        await policy.answered
        await discord.press(ANN, GUILD, policy.original, "Export my data")
        shown = discord.messages[CHANNEL].values()
        await discord.until(lambda: any("takes no files" in text(each) for each in shown))
    assert discord.refusals[400001] == 1


async def test_an_upload_that_hangs_holds_up_its_words_only_briefly(sqlite_config, tmp_path):
    async with (
        SlowUploads() as discord,
        serving(discord, sqlite_config.database.url, tmp_path / "log"),
    ):
        opened = await discord.slash(ANN, GUILD, CHANNEL, "play", game="sealed-poker")
        table = await discord.until(lambda: opened.original)
        await discord.press(ANN, GUILD, table, "Start")
        dms = await discord.until(lambda: discord.messages.get(discord.dm_channels.get(ANN)))
        (dm,) = dms.values()
        await discord.press(ANN, None, dm, "40")
        await discord.until(lambda: discord.waiting == 2)
        for message in (dm, table):
            await discord.shows(message, "Hand 2 of", UPLOAD_SECONDS + 5)
        discord.may_finish.set()
        await asyncio.sleep(1)
        await discord.press(ANN, None, dm, "40")
        await discord.until(lambda: dm["attachments"] and table["attachments"])


class LateUploads(StandIn):
    """Takes an upload only when it is let, so that later edits overtake it."""

    def __init__(self):
        super().__init__([GUILD])
        self.may_land = asyncio.Event()

    @web.middleware
    async def guard(self, request, handler):
        if request.content_type == "multipart/form-data":
            await self.may_land.wait()
        return await super().guard(request, handler)


async def test_an_upload_that_lands_late_does_not_leave_its_old_words(sqlite_config, tmp_path):
    async with (
        LateUploads() as discord,
        serving(discord, sqlite_config.database.url, tmp_path / "log"),
    ):
        opened = await discord.slash(ANN, GUILD, CHANNEL, "play")
        table = await discord.until(lambda: opened.original)
        await discord.press(ANN, GUILD, table, "Start")
        dms = await discord.until(lambda: discord.messages.get(discord.dm_channels.get(ANN)))
        (dm,) = dms.values()
        await discord.press(ANN, None, dm, "40")
        await discord.shows(table, "Hand 2 of", 20)
        await discord.shows(dm, "Hand 2 of", 20)
        await discord.press(ANN, None, dm, "40")
        await discord.shows(table, "Hand 3 of", 20)
        discord.may_land.set()
        await discord.until(lambda: "image" in table["embeds"][0] and "Hand 3 of" in text(table))
        assert table["attachments"]


async def test_a_table_whose_picture_is_refused_is_sent_no_more(sqlite_config, tmp_path):
    async with (
        StandIn([GUILD]) as discord,
        serving(discord, sqlite_config.database.url, tmp_path / "log"),
    ):
        discord.servers[GUILD].takes_uploads, discord.rate_limits = False, False
        opened = await discord.slash(ANN, GUILD, CHANNEL, "play")
        table = await discord.until(lambda: opened.original)
        await discord.press(ANN, GUILD, table, "Start")
        dms = await discord.until(lambda: discord.messages.get(discord.dm_channels.get(ANN)))
        (dm,) = dms.values()
        for hand in range(2, 7):
            await discord.press(ANN, None, dm, "40")
            for message in (dm, table):
                await discord.shows(message, f"Hand {hand} of")
    assert dm["attachments"] and not table["attachments"]
    assert discord.refusals[400001] <= 2  # By its token, and through the channel.
