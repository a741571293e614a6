"""What only the stand-in sends: a member's locale, and a choice's label as its value."""

import asyncio
import re
from datetime import UTC, datetime

from tests.wire.process import serving
from tests.wire.stand_in import StandIn, text
from tests.wire.typed import User

ANN, BOB, GUILD, CHANNEL = 11, 12, 5, 50


async def said(discord, sending):
    sent = await asyncio.wait_for(sending, 20)
    return text(await discord.until(lambda: sent.original))


async def test_a_members_locale_settles_options_and_forms(sqlite_config, tmp_path):
    async with (
        StandIn([GUILD]) as discord,
        serving(discord, sqlite_config.database.url, tmp_path / "log"),
    ):
        discord.locales[ANN] = "de"
        for user in (ANN, BOB):
            discord.member(GUILD, user).is_moderator = True

        async def answer(user, name, **options):
            return await said(discord, discord.slash(user, GUILD, CHANNEL, name, **options))

        assert "separator" in await answer(BOB, "admin settings", starting="5.000")
        shown = await answer(ANN, "admin settings", starting="5.000", timezone="Island")
        assert "**5,000**" in shown and "Atlantic/Reykjavik" in shown

        month = (datetime.now(UTC).month + 1) % 12 + 1
        day = month % 12 + 1
        when = f"{day}.{month}. 20:00"
        assert "which is the month" in await answer(BOB, "night start", when=when)
        stamp = re.search(r"<t:(\d+)", await answer(ANN, "night start", when=when))[1]
        assert datetime.fromtimestamp(int(stamp), UTC).timetuple()[1:4] == (month, day, 20)

        opened = await discord.slash(ANN, GUILD, CHANNEL, "play", game="sealed-poker")
        table = await discord.until(lambda: opened.original)
        assert "1,000" not in text(table)
        form = await discord.press(ANN, GUILD, table, "Settings")
        await discord.submit(form, options="ante=100 stack=1.000")
        await discord.shows(table, "1,000", 20)


async def test_a_label_is_taken_for_its_value(sqlite_config, tmp_path):
    async with (
        StandIn([GUILD]) as discord,
        serving(discord, sqlite_config.database.url, tmp_path / "log"),
    ):
        discord.member(GUILD, ANN).is_moderator = True

        async def answer(name, user=ANN, **options):
            sending = discord.slash_by_label(user, GUILD, CHANNEL, name, **options)
            return await said(discord, sending)

        assert "America/Sao_Paulo" in await answer("admin settings", timezone="São Paulo")
        assert "It is set" in await answer("season start", length="custom", ends="2 weeks")
        assert "Game night 1" in await answer("night start", when="8pm EST")
        assert "Game night 2" in await answer("night start", length="1,5h", hands=30, games="duel")
        assert "Duel" in await answer("leaderboard", game="duel")
        assert "Its winner is the champion" in await answer("season start", final="sat 8pm")
        assert "disqualified user12 from season 1" in await answer(
            "admin disqualify", member=User(BOB), reason="A test", season=""
        )

        where = ANN, GUILD, CHANNEL
        opened = await discord.slash_by_label(*where, "play", game="sealed-poker", bots="rock, na")
        table = await discord.until(lambda: opened.original)
        await discord.press(ANN, GUILD, table, "Start")
        await discord.shows(table, "Hand 1", 20)
        offered = [each["name"] for each in await discord.suggest(*where, "bet", amount="")]
        reveal = await answer("bet", nth=offered.index("All-in 100"), amount="")
        assert re.search(r"user\d+ `[^`]+` bet 100 ", reveal)
