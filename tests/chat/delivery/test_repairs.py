"""A server deletes something that it relies on, while the bot is on or off."""

import pytest

from tests.chat.commands.test_standing import season_that_ann_leads
from tests.chat.server import private, text


async def delete(server, is_heard, deletion):
    backend = server.env.backend
    if is_heard:
        deletion(backend)
    else:
        listeners, backend.subscribers = backend.subscribers, []
        deletion(backend)
        backend.subscribers = listeners
        await server.restart()
    await server.wait(1)


@pytest.mark.parametrize("is_heard", [True, False])
async def test_what_was_in_a_deleted_channel_moves_and_moderators_are_told(server, is_heard):
    mod, games = server.moderator(), server.channel
    server.channel = doomed = server.guild.create_text_channel("doomed")
    await mod.slash("admin channels", allow=doomed)
    await mod.slash("season start")
    await mod.slash("night start", when="in 2h")
    await server.wait(1)
    server.channel = games
    await delete(server, is_heard, lambda backend: backend.delete_channel(doomed.id))
    said = "\n".join(map(text, server.public))
    assert "games may now be played anywhere and moved game night 1, season 1" in said
    assert "Hosted by Mod" in said
    assert "I took a deleted channel" in private(await mod.slash("admin log"))
    assert f"<#{games.id}>" in private(await mod.slash("night show"))
    assert "To begin" in text((await mod.slash("play", game="duel")).response)
    await mod.press("End the season", (await mod.slash("season end")).response.message)
    await server.wait(1)
    assert any("Season 1 is over" in text(each) for each in server.public)


@pytest.mark.parametrize("is_heard", [True, False])
async def test_a_deleted_role_locks_nobody_out(server, is_heard):
    mod, role = server.moderator(), server.guild.create_role("Players")
    await mod.slash("admin gates", role=role)
    await delete(server, is_heard, lambda backend: backend.delete_role(server.guild.id, role.id))
    assert "took a deleted role out of `/admin gates`" in text(server.public[-1])
    assert "To begin" in text((await mod.slash("play", game="duel")).response)


async def test_a_scoreboard_that_could_not_be_posted_again_is_left_alone(server):
    (ann,) = server.people("Ann")
    await ann.slash("night start", when="in 2h")
    await server.wait(1)
    channel = server.env.bot.get_channel(server.channel.id)
    await channel.set_permissions(channel.guild.me, embed_links=False)
    await server.wait(1)
    assert "Ask a moderator for: Embed Links" in private(await ann.slash("night show"))
    assert "Hosted by Ann" in text(server.table)


async def test_a_season_whose_role_is_deleted_goes_on_without_it(server):
    mod, _, _, role = await season_that_ann_leads(server)
    await delete(server, True, lambda backend: backend.delete_role(server.guild.id, role.id))
    assert "dropped the deleted role for the champion of season 1" in text(server.public[-1])
    await mod.press("End the season", (await mod.slash("season end")).response.message)
    await server.wait(1)
    assert "🏆 **Ann** won" in text(server.public[-1])
