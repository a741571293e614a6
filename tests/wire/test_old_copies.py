"""However posts, presses and removals cross, a message has one copy: not two, and not none."""

import asyncio

import pytest

from bot.chat.api.courier import EDITABLE_SECONDS
from tests.wire.lossy import (
    ANN,
    CHANNEL,
    GUILD,
    RESPONSE,
    command,
    end_table,
    one_copy_is_left,
    serving_lossy,
)
from tests.wire.stand_in import EPHEMERAL, text

pytestmark = pytest.mark.slow  # Each test starts a process.

BOB = ANN + 1
EXPIRED_TOKEN = 50027


@pytest.fixture
async def discord(config, tmp_path):
    async with serving_lossy(config.database.url, tmp_path / "log") as lossy:
        yield lossy


async def let_it_go(discord, removal, copy):
    removal.opened.set()
    await discord.until(lambda: copy["id"] not in discord.messages[int(copy["channel_id"])])


async def deal_to_two(discord):
    table = (await command(discord, "play", game="sealed-poker", seats=2, hands=1)).original
    await (await discord.press(BOB, GUILD, table, "Join")).answered
    await (await discord.press(ANN, GUILD, table, "Start")).answered
    await discord.until(lambda: ANN in discord.dm_channels)
    (dm,) = await discord.until(lambda: discord.shown(discord.dm_channels[ANN]))
    return dm


async def test_a_new_table_is_posted_only_by_the_answer_to_its_command(discord):
    for each in range(40):  # On PostgreSQL, its redraw may read it before its command does.
        sent = await discord.slash(ANN + each, GUILD, CHANNEL + each, "play")
        await sent.answered
        await one_copy_is_left(discord, CHANNEL + each, "Players: 1")
    assert discord.requests["post"] == 0


async def test_a_result_outlasts_the_slow_removal_of_a_copy_that_was_pressed(discord):
    old = (await command(discord, "play", game="sealed-poker")).original
    removal = discord.hold("DELETE ")
    await command(discord, "table show")
    await discord.until(lambda: removal.is_reached)
    await (await discord.press(BOB, GUILD, old, "Join")).answered
    await end_table(discord)
    await discord.until(lambda: any("ended early" in text(m) for m in discord.shown(CHANNEL)))
    await let_it_go(discord, removal, old)
    await one_copy_is_left(discord, CHANNEL, "ended early")


async def test_a_copy_is_not_removed_while_a_press_is_taking_it_back(discord):
    old = (await command(discord, "play", game="sealed-poker")).original
    discord.fail("DELETE ")
    await command(discord, "table show")
    await discord.until(lambda: discord.failures)
    discord.recover()
    removal, answer = discord.hold("DELETE "), discord.hold_reply(RESPONSE)
    await (await discord.press(BOB, GUILD, old, "Join")).answered
    removal.opened.set()
    await asyncio.sleep(0.5)  # Time for a removal that should not come.
    answer.opened.set()
    await one_copy_is_left(discord, CHANNEL, "Players: 2")


async def test_a_copy_whose_reply_was_lost_may_be_pressed_as_it_is_removed(discord):
    old = (await command(discord, "play", game="sealed-poker")).original
    show = discord.slash(ANN, GUILD, CHANNEL, "table show")
    await discord.lose(RESPONSE, show, then_fail="GET ")
    (lost,) = [each for each in discord.shown(CHANNEL) if each is not old]
    await (await discord.press(BOB, GUILD, old, "Join")).answered
    removal = discord.hold("DELETE ")
    discord.recover()
    await discord.until(lambda: removal.is_reached)
    await (await discord.press(BOB + 1, GUILD, lost, "Join")).answered
    await let_it_go(discord, removal, lost)
    await one_copy_is_left(discord, CHANNEL, "Players: 3")


async def test_a_player_keeps_a_dm_if_they_press_one_that_is_being_removed(discord):
    discord.backdating = EDITABLE_SECONDS + 60  # So the next change takes a new DM.
    old = await deal_to_two(discord)
    discord.backdating, channel = 0, int(old["channel_id"])
    removal = discord.hold(f"DELETE .*/channels/{channel}/")
    await command(discord, "bet", amount="23")
    await discord.until(lambda: removal.is_reached)
    (new,) = await discord.until(lambda: discord.shown(channel)[1:])
    await (await discord.press(ANN, None, old, "40")).answered
    await let_it_go(discord, removal, old)
    await (await discord.slash(BOB, GUILD, CHANNEL, "bet", amount="23")).answered
    await one_copy_is_left(discord, channel, "Table closed")
    assert discord.shown(channel) == [new]


async def test_a_player_keeps_a_private_hand_if_they_press_one_that_is_being_removed(discord):
    await deal_to_two(discord)
    first = await command(discord, "bet", amount="23")
    removal = discord.hold(f"DELETE .*/{first.token}/")
    new = (await command(discord, "bet", amount="27")).original
    await discord.until(lambda: removal.is_reached)
    await (await discord.press(ANN, GUILD, first.original, "40")).answered
    await let_it_go(discord, removal, first.original)
    await discord.shows(new, text(first.original), seconds=20)
    assert [m for m in discord.messages[CHANNEL].values() if m["flags"] & EPHEMERAL] == [new]


async def test_a_press_takes_back_a_private_hand_that_could_not_be_removed(discord):
    await deal_to_two(discord)
    first = await command(discord, "bet", amount="23")
    del discord.interactions[first.token]
    new = (await command(discord, "bet", amount="27")).original
    await discord.until(lambda: discord.refusals[EXPIRED_TOKEN])
    await asyncio.sleep(0.5)  # Time for the bot to read that refusal.
    await (await discord.press(ANN, GUILD, first.original, "40")).answered
    await discord.until(lambda: new["id"] not in discord.messages[CHANNEL])
    await discord.slash(BOB, GUILD, CHANNEL, "bet", amount="23")
    await discord.shows(first.original, "Hand 1 revealed", seconds=20)
