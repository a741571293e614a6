"""Every interaction gets an answer, wherever it comes from and whatever goes wrong."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.chat.api.permissions import invite_link
from tests.wire.parts.servers import APPLICATION, BOT_ROLE, EVERYONE, PRIVATE_THREAD, bits
from tests.wire.process import serving
from tests.wire.stand_in import EPHEMERAL, StandIn, buttons, text
from tests.wire.typed import Channel, command_data

pytestmark = pytest.mark.slow  # Each test starts a process.

ANN, GUILD, NO_BOT, CHANNEL, THREAD = 11, 5, 6, 50, 51
UPLOAD_SECONDS = 3.1


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@pytest.fixture
async def discord(sqlite_config, log):
    async with StandIn([GUILD], rate_limits=False) as stand_in:
        stand_in.add_channel(GUILD, CHANNEL)
        stand_in.add_thread(GUILD, THREAD, CHANNEL, kind=PRIVATE_THREAD)
        stand_in.servers[NO_BOT].has_bot = False
        async with serving(stand_in, sqlite_config.database.url, log):
            await stand_in.until(lambda: stand_in.messages[CHANNEL])  # Its welcome.
            yield stand_in


async def told(sending):
    """The words of a private first response."""
    sent = await sending
    await asyncio.wait_for(sent.answered, 5)
    assert sent.original["flags"] & EPHEMERAL
    return text(sent.original)


async def test_a_private_thread_is_refused_while_the_bot_is_not_in_it(discord):
    def there(name, **options):
        return told(discord.slash(ANN, GUILD, THREAD, name, **options))

    mention = f"Mention <@{APPLICATION}> here"
    assert mention in await there("night start")
    assert mention in await there("round", game="two-thirds")
    assert mention in await there("play", game="sealed-poker")
    assert discord.refusals == {}

    await discord.mention_bot(GUILD, THREAD)
    assert mention not in await there("round", game="two-thirds")
    await discord.until(lambda: any(not m["flags"] for m in discord.messages[THREAD].values()))
    await discord.change_thread(GUILD, THREAD, locked=True)
    assert "is locked" in await there("night start")
    await discord.change_thread(GUILD, THREAD, locked=False)

    await discord.remove_bot_from_thread(GUILD, THREAD)
    await there("balance")
    assert mention in await there("night start")
    await discord.change_role(GUILD, BOT_ROLE, permissions=EVERYONE | bits("manage_threads"))
    assert mention not in await there("night start")


async def test_a_server_with_no_bot_gets_the_invite_link_and_keeps_its_privacy(discord, log):
    def there(name, **options):
        return discord.slash(ANN, NO_BOT, 60, name, **options)

    discord.member(NO_BOT, ANN).is_moderator = True
    link = invite_link(APPLICATION)
    assert link in await told(there("play", game="sealed-poker"))
    assert link in await told(there("daily"))
    assert link in await told(there("admin channels", allow=Channel(60)))
    await told(discord.slash(ANN, GUILD, CHANNEL, "daily"))
    policy = await there("privacy")
    await policy.answered
    export = await discord.press(ANN, NO_BOT, policy.original, "Export my data")
    await discord.until(lambda: export.original and export.original["attachments"])

    await discord.invite_bot(NO_BOT)
    assert link not in await told(there("daily"))
    assert "Traceback" not in log.read_text()


async def test_what_reaches_no_handler_gets_one_plain_answer(discord, log):
    def send(kind, data, pressed=None):
        return told(discord.interact(ANN, GUILD, CHANNEL, kind, data, pressed))

    discord.member(GUILD, ANN).is_moderator = True
    for name in ("gone", "night gone", "round"):  # The last lacks an option that it needs.
        assert "changed or gone" in await send(2, command_data(name, {}))
    assert "changed or gone" in await send(2, {"id": "1", "name": "Gone", "type": 2})
    unknown = discord.slash(ANN, GUILD, CHANNEL, "admin channels", allow=Channel(99))
    assert "Pick it again" in await told(unknown)

    (welcome,) = [each for each in discord.messages[CHANNEL].values() if not each["flags"]]
    for action in ("gone", "gone:1", "join:1", "join:a:b", ""):
        press = {"custom_id": action, "component_type": 2}
        assert "no longer works" in await send(3, press, welcome)
        assert "no longer works" in await send(5, {"custom_id": action, "components": []})
    assert (discord.requests["follow_up"], discord.refusals) == (0, {})
    assert "Traceback" not in log.read_text()


async def test_a_fault_in_reading_the_sender_gets_an_answer(discord):
    nobody = 10**22  # An id from after the year 9999.
    assert "went wrong" in await told(discord.slash(nobody, GUILD, CHANNEL, "balance"))


async def test_suggestions_that_fail_or_are_gone_are_empty(discord, sqlite_config, log):
    def suggest(name, **options):
        return asyncio.wait_for(discord.suggest(ANN, GUILD, CHANNEL, name, **options), 5)

    assert await suggest("play", game="du")
    assert await suggest("gone", game="du") == await suggest("play", gone="du") == []
    assert "Traceback" not in log.read_text()
    with closing(sqlite3.connect(sqlite_config.database.url.removeprefix("sqlite:///"))) as other:
        other.execute("ALTER TABLE people RENAME TO lost")
    assert await suggest("bet", amount="") == []
    assert "Suggestions failed" in log.read_text()


async def test_an_answer_that_is_refused_is_followed_by_a_plain_one(discord, log):
    await told(discord.slash(ANN, GUILD, CHANNEL, "daily"))
    policy = await discord.slash(ANN, GUILD, CHANNEL, "privacy")
    await policy.answered
    discord.delete(policy.original)
    assert "would not take" in await told(
        discord.press(ANN, GUILD, policy.original, "Erase my data")
    )
    assert "Traceback" not in log.read_text()


@pytest.mark.slow
async def test_a_slow_upload_is_deferred_and_never_lands_on_the_pressed_message(discord):
    await told(discord.slash(ANN, GUILD, CHANNEL, "round", game="two-thirds"))
    (board,) = await discord.until(
        lambda: [m for m in discord.messages[CHANNEL].values() if "Enter" in labels(m)]
    )
    for user in (ANN, 12, 13):
        await told(discord.slash(user, GUILD, CHANNEL, "pick", number=str(user)))
    await told(discord.press(ANN, GUILD, board, "Reveal now"))
    (board,) = await discord.until(
        lambda: [m for m in discord.messages[CHANNEL].values() if "Download data" in labels(m)], 60
    )
    policy = await discord.slash(ANN, GUILD, CHANNEL, "privacy")
    await policy.answered
    discord.member(GUILD, ANN).is_moderator = True
    discord.upload_seconds = UPLOAD_SECONDS
    before = [(text(each), each["attachments"]) for each in (board, policy.original)]
    asked = [
        await discord.press(ANN, GUILD, board, "Download data"),
        await discord.press(ANN, GUILD, policy.original, "Export my data"),
        await discord.slash(ANN, GUILD, CHANNEL, "strategy", game="clairvoyant"),
    ]

    def files():
        shown = discord.messages[CHANNEL].values()
        return [each for each in shown if each["attachments"] and each["flags"] & EPHEMERAL]

    await discord.until(lambda: len(files()) == len(asked), 60)
    assert all(each.took < 3 for each in asked) and discord.late == 0
    assert [(text(each), each["attachments"]) for each in (board, policy.original)] == before

    chart = asked[-1].original
    first = chart["attachments"]
    label = next(each["label"] for each in buttons(chart) if not each["disabled"])
    turned = await discord.press(ANN, GUILD, chart, label)
    await discord.until(lambda: chart["attachments"] != first, 60)
    assert ((await turned.answered)["type"], discord.late) == (6, 0)


def labels(message):
    return [each["label"] for each in buttons(message)]


async def test_a_second_bot_on_the_token_is_named_once(discord, log):
    discord.refusing["callback"] = 400, 40060
    for _ in range(3):
        await discord.slash(ANN, GUILD, CHANNEL, "balance")
        await discord.interact(ANN, GUILD, CHANNEL, 4, command_data("play", {"game": ""}, "game"))
    await discord.until(lambda: discord.refusals[40060] == 6)
    del discord.refusing["callback"]
    await told(discord.slash(ANN, GUILD, CHANNEL, "balance"))
    (line,) = [each for each in log.read_text().splitlines() if "40060" in each]
    assert "second bot is running with this token" in line
    assert "Traceback" not in log.read_text()
