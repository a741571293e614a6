"""Challenges, and what is remembered between two members."""

import pytest

from bot.services.play.dealer import REBUY_SECONDS
from tests.chat.server import labels, private, text


async def duel(server, winner, loser):
    """A table of one hand."""
    await server.start(winner, loser, seats=2, hands=1)
    await winner.press("40", winner.dm)
    await loser.press("20", loser.dm)


@pytest.mark.parametrize("by_menu", [False, True])
async def test_only_the_one_challenged_can_accept_and_play_begins_at_once(server, by_menu):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    if by_menu:
        await ann.member.context_menu(server.channel, "Challenge", bob.member)
    else:
        await ann.slash("challenge", member=bob.member)
    assert f"<@{bob.user.id}>, Ann challenges you" in server.table.content
    assert labels(server.table)[:2] == ["Accept", "Decline"]
    assert bob.dms == []
    for other in (ann, cy):
        assert "Only the one who was challenged" in private(await other.press("Accept"))
    assert "between two others" in private(await cy.press("Decline"))
    await bob.press("Accept")
    assert "Hand 1 of" in text(ann.dm) and "Hand 1 of" in text(bob.dm)
    assert "🤖" not in text(server.table)
    await bob.slash("table leave")
    assert "between two others" in private(await cy.press("Join"))
    await ann.press("40", ann.dm)
    assert "Too few players" in text(server.table)


@pytest.mark.slow
async def test_a_challenge_expires_and_cannot_be_repeated_at_once(server):
    ann, bob = server.people("Ann", "Bob")
    await ann.slash("challenge", member=bob.member, game="blinds")
    await server.wait(601)
    assert "Accept" not in labels(server.table)
    assert "ask again" in private(await ann.slash("challenge", member=bob.member))
    await server.skip(3000)
    await ann.slash("challenge", member=bob.member)
    await bob.press("Decline")
    assert "declined" in text(server.table)
    await server.skip(3601)
    assert "ask again" in private(await ann.slash("challenge", member=bob.member))
    await bob.slash("challenge", member=ann.member)
    assert "Accept" in labels(server.table)


async def test_neither_one_member_nor_a_gang_can_pester(server):
    ann, *others = server.people(*"ABCDEFG")
    for each in others[:5]:
        await ann.slash("challenge", member=each.member)
    assert "enough challenges" in private(await ann.slash("challenge", member=others[5].member))
    for each in others[:3]:
        await each.slash("challenge", member=ann.member)
    assert "several challenges" in private(await others[3].slash("challenge", member=ann.member))


async def test_who_cannot_be_challenged(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    assert "nobody can challenge you" in private(await bob.slash("settings", challenges=False))
    await server.moderator().slash("admin bar", member=cy.member, reason="Spam")
    for each in (bob, cy):
        assert "not taking" in private(await ann.slash("challenge", member=each.member))
    assert "someone else" in private(await ann.slash("challenge", member=ann.member))
    asked = await bob.slash("challenge", member=ann.member, game="two-thirds")
    assert "takes 3 players" in private(asked)
    assert server.public == []


async def test_rivals_see_their_score_in_stats_and_when_they_meet(server):
    ann, bob = server.people("Ann", "Bob")
    assert "no record" in private(await ann.slash("stats", member=bob.member))
    for pair in ((ann, bob), (bob, ann), (bob, ann)):
        await duel(server, *pair)
    theirs = private(await ann.slash("stats", member=bob.member))
    assert "You trail **1–2**" in theirs and "**+20** in 3 hands" in theirs
    await ann.slash("challenge", member=bob.member)
    await bob.press("Accept")
    assert "Bob leads Ann 2–1" in text(server.table)
    assert "You trail Bob 1–2" in text(ann.dm) and "You lead Ann 2–1" in text(bob.dm)


async def test_a_rivalry_obeys_voids_bars_and_erasure(server):
    (ann, bob), mod = server.people("Ann", "Bob"), server.moderator()

    async def seen():
        return private(await ann.slash("stats", member=bob.member))

    await duel(server, ann, bob)
    await duel(server, bob, ann)
    assert "level at **1–1**" in await seen()
    await mod.slash("admin void", what="table 2 hand 1", reason="Collusion")
    assert "lead **1–0**" in await seen()
    await mod.slash("admin bar", member=bob.member, reason="Collusion")
    assert "no record" in await seen()
    await mod.slash("admin unbar", member=bob.member, reason="Pardoned")
    await bob.erase()
    assert "no record" in await seen()
    assert "not taking" in private(await ann.slash("challenge", member=bob.member))


async def test_no_bot_sits_in_when_one_of_the_two_runs_short(server):
    ann, bob = server.people("Ann", "Bob")
    await server.moderator().slash("admin take", member=bob.member, amount="900", reason="A test")
    await ann.slash("challenge", member=bob.member)
    await bob.press("Accept")
    await ann.press("40", ann.dm)
    await bob.press("20", bob.dm)
    await server.wait(REBUY_SECONDS + 0.5)
    assert "Too few players" in text(server.table) and "🤖" not in text(server.table)


async def test_a_refusal_holds_in_every_server(server):
    ann, bob = server.people("Ann", "Bob")
    await ann.slash("challenge", member=bob.member)
    await bob.press("Decline")
    other = server.env.create_guild("Another")
    channel, rival = other.create_text_channel("games"), other.add_member(bob.user)
    asked = await other.add_member(ann.user).slash(channel, "challenge", member=rival)
    assert "ask again" in private(asked)


async def test_the_seats_of_a_challenge_stay_theirs_in_its_rematch(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await ann.slash("challenge", member=bob.member)
    await bob.press("Accept")
    await ann.host()
    for person in (ann, bob):
        await person.slash("bet", amount="20")
    ended = server.table
    assert "between two others" in private(await cy.press("Play again", ended))
    await bob.press("Play again", ended)
    assert f"<@{ann.user.id}>, Bob challenges you" in server.table.content
    assert "between two others" in private(await cy.press("Play again", ended))
    await ann.press("Play again", ended)
    await server.wait(1)
    assert all("Table 2" in text(each.dm) and "Hand 1 of" in text(each.dm) for each in (ann, bob))
