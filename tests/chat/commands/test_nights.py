import json

import discord

from tests.chat.server import labels, private, text


def scoreboard(server):
    return next(each for each in server.public if "Hosted by" in text(each))


async def begin(server, host, guest, **options):
    await host.slash("night start", **options)
    await server.wait(0.5)
    await guest.press("Join", scoreboard(server))
    await host.press("Start", scoreboard(server))
    await server.wait(10)


async def test_a_night_of_eight_with_threads_a_restart_and_a_podium(server):
    people = server.people(*"ABCDEFGH")
    await people[0].slash("night start", games="smallest-number, Limp or fold", hands=1)
    await server.wait(0.5)
    for person in people[1:]:
        await person.press("Join", scoreboard(server))
    await people[0].press("Start", scoreboard(server))
    await server.wait(1)
    assert "1. Everyone picks a whole number" in text(scoreboard(server))
    await server.wait(9)
    assert "a warm-up, not scored" in text(people[7].dm)
    for picks in ("11111112", "12222222"):
        for person, pick in zip(people, picks, strict=True):
            await person.press(pick, person.dm)
        await server.wait(4.5)
    assert "🥇 A · **100**" in text(scoreboard(server))
    assert "Round 2 of 2: Blinds" in text(people[0].dm)

    await server.restart()
    for person in people:
        await person.press("Check in", person.dm)
    await server.wait(10)
    assert len(server.channel.threads) == 4
    assert all("Round 2 · Blinds" in text(thread.last_message) for thread in server.channel.threads)
    for _ in range(4):
        for person in people:
            if "Fold" in labels(person.dm):
                await person.press("Fold", person.dm)
        await server.wait(4.5)
    podium = server.public[-1]
    assert "🏆 **A** won on points, after 2 rounds." in text(podium)
    assert podium.attachments[0].description
    assert "🥇 A · **150**" in text(scoreboard(server))


async def test_without_threads_or_dms_a_player_uses_my_hand(server):
    denied = {server.guild.default_role: discord.PermissionOverwrite(create_public_threads=False)}
    server.channel = server.guild.create_text_channel("plain", overwrites=denied)
    ann, bob = server.people("Ann", "Bob")
    bob.close_dms()
    assert "pm" in private(await ann.slash("night start", when="8:30"))
    await begin(server, ann, bob, games="duel", hands=1)
    await ann.slash("night show")
    await server.wait(0.5)
    await bob.press("My hand", scoreboard(server))
    await bob.press("20", bob.ephemerals[-1])
    await ann.press("Ante 10", ann.dm)
    assert "**Bob** wins" in text(bob.ephemerals[-1])
    assert (len(server.public), server.channel.threads) == (1, [])
    assert "or the host" in private(await bob.slash("night cancel"))
    await ann.slash("night cancel")
    assert "called off" in text(ann.dm)


async def test_a_deleted_thread_costs_no_hand_and_closed_dms_still_get_the_call(server):
    ann, bob = server.people("Ann", "Bob")
    bob.close_dms()
    await begin(server, ann, bob, games="duel, duel", hands=1)
    server.env.backend.delete_channel(server.channel.threads[0].id)
    for _ in range(2):
        await ann.slash("bet", amount="10")
        await bob.slash("bet", amount="20")
        await server.wait(4.5)
    await server.wait(1.5)
    assert "🥇 Bob · **100**" in text(scoreboard(server))
    assert server.public[-1].content.startswith(f"{bob.user.mention} Round 2")
    for person, message in ((ann, ann.dm), (bob, server.public[-1])):
        await person.press("Check in", message)
    await server.wait(10)
    assert any(f"{bob.user.mention} your move" in each.content for each in server.public)
    await bob.slash("bet", amount="20")
    written = [each for each in server.public if each.type != discord.MessageType.thread_created]
    assert written == [scoreboard(server)]


async def test_a_level_night_names_its_tie_break_and_its_last_round_takes_nobody_new(server):
    ann, bob, cat = server.people("Ann", "Bob", "Cat")
    await begin(server, ann, bob, games="duel, duel", hands=1)
    for _ in range(2):
        await ann.slash("bet", amount="100")
        await bob.slash("bet", amount="10")
        await server.wait(5)
    for person in (ann, bob):
        await person.press("Check in", person.dm)
    await server.wait(10)
    assert "too late to join" in private(await cat.press("Join", scoreboard(server)))
    assert "last round" in private(await cat.press("My hand", scoreboard(server)))
    await ann.slash("bet", amount="10")
    await bob.slash("bet", amount="100")
    await server.wait(6)
    assert "**Bob** won on the tie-break" in text(server.public[-1])
    assert "Cat" not in text(scoreboard(server))
    assert "has ended" in private(await cat.press("My hand", cat.ephemerals[-1]))


async def test_nobody_wins_a_night_that_everyone_walked_away_from(server):
    await begin(server, *server.people("Ann", "Bob"), games="duel", hands=4)
    for _ in range(10):
        await server.wait(20)
    assert "there is no winner" in text(server.public[-1])


async def test_those_who_signed_up_hear_of_a_cancellation_and_a_calls_dm_answers(server):
    ann, bob, cat, dee = server.people("Ann", "Bob", "Cat", "Dee")
    dee.close_dms()
    await ann.slash("night start", when="in 11m")
    await server.wait(0.5)
    for person in (bob, cat, dee):
        await person.press("Join", scoreboard(server))
    await server.wait(61)
    assert "starts in 10 minutes" in text(bob.dms[-1])
    await bob.press("Check in", bob.dms[-1])
    assert "You are checked in" in text(bob.dms[-1])
    assert "Check in" not in labels(bob.dms[-1])
    await ann.slash("night cancel")
    await server.wait(1.5)
    for told in (bob.dms[-1], cat.dms[-1], server.public[-1]):
        assert "Game night 1 in Friday Club is cancelled" in text(told)
    assert dee.user.mention in server.public[-1].content
    await cat.press("Check in", cat.dms[0])
    assert "was cancelled" in text(cat.dms[0])
    assert "Check in" not in labels(cat.dms[0])


async def test_a_crowd_without_dms_gets_its_hands_by_join_and_shares_its_calls(server):
    people = server.people(*(f"P{number}" for number in range(8)))
    await people[0].slash("night start", games="two-thirds, two-thirds", hands=1)
    await server.wait(0.5)
    for person in people:
        person.close_dms()
        await person.press("Join", scoreboard(server))
    await people[0].press("Start", scoreboard(server))
    await server.wait(10)
    for person in people:
        assert "Deal commitment" in text(person.ephemerals[-1])
        assert "(30 seconds in all)" in text(person.ephemerals[-1])
    for _ in range(2):
        for person in people:
            await person.slash("pick", number="20")
        await server.wait(4.5)
    await server.wait(2)
    calls = [each for each in server.public if "Round 2" in each.content]
    assert len(calls) <= 2
    assert sum(each.content.count("<@") for each in calls) == 8


async def test_stats_and_review_tell_the_truth_after_a_night(server):
    ann, bob = server.people("Ann", "Bob")
    await begin(server, ann, bob, games="duel", hands=1)
    commitment = text(ann.dm).rpartition("Deal commitment ")[2]
    for _ in range(2):
        await ann.slash("bet", amount="100")
        await bob.slash("bet", amount="10")
        await server.wait(5)
    stats = private(await ann.slash("stats"))
    assert "**100** points on average over 1 round" in stats
    assert "No hands yet" not in stats
    assert "This table: +10 in 1 hand, after a warm-up" in private(await ann.slash("review"))
    assert private(await ann.slash("history")).count("a warm-up, not scored") == 1
    (receipt,) = (await ann.slash("verify")).response.attachments
    assert json.loads(server.env.backend.cdn.get(receipt.url))["commitment"] == commitment


async def test_a_resumed_night_calls_everyone_since_an_edit_notifies_nobody(server):
    ann, bob = server.people("Ann", "Bob")
    await begin(server, ann, bob, games="duel", hands=2)
    await ann.slash("night pause")
    for person in (ann, bob):
        await person.press("20", person.dm)
    await server.wait(100)
    assert len(bob.dms) == 1
    await ann.slash("night resume")
    assert "you have 30 seconds" in bob.dms[-1].content
