"""What makes a table fun to sit at: stories, a shown bluff, the bots, and playing again."""

import json
import re

from tests.chat.server import hand_in, labels, private, text


async def until_a_bluff_wins(server, ann, bob):
    """Each in turn bets whatever they hold, and the other folds. Returns the bluffer first."""
    while True:
        seer, other = (ann, bob) if "Your hand" in text(ann.dm) else (bob, ann)
        is_bluff = hand_in(seer.dm) == "a losing card"
        await seer.press("Bet 20", seer.dm)
        await other.press("Fold", other.dm)
        assert ("Show my bluff" in labels(seer.dm)) == is_bluff
        if is_bluff:
            return seer, other
        await server.wait(4.5)


async def test_a_bluff_stays_hidden_until_its_owner_shows_it(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="One street", hands=40)
    bluffer, folder = await until_a_bluff_wins(server, ann, bob)
    for message in (server.table, folder.dm):
        assert "bluff" not in text(message) + "".join(labels(message))
        assert "hand hidden" in message.attachments[0].description
    await bluffer.press("Show my bluff", bluffer.dm)
    for message in (server.table, folder.dm):
        assert "A bluff takes 10" in text(message) and "`loser`" in text(message)
        assert "a losing card" in message.attachments[0].description
    assert "Show my bluff" not in labels(bluffer.dm)


async def test_the_last_hands_bluff_can_be_shown_after_the_table_has_closed(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="One street", hands=2, options="chance=1/1000000")
    await until_a_bluff_wins(server, ann, bob)
    await server.wait(4.5)
    bluffer, _ = await until_a_bluff_wins(server, ann, bob)
    assert "Show my bluff" not in labels(ann.dm)
    await bluffer.press("Show my bluff", bluffer.dm)
    await server.wait(1)
    assert re.match(r"Bob shows the last hand.*A bluff takes 10", server.public[-1].content, re.S)


async def test_a_shoot_out_gives_the_odds_and_then_after_a_beat_the_shot(server):
    ann, bob = server.people("Ann", "Bob")
    bullets = [0]
    while not all(bullets):  # An empty gun makes it no contest.
        if len(bullets) > 1:
            await ann.host()
            await server.wait(11)
        await server.start(ann, bob, game="duel", seats=2, hands=1)
        bullets = [int(hand_in(each.dm).split()[0]) for each in (ann, bob)]
    await ann.press("All-in 100", ann.dm)
    await bob.press("All-in 100", bob.dm)
    for message in (server.table, ann.dm, bob.dm):
        assert f"bet 100 · **{bullets[0] / sum(bullets):.0%}**" in text(message)
        assert not re.search("[+−]100|wins|Balance", text(message)) and not message.attachments
    await server.wait(2)
    for message in (server.table, ann.dm, bob.dm):
        assert "and hit" in text(message) and "+100" in text(message)


async def test_someone_alone_gets_bots_and_two_friends_get_none(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await ann.slash("play", game="sealed-poker")
    assert "🤖 Hoot 🦉, 🤖 Vix 🦊 and 🤖 Otto 🐙 will fill 3 seats" in text(server.table)
    await bob.press("Join")
    assert "🤖" not in text(server.table)
    await ann.press("Start")
    assert "🤖" not in text(server.table)
    await cy.press("Join")
    await ann.press("40", ann.dm)
    await bob.press("20", bob.dm)
    assert "Ann · **+20**" in private(await ann.slash("leaderboard", tab="people"))
    await server.wait(4.5)
    assert "Hand 2 of" in text(cy.dm)


async def test_the_fair_deal_is_behind_a_button_and_its_secret_waits_for_the_end(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, hands=1)
    (commitment,) = re.findall("[0-9a-f]{64}", private(await bob.press("Fair deal")))
    await ann.press("40", ann.dm)
    assert not re.search("[0-9a-f]{64}|fixed", text(server.table))
    (file,) = (await bob.press("Fair deal")).response.attachments
    written = json.loads(server.env.backend.cdn.get(file.url))
    assert written["commitment"] == commitment != written["secret"]


async def test_the_end_has_a_race_and_awards_and_play_again_tells_the_others_once(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await server.start(ann, bob, cy, seats=3, hands=3)
    await cy.slash("table leave")
    for _ in range(3):
        await ann.press("All-in 100", ann.dm)
        await bob.press("20", bob.dm)
        await server.wait(4.5)
    ended = server.table
    assert 2 <= text(ended).count("🏅") <= 3
    assert ended.attachments[0].description.startswith("The chip race over 3 hands.")
    for _ in range(2):
        await ann.press("Play again", ended)
        await server.wait(1)
        await ann.press("Leave")
    assert not [each for each in bob.dms + cy.dms if "another game" in each.content]
    (call,) = [each for each in server.public if "another game" in each.content]
    assert [f"<@{each.user.id}>" in call.content for each in (bob, cy)] == [True, False]
    await ann.press("Play again", ended)
    await bob.press("Play again", call)
    assert "Players: 2" in text(server.table)


async def test_a_spectator_sees_the_latest_big_moment_and_who_leads(server):
    people = server.people("Ann", "Bob", "Cy", "Di")
    await server.start(*people, game="smallest-number")
    for picks in ("1112", "2341"):
        for person, pick in zip(people, picks, strict=True):
            await person.press(pick, person.dm)
        await server.wait(4.5)
    assert "⭐ Hand 1: 3 collide, and 2 wins (Di)" in text(server.table)
    assert "Di · **+60** · leads" in text(server.table)


async def test_play_again_passes_over_the_barred_and_still_seats_a_latecomer(server):
    ann, bob, cy, dee = server.people("Ann", "Bob", "Cy", "Dee")
    await server.start(ann, bob, cy, dee, hands=1)
    for person in (ann, bob, cy, dee):
        await person.press("20", person.dm)
    ended = server.table
    await server.moderator().slash("admin bar", member=dee.member, reason="Spam")
    for person in (ann, bob):
        await person.press("Play again", ended)
    await server.wait(1)
    await ann.press("Start")
    assert "You have a seat" in private(await cy.press("Play again", cy.dms[-1]))
    assert not any("another game" in each.content for each in dee.dms)
