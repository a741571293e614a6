"""A real process in a server with private channels, some of them hidden from the bot."""

import asyncio

import pytest

from bot.chat.api.permissions import INVITED_WITH
from tests.wire import night_menu
from tests.wire.parts.servers import APPLICATION, BOT_ROLE, PRIVATE_THREAD, VIEW, bits
from tests.wire.process import serving
from tests.wire.stand_in import StandIn, buttons, text
from tests.wire.typed import Role

pytestmark = pytest.mark.slow  # Each test starts a process.

MOD, ANN, OUTSIDER, GUILD = 11, 12, 13, 5
GAMES, STAFF_ROOM, HIDDEN, THREAD = 50, 51, 52, 53
STAFF, VIP, CHAMPION = 60, 61, 62


@pytest.fixture
async def discord(config, tmp_path):
    """The bot has the invite link's permissions, and no others."""
    async with StandIn([GUILD], rate_limits=False) as discord:
        discord.servers[GUILD].roles[BOT_ROLE].permissions = INVITED_WITH.value
        powers = bits("manage_guild", "manage_roles")
        discord.add_role(GUILD, STAFF, permissions=powers, position=9)
        discord.add_role(GUILD, VIP, mentionable=True)
        discord.add_role(GUILD, CHAMPION)
        discord.member(GUILD, MOD).roles.add(STAFF)
        discord.add_channel(GUILD, GAMES)
        staff_only = {"deny": {GUILD: VIEW}, "allow": {STAFF: VIEW, APPLICATION: VIEW}}
        discord.add_channel(GUILD, STAFF_ROOM, name="staff", **staff_only)
        discord.add_channel(GUILD, HIDDEN, deny={GUILD: VIEW}, allow={VIP: VIEW})
        discord.add_thread(GUILD, THREAD, GAMES, kind=PRIVATE_THREAD, has_bot=True)
        async with serving(discord, config.database.url, tmp_path / "log"):
            await discord.until(lambda: shown(discord, GAMES, "Nashville"))
            yield discord
    assert "Traceback" not in (tmp_path / "log").read_text()


def shown(discord, channel, words):
    return [each for each in discord.messages[channel].values() if words in text(each)]


async def answer(discord, sending):
    sent = await sending
    await sent.answered
    await discord.until(lambda: sent.original and text(sent.original))
    return sent.original


async def plan(discord, channel, **options):
    """Returns the scoreboard of a weekly night."""
    await discord.slash(MOD, GUILD, channel, "night start", repeat="weekly", **options)
    return (await discord.until(lambda: shown(discord, channel, "Hosted by")))[-1]


async def test_both_recipes_work_and_notify_me_opens_no_hidden_channel(discord):
    season = discord.slash(MOD, GUILD, GAMES, "season start", final="sat 8pm", role=Role(CHAMPION))
    await season
    await discord.until(lambda: shown(discord, GAMES, f"<@&{CHAMPION}>"))
    scoreboard = await plan(discord, GAMES, when="in 2h", role=Role(VIP))
    await asyncio.gather(
        *(answer(discord, discord.press(who, GUILD, scoreboard, "Notify me")) for who in (ANN, 14))
    )
    (own,) = discord.member(GUILD, ANN).roles
    assert discord.member(GUILD, 14).roles == {own}
    assert discord.servers[GUILD].roles.keys() == {BOT_ROLE, STAFF, VIP, CHAMPION, own}
    assert not discord.servers[GUILD].granted(ANN, HIDDEN)
    form = await night_menu.choose(discord, MOD, GUILD, scoreboard, "Change the time")
    await discord.submit(form, when="in 5 minutes")
    await discord.until(lambda: shown(discord, GAMES, f"<@&{VIP}> <@&{own}>"))
    assert len(discord.servers[GUILD].events) == 1


async def test_a_host_is_told_why_there_is_no_notify_me(discord):
    await discord.change_role(GUILD, BOT_ROLE, permissions=0)
    scoreboard = await plan(discord, GAMES, when="in 2h")
    await discord.until(lambda: shown(discord, GAMES, "since I lack Manage Roles"))
    assert "Notify me" not in [each["label"] for each in buttons(scoreboard)]


async def test_a_staff_night_has_no_event_and_is_cancelled_with_its_channel(discord):
    await plan(discord, STAFF_ROOM, when="in 2h")
    await discord.until(lambda: discord.requests["list_events"])
    await discord.remove_channel(GUILD, STAFF_ROOM)
    await discord.until(lambda: shown(discord, discord.dm_channels.get(MOD), "channel was deleted"))
    assert not discord.requests["create_event"]
    assert len(discord.messages[GAMES]) == 1  # The welcome.


@pytest.mark.parametrize("channel", [THREAD, STAFF_ROOM])
async def test_an_outsider_gets_no_receipt_from_a_channel_that_has_gone(discord, channel):
    lobby = await answer(
        discord, discord.slash(MOD, GUILD, channel, "play", game="sealed-poker", hands=1)
    )
    await (await discord.press(MOD, GUILD, lobby, "Start")).answered
    await answer(discord, discord.slash(MOD, GUILD, channel, "bet", amount="ante"))
    await discord.shows(lobby, "All hands are played", 20)
    if channel == THREAD:
        await discord.change_thread(GUILD, THREAD, archived=True)
    else:
        await discord.remove_channel(GUILD, channel)
    left_on_screen = lobby | {"channel_id": str(GAMES)}
    asked = [discord.press(who, GUILD, left_on_screen, "Fair deal") for who in (OUTSIDER, MOD)]
    refusal, receipt = [await answer(discord, each) for each in asked]
    assert "for the table's players" in text(refusal) and not refusal["attachments"]
    await discord.until(lambda: receipt["attachments"])  # It follows a deferral.
