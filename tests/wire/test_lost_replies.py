"""A message that was sent exists, even if its reply is lost. None may be left out of date."""

import asyncio

import pytest

from bot.screens.core import actions
from tests.wire import limits, night_menu
from tests.wire.faults.fleet import Database
from tests.wire.lossy import (
    ANN,
    CHANNEL,
    GUILD,
    POST,
    RESPONSE,
    command,
    end_table,
    one_copy_is_left,
    serving_lossy,
)
from tests.wire.parts.payloads import user_payload
from tests.wire.parts.servers import BOT_ROLE, bits
from tests.wire.process import serving
from tests.wire.stand_in import EPHEMERAL, StandIn, buttons

pytestmark = pytest.mark.slow  # Each test starts a process.

TOO_MANY_EDITS, MISSING_PERMISSIONS = 30046, 50013


@pytest.fixture
async def discord(config, tmp_path):
    async with serving_lossy(config.database.url, tmp_path / "log") as lossy:
        yield lossy


async def cancel_night(discord):
    scoreboard = (await discord.until(lambda: discord.shown(CHANNEL)))[-1]
    await (await night_menu.choose(discord, ANN, GUILD, scoreboard, "Cancel the night")).answered


async def test_table_show_does_not_strand_a_repost_whose_reply_was_lost(discord):
    table = (await command(discord, "play", game="sealed-poker")).original
    discord.delete(table)
    join = discord.press(ANN + 1, GUILD, table, "Join")  # Just as it was deleted.
    await discord.lose(POST, join, then_fail=POST)
    await command(discord, "table show")
    discord.recover()
    await end_table(discord)
    await one_copy_is_left(discord, CHANNEL, "ended early")


async def test_a_press_on_the_old_copy_does_not_strand_the_new_one(discord):
    table = (await command(discord, "play", game="sealed-poker")).original
    discord.delete(table)
    await discord.press(ANN + 1, GUILD, table, "Join")
    (table,) = await discord.until(lambda: discord.shown(CHANNEL))  # No token reaches this one.
    discord.refused[f"PATCH .*/messages/{table['id']}$"] = TOO_MANY_EDITS
    await discord.lose(POST, discord.slash(ANN + 1, GUILD, CHANNEL, "table leave"), then_fail=POST)
    await (await discord.press(ANN + 2, GUILD, table, "Join")).answered
    discord.recover()
    await end_table(discord)
    await one_copy_is_left(discord, CHANNEL, "ended early")


async def test_an_old_copy_is_removed_once_its_channel_lets_it_be(discord):
    table = (await command(discord, "play", game="sealed-poker")).original
    discord.delete(table)
    await discord.press(ANN + 1, GUILD, table, "Join")
    await discord.until(lambda: discord.shown(CHANNEL))  # No token reaches this one.
    await one_copy_is_left(discord, CHANNEL, "Players: 2")
    discord.refused["DELETE "] = MISSING_PERMISSIONS
    await command(discord, "table show")
    await discord.until(lambda: discord.failures)
    discord.refused.clear()
    await one_copy_is_left(discord, CHANNEL, "Players: 2")


async def test_a_press_on_a_dm_whose_reply_was_lost_keeps_that_dm(discord):
    table = (await command(discord, "play", game="sealed-poker", hands=1)).original
    await discord.lose(POST, discord.press(ANN, GUILD, table, "Start"), then_fail=POST)
    (dm,) = discord.shown(channel := discord.dm_channels[ANN])
    await (await discord.press(ANN, None, dm, buttons(dm)[0]["label"])).answered
    discord.recover()
    await one_copy_is_left(discord, channel, "Table closed")
    assert discord.shown(channel) == [dm]


async def test_a_response_whose_reply_was_lost_is_found_after_its_title_has_changed(discord):
    table = (await command(discord, "play", game="sealed-poker")).original
    show = discord.slash(ANN, GUILD, CHANNEL, "table show")
    await discord.lose(RESPONSE, show, then_fail="GET |DELETE ")
    bots = {"type": 1, "components": [{"type": 4, "custom_id": "bots", "value": "rock"}]}
    form = {"custom_id": "terms:1:sealed-poker", "components": [bots]}
    await (await discord.interact(ANN, GUILD, CHANNEL, 5, form, table)).answered
    await discord.shows(table, "Practice table")
    discord.recover()
    await end_table(discord)
    await one_copy_is_left(discord, CHANNEL, "ended early")


async def test_night_show_does_not_strand_a_scoreboard_whose_reply_was_lost(discord):
    await discord.lose(POST, command(discord, "night start"), then_fail=POST)
    await command(discord, "night show")
    discord.recover()
    await cancel_night(discord)
    await one_copy_is_left(discord, CHANNEL, "ancelled")


async def test_night_show_removes_the_old_scoreboard_after_an_outage(discord):
    await command(discord, "night start")
    (old,) = await discord.until(lambda: discord.shown(CHANNEL))
    await (await discord.press(ANN + 1, GUILD, old, "Join")).answered
    await discord.shows(old, f"user{ANN + 1}")
    discord.fail("DELETE ")
    await command(discord, "night show")
    await discord.until(lambda: discord.failures)
    discord.recover()
    await cancel_night(discord)
    await one_copy_is_left(discord, CHANNEL, "ancelled")


async def test_a_new_scoreboard_is_stored_before_the_old_one_is_removed(discord):
    await command(discord, "night start")
    (old,) = await discord.until(lambda: discord.shown(CHANNEL))
    await one_copy_is_left(discord, CHANNEL, "Sign-up")
    discord.fail("DELETE ")
    await command(discord, "night show")
    await discord.until(lambda: discord.failures)
    (new,) = [each for each in discord.shown(CHANNEL) if each is not old]
    assert await discord.database.rows(f"SELECT 1 FROM messages WHERE message_id = {new['id']}")
    discord.recover()
    await one_copy_is_left(discord, CHANNEL, "Sign-up")
    assert await discord.database.rows("SELECT kind FROM messages") == [("public",)]


@pytest.mark.parametrize("chatter", [0, 250])
async def test_a_post_is_found_in_its_channel_once_its_nonce_is_forgotten(discord, chatter):
    discord.nonce_seconds = 0
    for _ in range(chatter):
        discord.create(CHANNEL, {"content": "Hello"})["author"] = user_payload(ANN)
    await discord.lose(POST, command(discord, "night start"), then_fail=f"GET |{POST}")
    await (await discord.press(ANN + 1, GUILD, discord.shown(CHANNEL)[-1], "Join")).answered
    discord.recover()
    await one_copy_is_left(discord, CHANNEL, f"user{ANN + 1}")


async def test_a_post_is_found_by_the_words_of_the_try_that_arrived(discord):
    discord.nonce_seconds = 0
    table = (await command(discord, "play", game="sealed-poker")).original
    discord.fail(POST)
    discord.delete(table)
    await discord.press(ANN + 1, GUILD, table, "Join")
    await discord.until(lambda: discord.failures)
    await (await discord.slash(ANN + 1, GUILD, CHANNEL, "table leave")).answered
    failures = discord.failures
    await discord.until(lambda: discord.failures > failures + 1)
    discord.recover()
    await discord.lose(POST, asyncio.sleep(0), then_fail=None)
    await one_copy_is_left(discord, CHANNEL, "Players: 1")


async def test_a_dm_is_found_once_its_nonce_is_forgotten(discord):
    discord.nonce_seconds = 0
    table = (await command(discord, "play", game="sealed-poker")).original
    await discord.lose(POST, discord.press(ANN, GUILD, table, "Start"), then_fail=POST)
    await discord.until(lambda: discord.requests["history"])
    discord.recover()
    await one_copy_is_left(discord, discord.dm_channels[ANN], "Hand 1 of")


async def test_without_the_history_a_post_is_found_by_its_nonce(discord):
    server = discord.servers[GUILD]
    server.everyone &= ~bits("read_message_history")
    server.roles[BOT_ROLE].permissions &= ~bits("read_message_history")
    await discord.lose(POST, command(discord, "night start"), then_fail=None)
    await one_copy_is_left(discord, CHANNEL, "Sign-up")
    assert discord.requests["history"]


async def test_table_show_posts_no_table_that_has_closed_while_it_waited(discord):
    table = (await command(discord, "play", game="sealed-poker")).original
    menu = (await command(discord, "balance")).original
    discord.delay = 1, 1  # The press holds the table's message for that long.
    await discord.press(ANN + 1, GUILD, table, "Join")
    await asyncio.sleep(0.2)
    show = await discord.slash(ANN, GUILD, CHANNEL, "table show")
    await asyncio.sleep(0.2)
    end = {"custom_id": actions.END_TABLE(1, 0), "component_type": 2}
    await discord.interact(ANN, GUILD, CHANNEL, 3, end, menu)
    await show.answered
    await one_copy_is_left(discord, CHANNEL, "ended early")
    assert discord.shown(CHANNEL) == [table]


async def test_a_post_that_uses_up_its_channels_rate_limit_is_stored_before_a_stop(
    config, tmp_path
):
    async with StandIn([GUILD]) as discord:
        async with serving(discord, config.database.url, tmp_path / "log") as process:
            for user in range(ANN, ANN + limits.CHANNEL_WRITES):
                await discord.slash(user, GUILD, CHANNEL, "night start", when=f"in {user} days")
            shown = discord.messages[CHANNEL].values()
            await discord.until(
                lambda: (
                    sum(not each["flags"] & EPHEMERAL for each in shown) == limits.CHANNEL_WRITES
                )
            )
            process.terminate()
            await process.wait()
        stored = await Database(config.database.url).rows("SELECT message_id FROM messages")
    posted = [(int(each["id"]),) for each in shown if not each["flags"] & EPHEMERAL]
    assert sorted(stored) == sorted(posted)
