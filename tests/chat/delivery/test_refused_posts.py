"""A channel refuses posts for a while, or a post has been made twice."""

import discord

from bot.services.schedule.undelivered import GIVE_UP_SECONDS
from tests.chat.server import private, text


def refuse_posts(server, times):
    path = f"/channels/{server.channel.id}/messages"
    server.env.inject_error("POST", path, status=403, code=50013, times=times)


def posts(server):
    path = f"/channels/{server.channel.id}/messages"
    return sum((each.method, each.path) == ("POST", path) for each in server.env.http_requests)


async def a_round_to_reveal(server):
    mod, ann = server.moderator(), *server.people("Ann")
    await mod.slash("round", game="two-thirds")
    await server.wait(1)
    for person, number in ((mod, "30"), (ann, "20")):
        await person.slash("pick", number=number)
    await server.wait(10)
    return mod


async def test_a_result_is_posted_once_its_channel_lets_it_be_and_is_logged_meanwhile(server):
    mod = await a_round_to_reveal(server)
    refuse_posts(server, times=3)
    await mod.press("Reveal now")
    await server.wait(3)
    logged = private(await mod.slash("admin log"))
    assert logged.count("could not post a `/round`") == 1
    await server.restart()
    await server.wait(8)
    (result,) = server.public
    assert "Ann" in text(result) and "Reveal now" not in str(result.components)
    assert "I posted a `/round` after all" in private(await mod.slash("admin log"))


async def test_a_refused_post_goes_as_soon_as_the_permission_is_back(server):
    mod = await a_round_to_reveal(server)
    channel, board = server.env.bot.get_channel(server.channel.id), server.table.id
    await channel.set_permissions(channel.guild.me, send_messages=False)
    await mod.press("Reveal now")
    await server.wait(1)
    await server.skip(3_000)
    await server.wait(1)
    assert [each.id for each in server.public] == [board]
    channel = server.env.bot.get_channel(server.channel.id)
    allowed = discord.PermissionOverwrite(send_messages=True)
    await channel.set_permissions(channel.guild.me, overwrite=allowed)
    await server.wait(1)
    (result,) = server.public
    assert result.id != board


async def test_a_channel_that_refuses_for_a_week_is_given_up(server):
    mod = await a_round_to_reveal(server)
    refuse_posts(server, times=None)
    await mod.press("Reveal now")
    await server.wait(40)
    assert posts(server) <= 1 + 2 * 6  # Each try is made with the picture, and then without.
    await server.skip(GIVE_UP_SECONDS)
    await server.wait(2)
    tried = posts(server)
    await server.skip(GIVE_UP_SECONDS)
    assert posts(server) == tried
    assert "gave up posting a `/round`" in private(await mod.slash("admin log"))


async def test_a_stray_copy_that_is_pressed_removes_itself(server):
    ann, bob = server.people("Ann", "Bob")
    await ann.slash("night start", when="in 2h")
    await server.wait(1)
    stray, transact = server.table, server.env.bot.runner.transact
    # As if the bot had died before it stored the post, and come back after its nonce expired.
    for lost in ("DELETE FROM messages", "UPDATE bulletins SET revision = revision + 1"):
        await transact(lambda tx, lost=lost: tx.connection.exec_driver_sql(lost))
    await server.wait(1)
    board = server.table
    assert len(server.public) == 2
    await bob.press("Join", board)
    await server.wait(1)
    assert len(server.public) == 2
    await bob.press("Leave", stray)
    await server.wait(1)
    assert [each.id for each in server.public] == [board.id]
