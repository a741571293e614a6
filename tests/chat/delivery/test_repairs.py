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


async def plan_in_a_doomed_channel(server):
    mod, games = server.moderator(), server.channel
    server.channel = doomed = server.guild.create_text_channel("doomed")
    await mod.slash("season start", name="Cup")
    await mod.slash("night start", when="in 2h")
    await server.wait(1)
    server.channel = games
    return mod, lambda backend: backend.delete_channel(doomed.id)


async def test_what_was_in_a_deleted_public_channel_moves_and_moderators_are_told(server):
    mod, deletion = await plan_in_a_doomed_channel(server)
    await delete(server, True, deletion)
    said = "\n".join(map(text, server.public))
    assert "moved game night 1, season 1" in said and "Hosted by Mod" in said
    assert "I moved game night 1" in private(await mod.slash("admin log"))
    assert f"<#{server.channel.id}>" in private(await mod.slash("night show"))
    await mod.press("End the season", (await mod.slash("season end")).response.message)
    await server.wait(1)
    assert any("Cup (season 1) is over" in text(each) for each in server.public)


async def test_a_night_is_cancelled_if_nobody_knows_who_could_see_its_channel(server):
    mod, deletion = await plan_in_a_doomed_channel(server)
    await delete(server, False, deletion)
    said = "\n".join(map(text, server.public))
    assert "moved season 1" in said and "night" not in said.lower()
    assert "its channel was deleted" in text(mod.dms[-1])
    assert "I cancelled game night 1" in private(await mod.slash("admin log"))


@pytest.mark.parametrize("is_heard", [True, False])
async def test_without_its_last_channel_a_server_is_closed_until_a_moderator_acts(server, is_heard):
    mod, doomed = server.moderator(), server.guild.create_text_channel("doomed")
    await mod.slash("admin channels", allow=doomed)
    await delete(server, is_heard, lambda backend: backend.delete_channel(doomed.id))
    assert "closed games here until you use `/admin channels`" in text(server.public[-1])
    for command in ("play", "night start", "round"):
        options = {} if command == "night start" else {"game": "two-thirds"}
        assert "their channel was deleted" in private(await mod.slash(command, **options))
    assert "Nowhere" in private(await mod.slash("admin channels"))
    assert "Anywhere" in private(await mod.slash("admin channels", anywhere=True))
    assert "To begin" in text((await mod.slash("play", game="duel")).response)


@pytest.mark.parametrize("is_heard", [True, False])
async def test_without_its_gates_role_a_server_is_closed_until_a_moderator_acts(server, is_heard):
    mod, role = server.moderator(), server.guild.create_role("Players")
    await mod.slash("admin gates", role=role)
    await delete(server, is_heard, lambda backend: backend.delete_role(server.guild.id, role.id))
    await server.restart()
    await server.wait(1)
    assert sum("closed games here" in text(each) for each in server.public) == 1
    assert "**deleted**" in private(await mod.slash("admin gates", account_days=0))
    assert "role that players need was deleted" in private(await mod.slash("play", game="duel"))
    await mod.slash("admin gates", role=server.guild.default_role)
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
