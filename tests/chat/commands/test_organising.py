"""A weekly night, as its organiser runs it."""

import discord

from tests.chat.commands.test_open_rounds import DAY
from tests.chat.server import Person, private, text


def organiser(server):
    powers = discord.Permissions(manage_guild=True, manage_roles=True)
    return Person(server, "Mod", [server.guild.create_role("Mods", permissions=powers)])


def roles_of(server, person):
    return server.env.backend.get_member(server.guild.id, person.user.id).role_ids


async def test_every_friday_at_eight(server):
    mod, (ann,) = organiser(server), server.people("Ann")
    role = server.guild.create_role("Game night", mentionable=True)
    await mod.slash("night start", when="fri 8pm", repeat="weekly", role=role)
    await server.wait(1)
    guild = server.env.bot.get_guild(server.guild.id)
    (event,) = await guild.fetch_scheduled_events()
    assert (event.name, event.start_time.hour) == ("Game night 1", 20)
    assert "will ping you" in private(await ann.press("Notify me"))
    assert role.id in roles_of(server, ann)
    await ann.press("Join")
    await mod.run_night("Change the time", when="fri 9pm")
    await server.wait(1)
    assert "has moved" in text(ann.dms[-1])
    assert [each.start_time.hour for each in await guild.fetch_scheduled_events()] == [21]
    await server.skip(DAY + 21 * 3_600 - 300)
    await server.wait(1)
    (ping,) = [each for each in server.public if f"<@&{role.id}>" in each.content]
    sent = [each.json for each in server.env.http_requests if isinstance(each.json, dict)]
    sent = [each for each in sent if "nonce" in each]  # An edit notifies nobody.
    allowed = [each["allowed_mentions"] for each in sent if each.get("content") == ping.content]
    assert [list(map(int, each["roles"])) for each in allowed] == [[role.id]]
    await mod.run_night("Cancel the night")
    await mod.press("Skip only this one", mod.ephemerals[-1])
    await server.wait(2)
    assert "Game night 2" in text(server.table) and "repeats every week" in text(server.table)
    guild = server.env.bot.get_guild(server.guild.id)
    events = await guild.fetch_scheduled_events()
    assert [(each.name, each.start_time.hour) for each in events] == [("Game night 2", 20)]


async def test_a_role_is_pinged_or_given_only_where_that_is_harmless(server):
    mod, (ann,) = organiser(server), server.people("Ann")
    quiet, powers = server.guild.create_role("Quiet"), discord.Permissions(ban_members=True)
    strong = server.guild.create_role("Wardens", mentionable=True, permissions=powers)
    usual = discord.Permissions(view_channel=True, use_application_commands=True)
    server.env.backend.edit_role(server.guild.id, server.guild.id, {"permissions": usual.value})
    assert "cannot be pinged" in private(await ann.slash("night start", role=quiet))
    await mod.slash("night start", when="in 2h", role=strong)
    await server.wait(1)
    await ann.press("Notify me")
    (given,) = roles_of(server, ann)
    own = server.env.bot.get_guild(server.guild.id).get_role(given)
    assert (own.name, own.permissions.value) == ("Game night pings", 0)
    await mod.press("Notify me")
    assert given in roles_of(server, mod)
    assert "no longer" in private(await ann.press("Notify me"))
    await own.edit(permissions=powers)
    await server.wait(1)
    assert "cannot give out" in private(await ann.press("Notify me"))
    assert not roles_of(server, ann)
