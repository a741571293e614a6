"""A month and a weekly night, as their organiser runs them."""

from datetime import datetime

import discord
import pytest

from tests.chat.commands.test_open_rounds import DAY, rows_in
from tests.chat.server import Person, private, text

ENTRIES = ("40 " * 8, "20 " * 8, "10 " * 8)


def organiser(server):
    powers = discord.Permissions(manage_guild=True, manage_roles=True)
    return Person(server, "Mod", [server.guild.create_role("Mods", permissions=powers)])


def roles_of(server, person):
    return server.env.backend.get_member(server.guild.id, person.user.id).role_ids


@pytest.mark.slow
async def test_a_monthly_league_with_a_prize(server):
    mod, people = organiser(server), server.people("Ann", "Bob", "Cy", "Dee", "Eve", "Fay")
    role = server.guild.create_role("Champion")
    ann, bob, cy, dee, eve, fay = people
    await mod.slash("admin settings", daily_channel=server.channel)
    await mod.slash("season start", format="league", role=role)
    await mod.slash("night start", when="2 feb 8pm", finalists=2, hands=1)
    assert "is a league" in private(await ann.slash("season queue"))
    for day in range(1, 32):
        playing = [dee, eve] * (day <= 8) + [ann, bob, cy] * (day % 4 != 0)
        for person, bets in zip(
            playing, (*ENTRIES[:1] * (len(playing) - 3), *ENTRIES), strict=False
        ):
            await person.slash("showdown", bets=bets)
        if playing:
            await fay.slash("showdown", bets=ENTRIES[-1])
        if day == 8:
            server.guild.remove_member(dee.member)
            await eve.erase()
        if day == 15:
            await mod.slash("admin settings", timezone="New York")
        await server.skip(DAY + 6 * 3_600 * (day == 15))
    await server.wait(2)
    titles = [each.embeds[0].title for each in server.public if each.embeds]
    cards = [each for each in titles if each.startswith("Results for")]
    assert len(cards) == len(set(cards)) == 26
    closing = next(each for each in server.public if "Season 1 is over" in text(each))
    assert "**Ann** won" in text(closing) and "in 21 days" in text(closing)
    assert "Dee" not in text(closing) and "Eve" not in text(closing)
    assert role.id in roles_of(server, ann)
    await server.skip(60)
    await server.wait(2)
    called = " ".join(
        each.content for each in server.public if "a place in the final" in text(each)
    )
    assert all(f"<@{each.user.id}>" in called and not each.dms for each in (ann, bob))

    assert "Showdowns" in private(await mod.slash("admin matches", member=ann.member))
    await mod.slash("admin disqualify", member=ann.member, reason="Spare accounts", past=True)
    await server.wait(2)
    assert role.id in roles_of(server, bob) and role.id not in roles_of(server, ann)
    await mod.slash("admin disqualify", member=ann.member, reason="A mistake", undo=True)
    await server.wait(2)
    assert "🏆 Ann" in private(await cy.slash("season archive"))
    assert "put Ann back in season 1" in private(await mod.slash("admin log"))

    await server.skip(
        datetime.fromisoformat("2026-02-02 20:00Z").timestamp() - server.env.now().timestamp()
    )
    await server.wait(2)
    for person in (ann, bob):
        await person.press("Check in")
    await server.wait(10)
    assert server.table.embeds[0].title.startswith("Final · ")
    for _ in range(2):
        await ann.slash("bet", amount="10")
        await bob.slash("bet", amount="20")
        await server.wait(2)
    assert "You are the champion" in text(bob.dm) and "You are out" in text(ann.dm)
    assert "**Bob** won the final, over Ann" in text(server.table)
    assert "Final: Bob over Ann" in server.table.attachments[0].description
    assert "host" in private(await bob.press("Download data"))
    rows = await rows_in(await mod.press("Download data"))
    assert [(row["name"], row["moves"], row["scored"]) for row in rows[2:]] == [
        ("Ann", "10", "True"),
        ("Bob", "20", "True"),
    ]
    assert all(float(row["shown"]) == int(row["hand"]) / 10_000 for row in rows)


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
    await mod.slash("night move", when="fri 9pm")
    await server.wait(1)
    assert "has moved" in text(ann.dms[-1])
    assert [each.start_time.hour for each in await guild.fetch_scheduled_events()] == [21]
    await server.skip(DAY + 21 * 3_600 - 300)
    await server.wait(1)
    (ping,) = [each for each in server.public if f"<@&{role.id}>" in each.content]
    sent = [each.json for each in server.env.http_requests if isinstance(each.json, dict)]
    allowed = [each["allowed_mentions"] for each in sent if each.get("content") == ping.content]
    assert [list(map(int, each["roles"])) for each in allowed] == [[role.id]]
    await mod.slash("night cancel")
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
