"""A real process, when Discord refuses its DMs, files, threads or posts."""

import asyncio

import pytest

from tests.wire.parts.servers import ANNOUNCEMENT_THREAD, ANNOUNCEMENTS
from tests.wire.process import serving
from tests.wire.stand_in import EPHEMERAL, StandIn, text

pytestmark = pytest.mark.slow  # Each test starts a process.

ANN, BOB, GUILD, CHANNEL = 11, 12, 5, 50


@pytest.fixture
async def discord():
    async with StandIn([GUILD]) as stand_in:
        yield stand_in


def shown(discord, words):
    return [each for each in discord.messages[CHANNEL].values() if words in text(each)]


@pytest.mark.parametrize("code", [20026, 40003])
async def test_a_refusal_of_all_dms_means_private_hands_and_no_retry(
    discord, config, tmp_path, code
):
    discord.dm_refusal = code
    async with serving(discord, config.database.url, tmp_path / "log"):
        opened = await discord.slash(ANN, GUILD, CHANNEL, "play", game="clock")
        await opened.answered
        await (await discord.press(BOB, GUILD, opened.original, "Join")).answered
        await discord.press(ANN, GUILD, opened.original, "Start")
        await discord.until(lambda: len(shown(discord, "Your hand")) == 2)
        for hand in shown(discord, "Your hand"):
            await discord.slash(hand.owner, GUILD, CHANNEL, "bet", amount="drop")
        await discord.until(lambda: "Hand 1 revealed" in text(opened.original))
    assert discord.requests["open_dm"] == 1
    assert (tmp_path / "log").read_text().count(f"minutes (error {code})") == 1


async def test_a_server_without_uploads_gets_the_words_and_a_late_welcome(discord, club, tmp_path):
    discord.add_channel(GUILD, CHANNEL)
    discord.servers[GUILD].takes_uploads = False
    url = club.runner.config.database.url
    async with serving(discord, url, tmp_path / "log"):
        await discord.until(lambda: shown(discord, "Nashville"))
        await discord.slash(ANN, GUILD, CHANNEL, "strategy", game="duel")
        (strategy,) = await discord.until(lambda: shown(discord, "quilibrium"), 60)
        assert strategy["attachments"] == []
        assert "image" not in strategy["embeds"][0]
        await (await discord.slash(ANN, GUILD, CHANNEL, "balance")).answered
        policy = await discord.slash(ANN, GUILD, CHANNEL, "privacy")
        await policy.answered
        await discord.press(ANN, GUILD, policy.original, "Export my data")
        await discord.until(lambda: shown(discord, "takes no files"))
    assert discord.refusals[400001] == 2
    in_dms = {each["name"] for each in discord.commands if 1 in each["contexts"]}
    assert {"bet", "balance"} <= in_dms
    assert not in_dms & {"admin", "night", "season", "play"}


async def start_a_night(discord):
    await discord.slash(ANN, GUILD, CHANNEL, "night start", games="sealed-poker")
    (board,) = await discord.until(lambda: [m for m in public(discord) if "Game night" in text(m)])
    for user in (ANN, BOB):
        await (await discord.press(user, GUILD, board, "Join")).answered
    await discord.press(ANN, GUILD, board, "Start")
    await discord.until(lambda: dm_with(discord, "Your hand"))


def public(discord):
    return [each for each in discord.messages[CHANNEL].values() if not each["flags"] & EPHEMERAL]


def dm_with(discord, words):
    return any(words in text(m) for m in discord.messages[discord.dm_channels.get(ANN)].values())


@pytest.mark.slow
async def test_a_night_that_gets_no_thread_asks_once_and_plays_by_dm(discord, config, tmp_path):
    discord.add_channel(GUILD, CHANNEL)
    discord.refusing["start_thread"], discord.rate_limits = (400, 160006), False
    async with serving(discord, config.database.url, tmp_path / "log"):
        await start_a_night(discord)
        await discord.until(lambda: discord.refusals[160006])
        for user in (ANN, BOB):
            await (await discord.slash(user, GUILD, CHANNEL, "bet", amount="40")).answered
        await discord.until(lambda: shown(discord, "Hand 2 of"))
        await asyncio.sleep(2)  # A retry would come within half a second.
    assert discord.requests["start_thread"] == 1
    assert not any("Your hand" in text(each) for each in public(discord))
    assert "Traceback" not in (tmp_path / "log").read_text()


@pytest.mark.slow
async def test_a_night_in_an_announcement_channel_gets_its_thread(discord, config, tmp_path):
    discord.add_channel(GUILD, CHANNEL, kind=ANNOUNCEMENTS)
    discord.rate_limits = False
    async with serving(discord, config.database.url, tmp_path / "log"):
        await start_a_night(discord)
        await discord.until(lambda: any(discord.messages[each] for each in discord.threads))
    assert [each.kind for each in discord.servers[GUILD].threads.values()] == [ANNOUNCEMENT_THREAD]


@pytest.mark.slow
@pytest.mark.parametrize("where", ["dm", "here"])
async def test_a_table_that_automod_blocks_is_not_retried_and_play_goes_on(
    discord, config, tmp_path, where
):
    async with serving(discord, config.database.url, tmp_path / "log"):
        terms = {"game": "sealed-poker", "hands": 2, "where": where}
        opened = await discord.slash(ANN, GUILD, CHANNEL, "play", **terms)
        await opened.answered
        await (await discord.press(ANN, GUILD, opened.original, "Start")).answered
        await discord.until(lambda: dm_with(discord, "Your hand") or shown(discord, "Your hand"))
        discord.barred[CHANNEL] = 200000
        discord.age_tokens(16 * 60)
        await discord.slash(ANN, GUILD, CHANNEL, "bet", amount="40")
        await discord.until(lambda: dm_with(discord, "AutoMod") or shown(discord, "AutoMod"))
        await asyncio.sleep(2)
        assert discord.refusals[200000] == 2  # With its picture, and without.
        await discord.until(lambda: dm_with(discord, "Hand 2 of") or shown(discord, "Hand 2 of"))
        last = await discord.slash(ANN, GUILD, CHANNEL, "bet", amount="40")
        await discord.until(lambda: shown(discord, "All hands are played"))
        await asyncio.sleep(3)
    assert discord.refusals[200000] <= 5  # Its last screen too, and removing the one before.
    assert last.original["flags"] & EPHEMERAL
    assert not any("Your hand" in text(each) for each in public(discord))
    assert "Traceback" not in (tmp_path / "log").read_text()


@pytest.mark.slow
async def test_a_refused_bulletin_is_tried_once(discord, config, tmp_path):
    async with serving(discord, config.database.url, tmp_path / "log"):
        discord.refusing = {"post": (400, 240000)}
        await discord.slash(ANN, GUILD, CHANNEL, "round", game="two-thirds")
        await discord.until(lambda: discord.refusals[240000])
        await asyncio.sleep(2)
    assert discord.refusals[240000] == 1
    logged = (tmp_path / "log").read_text()
    assert "A channel has refused bulletin" in logged and "Traceback" not in logged
