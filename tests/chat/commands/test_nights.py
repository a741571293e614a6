import json
import re

import discord
import pytest

from tests.chat.server import labels, private, text

pytestmark = pytest.mark.slow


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
    assert "It goes to **you**" in text(people[0].dm)
    assert "Round 1 to **A** on +70" in text(server.public[-1])
    assert "counts double.**\nCan still win: A, B, C" in text(server.public[-1])
    assert "you can still win" in text(people[7].dm)
    assert "The final: Blinds" in text(server.public[-1])

    await server.restart()
    await server.wait(13)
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
    assert "🥇 A · **200**" in text(scoreboard(server))
    assert "**A** · 200 points\n↳ came top at Smallest number" in text(podium)
    assert all(f"**{name}** · " in text(podium) for name in "ABCDEFGH")
    assert "**A** won the night.\nYour place: **1st**." in text(people[0].dm)
    assert re.search("Round 2 is over\n🏆 .*\nThe night is over\n👑", text(people[0].dm))
    planned = private(await people[1].press("Same time next week", podium))
    assert "Game night 2" in planned and "This plans one night." in planned
    assert "Game night 3" in private(await people[1].press("Another night", podium))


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
    assert "would not let me DM you" in text(bob.ephemerals[-1])
    assert "would not let me DM you" not in text(ann.dm)
    await bob.press("20", bob.ephemerals[-1])
    await ann.press("Ante 10", ann.dm)
    assert "**Bob** wins" in text(bob.ephemerals[-1])
    assert (len(server.public), server.channel.threads) == (1, [])
    assert "or the host" in private(await bob.press("Host"))
    await ann.run_night("Cancel the night")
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
    await server.wait(10)
    assert any(f"{bob.user.mention} your move" in each.content for each in server.public)
    assert "Round 2 · Duel" in text(bob.ephemerals[-1])
    await bob.slash("bet", amount="20")
    written = [each for each in server.public if each.type != discord.MessageType.thread_created]
    assert [each.embeds[0].title for each in written] == [
        "Game night 1",
        "Game night 1 · after round 1 of 2",
    ]


async def test_a_level_night_names_its_tie_break_and_its_last_round_takes_nobody_new(server):
    ann, bob, cat = server.people("Ann", "Bob", "Cat")
    await begin(server, ann, bob, games="duel, duel, duel", hands=1)
    for pause in (5, 15, 15):
        await ann.slash("bet", amount="100")
        await bob.slash("bet", amount="10")
        await server.wait(pause)
    assert "too late to join" in private(await cat.press("Join", scoreboard(server)))
    assert "last round" in private(await cat.press("My hand", scoreboard(server)))
    await ann.slash("bet", amount="10")
    await bob.slash("bet", amount="100")
    await server.wait(6)
    assert "**Ann** won on the tie-break" in text(server.public[-1])
    assert "Cat" not in text(scoreboard(server))
    assert "**Ann** won the night" in private(await cat.press("My hand", cat.ephemerals[-1]))


@pytest.mark.slow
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
    await ann.run_night("Cancel the night")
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
        assert "Fair deal" in labels(person.ephemerals[-1])
        (due,) = re.findall(r"Time runs out <t:(\d+):R>", text(person.ephemerals[-1]))
        assert 20 <= int(due) - server.env.now().timestamp() <= 30
    for _ in range(2):
        for person in people:
            await person.slash("pick", number="20")
        await server.wait(4.5)
    await server.wait(11)
    assert all("Round 2 · Two thirds" in text(each.ephemerals[-1]) for each in people)
    calls = [each for each in server.public if "your move" in each.content]
    assert len(calls) <= 2
    assert sum(each.content.count("<@") for each in calls) == 8


async def test_stats_and_review_tell_the_truth_after_a_night(server):
    ann, bob = server.people("Ann", "Bob")
    await begin(server, ann, bob, games="duel", hands=1)
    commitment = private(await ann.press("Fair deal", ann.dm)).split("`")[1]
    for _ in range(2):
        await ann.slash("bet", amount="100")
        await bob.slash("bet", amount="10")
        await server.wait(5)
    stats = private(await ann.slash("stats"))
    assert "**100** points on average over 1 round" in stats
    assert "Try one first" not in stats
    assert "This table: +10 in 1 hand, after a warm-up" in private(await ann.slash("review"))
    assert text(await ann.hands()).count("a warm-up, not scored") == 1
    (receipt,) = (await ann.fair_deal()).response.attachments
    assert json.loads(server.env.backend.cdn.get(receipt.url))["commitment"] == commitment


async def test_a_resumed_night_calls_everyone_since_an_edit_notifies_nobody(server):
    ann, bob = server.people("Ann", "Bob")
    await begin(server, ann, bob, games="duel", hands=2)
    await ann.run_night("Pause")
    for person in (ann, bob):
        await person.press("20", person.dm)
    await server.wait(100)
    assert len(bob.dms) == 1
    await ann.run_night("Resume")
    assert "you have 30 seconds" in bob.dms[-1].content


async def test_a_table_that_ends_early_watches_the_rest_and_then_hears_the_result(server):
    ann, bob, cy, dee = people = server.people("Ann", "Bob", "Cy", "Dee")
    await ann.slash("night start", games="Limp or fold, Limp or fold", hands=2)
    await server.wait(0.5)
    for person in people[1:]:
        await person.press("Join", scoreboard(server))
    await ann.press("Start", scoreboard(server))
    await server.wait(10)

    async def fold_four_hands(*pair):
        for _ in range(4):
            for person in pair:
                if "Fold" in labels(person.dm):
                    await person.press("Fold", person.dm)
            await server.wait(2.5)

    await fold_four_hands(ann, dee)
    assert "Still playing: 1 of 2 tables, with up to 4 hands to go." in text(ann.dm)
    await fold_four_hands(bob, cy)
    assert "Round 1 is over" in text(ann.dm) and "You are in the next round" in text(ann.dm)


async def night_won_by(server, winner, loser):
    await winner.slash("night start", games="sealed-poker", hands=1)
    await server.wait(0.5)
    board = server.table
    await loser.press("Join", board)
    await winner.press("Start", board)
    await server.wait(10)
    at_stake = text(next(each for each in server.public if each.id == board.id))
    for _ in range(2):
        await winner.slash("bet", amount="100")
        await loser.slash("bet", amount="30")
        await server.wait(2.5)
    return at_stake, text(server.table)


async def test_the_title_is_held_defended_and_lost_and_obeys_bars_and_erasure(server):
    (ann, bob), mod = server.people("Ann", "Bob"), server.moderator()

    async def history():
        return private(await mod.slash("leaderboard", tab="nights"))

    assert "None yet" in await history()
    assert "👑" not in "".join(await night_won_by(server, ann, bob))
    board, podium = await night_won_by(server, ann, bob)
    assert "Title holder: **Ann**, won on <t:" in board and "title is defended" in podium
    assert "passes from Ann" in (await night_won_by(server, bob, ann))[1]
    for line in ("holder: **Bob**", "Most nights won: Ann, **2**", "Biggest round: Ann, **+30**"):
        assert line in await history()
    await mod.slash("night start", when="in 1h")
    await server.wait(0.5)
    assert "holder: **Bob**" in text(server.table) and "Biggest round" in text(server.table)
    assert "👑 2 nights won" in private(await bob.slash("stats", member=ann.member))
    await mod.slash("admin bar", member=ann.member, reason="Cheating")
    assert "Ann" not in await history()
    await bob.erase()
    assert "Bob" not in await history()


async def test_nothing_gives_a_nights_last_shoot_out_away_during_its_drum_roll(server):
    ann, bob = server.people("Ann", "Bob")
    while "a shoot-out!" not in "".join(map(text, ann.dms[-1:])):  # An empty gun makes none.
        await server.wait(2)
        await ann.slash("night start", games="duel", hands=1)
        await server.wait(0.5)
        await bob.press("Join")
        await ann.press("Start")
        await server.wait(9)
        for bet in ("20", "100"):
            await server.wait(1.5)
            await ann.slash("bet", amount="100")
            await bob.slash("bet", amount=bet)
    await ann.slash("night show")
    await server.wait(1)
    assert "Ann · 0 this round" in text(server.table)
    await server.wait(1.5)
    assert "won on points" in text(server.table)
