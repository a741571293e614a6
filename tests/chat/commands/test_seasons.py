from itertools import count

import discord
import pytest

from bot.services.people import members
from bot.services.people.members import Caller
from bot.services.seasons import matches
from tests.chat.server import Person, private, text

_contests = count(1)


async def beats(server, winner, loser):
    def record(tx):
        first, last = (
            members.member_of(
                tx, Caller(str(each.user.id), each.user.global_name, server.guild.id, "")
            ).id
            for each in (winner, loser)
        )
        rivals = {first: [last], last: [first]}
        matches.record_match(
            tx, server.guild.id, next(_contests), "duel", {first: 1, last: -1}, rivals
        )

    await server.env.bot.runner.transact(record)


def role_and_keeper(server):
    powers = discord.Permissions(manage_guild=True, manage_roles=True)
    keeper = Person(server, "Keeper", [server.guild.create_role("Keeper", permissions=powers)])
    return server.guild.create_role("Champion"), keeper  # A new role goes below the others.


async def end_season(server, moderator):
    asked = await moderator.slash("season end")
    await moderator.press("End the season", asked.response.message)
    await server.wait(1)


def holders(server, role, people):
    roles = server.env.backend.guilds[server.guild.id].members
    return [each for each in people if role.id in roles[each.user.id].role_ids]


async def test_a_season_is_announced_and_its_role_passes_on(server):
    role, keeper = role_and_keeper(server)
    ann, bob = server.people("__Ann__", "Bob")
    for number, (winner, loser) in enumerate([(ann, bob), (bob, ann)], 1):
        assert "is set" in private(await keeper.slash("season start", role=role, minimum=1))
        await beats(server, winner, loser)
        await end_season(server, keeper)
        (closing,) = [each for each in server.public if f"Season {number} is over" in text(each)]
        assert closing.attachments
        assert holders(server, role, [ann, bob]) == [winner]
    assert r"🥇 \_\_Ann\_\_ · **100.00**" in private(await bob.slash("season standings", season=1))
    assert "🏆 Bob" in private(await ann.slash("season archive"))
    mine = await ann.slash("season me")
    assert "(provisional)" in private(mine)
    assert "Match `" in private(await ann.slash("season matches"))


async def test_only_a_role_that_both_could_assign_is_offered(server):
    moderator = server.moderator()
    role, keeper = role_and_keeper(server)
    (ann,) = server.people("Ann")
    assert "Manage Server" in private(await ann.slash("season start"))
    higher = server.guild.create_role("Higher", position=50)
    for who, offered in ((moderator, role), (keeper, higher)):
        assert "assign yourself" in private(await who.slash("season start", role=offered))
    await keeper.slash("season start", role=role, minimum=1)
    await beats(server, ann, keeper)
    path = f"/guilds/{server.guild.id}/members/{ann.user.id}/roles/{role.id}"
    server.env.inject_error("PUT", path, status=403, code=50013)
    await end_season(server, keeper)
    assert any("I need Manage Roles" in text(each) for each in server.public)


@pytest.mark.slow
async def test_an_expired_wait_is_told_where_it_began(server):
    (ann,) = server.people("Ann")
    ann.close_dms()
    await server.moderator().slash("season start")
    for name in ("first", "second"):
        server.channel = server.guild.create_text_channel(name)
        await ann.slash("season queue")
        for _ in range(6):
            await server.wait(110)
        assert ["without a match" in text(each) for each in server.public] == [True]


@pytest.mark.slow
async def test_a_match_that_both_walked_away_from_gives_no_medal(server):
    await server.moderator().slash("season start")
    for person in server.people("Ann", "Bob"):
        await person.slash("season queue", game="clock")
    for _ in range(12):
        await server.wait(20)
    result = text(server.public[-1])
    assert ("Ranked match" in result, result.count("💤"), "🥇" in result) == (True, 2, False)


async def test_a_season_won_on_a_level_average_says_so(server):
    moderator = server.moderator()
    ann, bob, cat = server.people("Ann", "Bob", "Cat")
    await moderator.slash("season start", minimum=1)
    for winner in (ann, bob):
        await beats(server, winner, cat)
        await server.wait(1)
    await end_season(server, moderator)
    assert "**Ann** won on the tie-break" in text(server.public[-1])
