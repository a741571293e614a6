import math
import threading
import time

import pytest
from discord import HTTPException

from bot.chat.client import Nashville
from bot.screens.charts import winnings_chart
from bot.screens.core.screen import Picture, Screen
from bot.services.people.members import Recipient
from bot.services.posts.messages import Message, Outcome
from tests.wire.stand_in import Grant, StandIn

ANN, GUILD, CHANNEL = 11, 5, 50
NOTE = Screen(note="Hello")


@pytest.fixture
async def discord():
    async with StandIn([GUILD]) as stand_in:
        yield stand_in


@pytest.fixture
async def courier(discord, club, monkeypatch):
    monkeypatch.setattr("discord.http.Route.BASE", discord.environment["NASHVILLE_API_URL"])
    async with Nashville(club.runner) as client:
        await client.login(discord.environment["DISCORD_TOKEN"])
        yield client.courier


def answered(discord):
    """A response to a command, with the token that reaches it."""
    original = discord.create(CHANNEL, {"content": "Before"})
    discord.interactions["token"] = Grant(ANN, CHANNEL, time.time(), None, original)
    return Message(CHANNEL, int(original["id"]), "token", math.inf, is_original=True)


async def test_a_picture_is_drawn_once_off_the_loop_and_goes_by_every_route(discord, courier):
    threads = []

    def draw():
        threads.append(threading.current_thread())
        return winnings_chart([(0, 0)])

    def files_of(message):
        return len(discord.find(CHANNEL, str(message.message_id))["attachments"])

    pictured, original = Screen(title="Chart", picture=Picture.of(draw)), answered(discord)
    _, posted = await courier.post(CHANNEL, pictured, "cause")
    _, followed = await courier.follow_up(original, pictured, ephemeral=False)
    assert (files_of(posted), files_of(followed)) == (1, 1)
    for edit, message in [
        (courier.edit_by_token, original),
        (courier.edit_by_token, followed),
        (courier.edit_in_channel, posted),
    ]:
        for screen, files in ((NOTE, 0), (pictured, 1), (NOTE, 0)):
            assert (await edit(message, screen), files_of(message)) == (Outcome.SENT, files)
    assert len(threads) == 1 and threads != [threading.current_thread()]


async def test_a_lasting_refusal_is_an_answer_and_not_an_error(discord, courier):
    message = answered(discord)
    discord.interactions.clear()
    assert await courier.edit_by_token(message, NOTE) == Outcome.GONE
    discord.barred[CHANNEL] = 50013
    assert await courier.edit_in_channel(message, NOTE) == Outcome.BARRED
    discord.delete_channel(CHANNEL)
    assert await courier.post(CHANNEL, NOTE, "cause") == (Outcome.GONE, None)


@pytest.mark.parametrize("code", [50007, 50001, 10003])
async def test_whatever_stops_a_dm_it_is_refused(discord, courier, code):
    discord.barred[77] = code
    assert await courier.send_dm(Recipient(1, "11", 77), NOTE, "cause") == (Outcome.REFUSED, None)


@pytest.mark.parametrize("refusal", [(400, 200000), (403, 40004), (404, 0), (413, 40005)])
async def test_a_refusal_that_is_not_listed_is_an_answer_on_every_route(discord, courier, refusal):
    message = answered(discord)
    routes = "post", "change_in_channel", "change_by_token", "follow_up", "set_role", "open_dm"
    discord.refusing = dict.fromkeys(routes, refusal)
    assert await courier.post(CHANNEL, NOTE, "cause") == (Outcome.REFUSED, None)
    assert await courier.edit_in_channel(message, NOTE) == Outcome.REFUSED
    assert await courier.edit_by_token(message, NOTE) == Outcome.GONE
    assert await courier.follow_up(message, NOTE, ephemeral=True) == (Outcome.REFUSED, None)
    assert await courier.set_role(GUILD, "11", 7, True, "why") == Outcome.REFUSED
    assert await courier.send_dm(Recipient(1, "11", None), NOTE, "a") == (Outcome.REFUSED, None)
    assert [discord.requests[route] for route in routes] == [1] * len(routes)


async def test_only_a_deleted_channel_makes_a_post_gone(discord, courier):
    discord.refusing["post"] = 400, 50083
    assert await courier.post(CHANNEL, NOTE, "cause") == (Outcome.REFUSED, None)


@pytest.mark.parametrize("status", [401, 408, 503])
async def test_a_reset_token_or_an_outage_loses_no_post(discord, courier, status):
    discord.refusing["post"] = status, 0
    with pytest.raises(HTTPException):
        await courier.post(CHANNEL, NOTE, "cause")
