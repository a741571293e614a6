import asyncio
import json
import sqlite3
import time
from contextlib import closing
from importlib.metadata import version

import pytest
from aiohttp import web

from bot.services.play import dealer, seating
from bot.services.play.tables import Ending
from tests.club import person
from tests.wire.process import nashville, serving
from tests.wire.stand_in import EPHEMERAL, TOKEN, StandIn, text

pytestmark = pytest.mark.slow

ANN, GUILD, CHANNEL = 11, 5, 50


@pytest.fixture
async def discord():
    async with StandIn([GUILD]) as stand_in:
        yield stand_in


async def start_alone(discord, **options):
    """Returns the table's message and Ann's DM."""
    opened = await discord.slash(ANN, GUILD, CHANNEL, "play", game="sealed-poker", **options)
    await opened.answered
    await discord.press(ANN, GUILD, opened.original, "Start")
    (dm,) = await discord.until(
        lambda: list(discord.messages[discord.dm_channels.get(ANN)].values())
    )
    return opened.original, dm


async def test_a_game_goes_on_after_the_process_is_killed(discord, config, tmp_path):
    url, log = config.database.url, tmp_path / "log"
    async with serving(discord, url, log):
        table, dm = await start_alone(discord, hands=2)
        await (await discord.press(ANN, None, dm, "40")).answered
    async with serving(discord, url, log) as process:
        await discord.until(lambda: "Hand 2 of 2" in text(dm))
        burst = [await discord.slash(ANN, GUILD, CHANNEL, "bet", amount="ALL IN") for _ in range(5)]
        for each in burst:
            assert (await each.answered)["data"]["flags"] == EPHEMERAL
        await discord.until(lambda: "All hands are played" in text(table))
        stats = await discord.slash(ANN, GUILD, CHANNEL, "stats")
        await discord.until(lambda: stats.original and stats.original["attachments"])
        exported = await asyncio.to_thread(nashville, "export", "hands", NASHVILLE_DATABASE_URL=url)
        process.terminate()
        assert await process.wait() == 0
    seats = [json.loads(line)["seats"][0] for line in exported.stdout.splitlines()]
    assert [(seat["player"], seat["moves"]) for seat in seats] == [("11", [40]), ("11", [100])]
    assert nashville("audit", NASHVILLE_DATABASE_URL=url).returncode == 0
    logged = log.read_text()
    assert f"Nashville {version('nashville')}, on Python 3." in logged.splitlines()[0]
    assert "oauth2/authorize?client_id=1000&scope=bot+applications.commands&permissions=" in logged
    assert not any(secret in logged for secret in ["Traceback", TOKEN, *discord.interactions])


async def test_a_fault_after_a_public_answer_is_told_privately_and_leaves_the_answer(
    discord, sqlite_config, tmp_path
):
    url = sqlite_config.database.url
    async with serving(discord, url, tmp_path / "log"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as other:
            other.execute(
                "CREATE TRIGGER jam BEFORE INSERT ON contacts BEGIN SELECT raise(FAIL, 'jam'); END"
            )
        opened = await discord.slash(ANN, GUILD, CHANNEL, "play", game="sealed-poker")
        (told,) = await discord.until(
            lambda: [m for m in discord.messages[CHANNEL].values() if "went wrong" in text(m)]
        )
    assert told["flags"] == EPHEMERAL
    assert "To begin" in text(opened.original)


async def test_a_slow_database_gets_a_deferred_answer_that_stays_private(
    discord, sqlite_config, tmp_path
):
    config = sqlite_config
    async with serving(discord, config.database.url, tmp_path / "log"):
        table, _ = await start_alone(discord)
        with closing(sqlite3.connect(config.database.url.removeprefix("sqlite:///"))) as other:
            other.execute("BEGIN IMMEDIATE")
            bet = await discord.slash(ANN, GUILD, CHANNEL, "daily")
            joined = await discord.press(ANN, GUILD, table, "Join")
            assert [(await each.answered)["type"] for each in (bet, joined)] == [5, 6]
        await discord.until(
            lambda: len(discord.messages[CHANNEL]) == 3 and "chips are yours" in text(bet.original)
        )
        _, *answers = discord.messages[CHANNEL].values()
        assert [each["flags"] for each in answers] == [EPHEMERAL] * 2
        assert "already have a seat" in text(answers[1])


async def test_a_bad_token_gets_one_plain_message(discord):
    discord.delay = 0.3, 0.3  # As long as a real login, which a first backup would beat.
    environment = discord.environment | {"DISCORD_TOKEN": "wrong"}
    result = await asyncio.to_thread(nashville, **environment)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "Discord refused the token" in result.stderr


class LosesFirstReply(StandIn):
    def __init__(self, path_end):
        super().__init__([GUILD])
        self.path_end, self.lost = path_end, False

    @web.middleware
    async def guard(self, request, handler):
        response = await super().guard(request, handler)
        if request.path.endswith(self.path_end) and not self.lost:
            self.lost = True
            request.transport.close()
        return response


async def test_a_post_whose_reply_was_lost_still_follows_its_table_to_the_end(club, tmp_path):
    club.runner.clock = time.time
    await club.lobby(str(ANN), guild=GUILD)
    url = club.runner.config.database.url
    async with LosesFirstReply("/messages") as discord:
        async with serving(discord, url, tmp_path / "log"):
            await discord.until(lambda: discord.lost)
        await club.do(seating.leave, person(str(ANN), GUILD))
        async with serving(discord, url, tmp_path / "log"):
            ((table,),) = [each.values() for each in discord.messages.values()]
            await discord.shows(table, "Everyone has left", 20)


@pytest.mark.parametrize("deleted", [False, True])
async def test_a_first_dm_whose_reply_was_lost_still_shows_the_end(club, tmp_path, deleted):
    club.runner.clock = time.time
    table, url = await club.table(str(ANN), guild=GUILD), club.runner.config.database.url
    async with LosesFirstReply("/77/messages") as discord:
        discord.dm_channels[ANN] = 77
        async with serving(discord, url, tmp_path / "log"):
            await discord.until(lambda: discord.lost)
        await club.do(dealer.refund_and_close, table, Ending.FAULT)
        dms = discord.messages[77]
        if deleted:
            dms.clear()
        async with serving(discord, url, tmp_path / "log"):
            await discord.until(lambda: any("Table closed" in text(each) for each in dms.values()))
            assert len(dms) == 1


async def test_a_lost_reply_or_a_repeated_event_makes_no_second_table(config, tmp_path):
    async with (
        LosesFirstReply("/callback") as discord,
        serving(discord, config.database.url, tmp_path / "log"),
    ):
        opened = await discord.slash(ANN, GUILD, CHANNEL, "play", game="sealed-poker", hands=1)
        await discord.deliver(opened)
        await opened.answered
        await discord.press(ANN, GUILD, opened.original, "Start")
        await discord.shows(opened.original, "Hand 1 of 1")
        await discord.slash(ANN, GUILD, CHANNEL, "bet", amount="40")
        await discord.shows(opened.original, "All hands are played")
        public = [m for m in discord.messages[CHANNEL].values() if not m["flags"] & EPHEMERAL]
        assert public == [opened.original]
