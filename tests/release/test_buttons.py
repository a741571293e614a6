"""After an upgrade, play goes on from the messages that the release left on Discord."""

import pytest

from bot.services.core.runner import running
from tests.chat.server import private, simulated_server, text
from tests.release import story
from tests.release.conftest import DROPPED

pytestmark = pytest.mark.slow


@pytest.fixture
async def club(release, released_config, sqlite_config):
    left = release.json("discord")
    async with running(released_config):
        pass  # Opening it migrates it.
    async with simulated_server(sqlite_config) as server:
        club = await story.cast(server)
        server.env.bot.sweeper.stop()
        await server.wait(left["seconds"] - server.env.backend.clock.elapsed + 1)
        club.left = left
        club.messages = {name: put_back(server, **each) for name, each in left["messages"].items()}
        await server.restart(released_config)
        yield club


def put_back(server, channel_id, components, embeds=(), id=None):
    backend = server.env.backend
    message = backend.create_message(
        channel_id, backend.bot_user.id, embeds=list(embeds), components=components
    )
    del backend.messages[channel_id][message.id]
    message.id = id or message.id
    backend.messages[channel_id][message.id] = message
    return message


def find(channel, message):
    return next(each for each in channel.history() if each.id == message.id)


async def test_the_hand_in_play_is_finished_by_the_releases_button(club):
    await club.bob.press("20", club.bob.dm)
    table = find(club.server.channel, club.messages["table"])
    for message in (table, club.ann.dm, club.bob.dm):
        assert "**Ann** wins the pot of 60 with the highest bet, 40." in text(message)


async def test_every_kind_of_button_gets_an_answer(club):
    channel = club.server.channel
    for custom_id in club.left["buttons"].values():
        button = {"type": 2, "style": 1, "label": "Old", "custom_id": custom_id}
        old = put_back(club.server, channel.id, [{"type": 1, "components": [button]}])
        answer = await club.bob.press("Old", find(channel, old))
        assert answer.acknowledged, custom_id
        said = text(answer.response) if answer.response else ""
        assert "went wrong" not in said, custom_id


async def test_the_night_the_season_and_the_daily_number_go_on(club, release):
    server, cy, dee = club.server, club.cy, club.dee
    for _ in range(2):
        await cy.slash("bet", amount="100")
        await dee.slash("bet", amount="10")
        await server.wait(5)
    await server.wait(10)
    assert "Round 2 · Smallest number" in text(cy.dm)
    planned = {"6da17fa": 2, "f5aac35": 4}[release.folder.name]
    assert any("Clairvoyant → Clock" in text(each) for each in await shown_again(cy, planned))
    assert "🥇 Ann" in private(await cy.slash("leaderboard", season=12))
    seen = private(await club.ann.slash("daily"))
    assert {"6da17fa": "entry\n**7**", "f5aac35": "Your streak: 4 days"}[
        release.folder.name
    ] in seen


async def shown_again(person, night):
    await person.slash("night show", night=night)
    await person.server.wait(1)
    return person.server.public


async def test_a_persons_own_export_agrees(club, release):
    found = await story.own_data(club.ann)
    found["number_picks"] = [
        each | {"number": int(each["move"])}
        for each in found["entries"]
        if each["kind"] == "number"
    ]
    found["entries"] = [
        each | {"terms": each["terms"].removeprefix("showdown bets=").replace(",", " ")}
        for each in found["entries"]
        if each["kind"] != "number"
    ]
    found["results"] = [
        each | {"match_id": each["turn"], "stale": each["is_stale"]}
        for each in found["placings"]
        if each["turn"]
    ]
    found["standings"] = [each | {"mean": each["points"]} for each in found["standings"]]
    released = {kind: rows for kind, rows in release.json("anns-data").items() if rows}
    released.pop("champions", None)  # The role passes on when the upgrade closes the ladder.
    for kind in released.keys() - DROPPED:
        names = [each for each in released[kind][0] if not {each, f"{kind}.{each}"} & DROPPED]
        old, new = (
            [[row[name] for name in names] for row in rows[kind]] for rows in (released, found)
        )
        assert sorted(new, key=repr) == sorted(old, key=repr), kind
