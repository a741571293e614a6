"""A real process, when Discord refuses its DMs or its files, or invited it while it was off."""

import pytest

from tests.wire.process import serving
from tests.wire.stand_in import StandIn, text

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
