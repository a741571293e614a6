import json

from bot.services.play import deadlines
from tests.chat.server import hand_in, labels, private, text


async def test_sealed_poker_by_dm_from_lobby_to_leaderboard(server):
    ann, bob = server.people("Ann", "Bob")
    await ann.slash("play", game="sealed-poker", seats=2, hands=2)
    assert labels(server.table) == [
        "Join",
        "Start",
        "Play here",
        "Settings",
        "Leave",
        "Rules",
        "Fair deal",
        "Host",
    ]
    await bob.press("Join")
    await ann.press("Start")
    hands = [hand_in(ann.dm), hand_in(bob.dm)]
    assert "Table 1" in text(ann.dm)
    assert str(server.table.id) in ann.dm.components[-1].children[-1].url

    await ann.fill(await ann.press("Other…", ann.dm), move="37 chips")
    assert "You bet 37" in text(ann.dm)
    assert "✅ Ann" in text(server.table)
    assert "⏳ Bob" in text(server.table)
    for seen in (server.table, bob.dm):
        assert "bet 37" not in text(seen)
    assert not any(hand in text(server.table) for hand in hands)

    await bob.press("20", bob.dm)
    for seen in (server.table, ann.dm, bob.dm):
        assert "**Ann** wins the pot of 57 with the highest bet, 37." in text(seen)
        assert f"Bob `{hands[1]}` bet 20 **−20**" in text(seen)

    await server.wait(4.5)
    assert "Hand 2 of 2" in text(bob.dm)
    assert "You bet 100" in private(await ann.slash("bet", amount="ALL IN"))
    await bob.user.slash("bet", amount="99")
    assert "🥇 Ann · **+119**" in text(server.table)
    assert (len(server.public), len(ann.dms)) == (1, 1)

    board = private(await bob.slash("leaderboard"))
    assert "🥇 Ann · **+119** in 2 hands" in board
    assert "Your rank\n🥈 Bob" in board
    assert "**881** chips" in private(await bob.user.slash("balance"))
    assert "2 won (100%)" in private(await ann.slash("stats"))
    assert f"`{hands[0]}` · bet 37 · **+20**" in text(await ann.hands())

    await bob.press("Play again")
    assert "Players: 1 of up to 2" in text(server.table)
    await ann.press("Play again", ann.dm)
    assert "Players: 2 of up to 2" in text(server.table)


async def test_smallest_number_with_dms_closed_and_turned_off(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    bob.close_dms()
    await cy.slash("settings", dms=False)
    await server.start(ann, bob, cy, game="smallest-number", hands=2)
    assert (len(ann.dms), bob.dms, cy.dms) == (1, [], [])
    assert "Bob · **0** · 📵" in text(server.table)

    await bob.press("My hand")
    await bob.press("1", bob.ephemerals[-1])
    assert "takes `/pick`" in private(await cy.slash("bet", amount="10"))
    await cy.slash("pick", number="1")
    await ann.press("4", ann.dm)
    assert "**Ann** wins with 4" in text(bob.ephemerals[-1])

    for person in (bob, cy):
        assert "Hand 2 of 2" in text(person.ephemerals[-1])
        await person.press("2", person.ephemerals[-1])
    await ann.press("2", ann.dm)
    assert "Nobody wins" in text(server.table)
    to_bob = [each for each in server.env.http_requests if str(bob.user.dm_channel.id) in each.path]
    assert len(to_bob) == 1


async def test_one_person_is_in_a_hand_after_two_actions_and_tokens_carry_the_rest(server):
    (ann,) = server.people("Ann")
    await server.start(ann, hands=3)
    assert "🤖 Otto 🐙" in text(server.table)
    before = len(server.counted_requests())
    for _ in range(3):
        await ann.press("Ante 10", ann.dm)
        await server.wait(4.5)
    assert "All hands are played" in text(ann.dm)
    assert len(server.counted_requests()) == before
    board = private(await ann.slash("leaderboard"))
    assert "With bots\n🥇 Ann" in board
    assert "nash" not in board


async def test_a_restart_keeps_lobbies_hands_forms_and_private_screens(server):
    ann, bob, cy, dee = server.people("Ann", "Bob", "Cy", "Dee")
    bob.close_dms()
    await server.start(ann, bob, seats=2)
    table, hand = server.table, hand_in(ann.dm)
    await bob.press("My hand")
    await bob.press("40", bob.ephemerals[-1])
    form = await ann.press("Other…", ann.dm)
    await cy.slash("play", game="smallest-number")

    await server.restart()
    assert hand_in(ann.dm) == hand
    await ann.fill(form, move="41")
    assert "**Ann** wins the pot of 81" in text(bob.ephemerals[-1])
    assert "**Ann** wins the pot of 81" in text(next(m for m in server.public if m.id == table.id))
    await dee.press("Join")
    assert "Players: 2" in text(server.table)
    assert (len(server.public), len(ann.dms)) == (2, 1)
    asked = [each.method for each in server.env.http_requests if each.path.endswith("/commands")]
    assert asked.count("PUT") == 1


async def test_a_crash_between_the_last_move_and_the_reveal(server):
    (ann,) = server.people("Ann")
    await server.start(ann, hands=1)
    server.env.bot.sweeper.stop()
    runner = server.new_client().runner
    runner.on_change = lambda change: None  # It tells no one, like a dying process.
    runner.clock = lambda: server.env.now().timestamp() + 45
    await runner.transact(deadlines.enforce, 1)
    assert "revealed" not in text(server.table)
    await server.restart()
    await server.wait(1)
    assert [text(each).count("Hand 1 revealed") for each in [*server.public, *ann.dms]] == [1, 1]


async def test_a_deadline_that_passed_while_the_bot_was_down_forfeits_nothing(server):
    (ann,) = server.people("Ann")
    await server.start(ann, timer=10)
    server.env.bot.sweeper.stop()
    await server.wait(3600)
    await server.restart()
    await server.wait(4)
    await ann.press("70", ann.dm)
    assert "bet 70 **" in text(server.table)


async def test_a_slow_player_gets_one_ping_then_sits_out_and_comes_back(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, timer=10)
    await ann.press("20", ann.dm)
    await server.wait(9)
    assert (len(ann.dms), len(bob.dms)) == (1, 2)
    assert "time runs out" in bob.dms[-1].content
    sent = [each.json for each in server.env.http_requests if isinstance(each.json, dict)]
    (ping,) = [each for each in sent if "your move" in str(each.get("content"))]
    assert ping["allowed_mentions"] == {"parse": [], "users": [str(bob.user.id)]}
    await server.wait(6)
    assert "bet 10 by default" in text(bob.dm)
    await ann.press("20", ann.dm)
    await server.wait(10)
    assert "You are sitting out" in text(bob.dm)
    await bob.press("I'm back", bob.dm)
    await ann.press("20", ann.dm)
    assert "Hand 4 of 10" in text(bob.dm)


async def test_without_dms_the_ping_is_in_the_channel_and_leads_to_the_hand(server):
    (ann,) = server.people("Ann")
    ann.close_dms()
    await server.start(ann, timer=10)
    await server.wait(6)
    assert server.public[-1].content.startswith(ann.user.mention)
    await ann.press("My hand", server.public[-1])
    await ann.press("20", ann.ephemerals[-1])
    assert len(server.public) == 1


async def test_no_live_hand_or_sealed_move_reaches_anyone_else(server, caplog):
    caplog.set_level("INFO")
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, options="ante=500 stack=1000")
    await ann.fill(await ann.press("Other…", ann.dm), move="777")
    for command in ("balance", "stats", "leaderboard", "table show"):
        await bob.slash(command)
    await bob.press("My hand")
    seen = [*server.channel.history(viewer=bob.member), *bob.dms]
    ids = [json.dumps(row.to_dict()) for each in [*seen, ann.dm] for row in each.components]
    everything = "\n".join([*map(text, seen), *ids, caplog.text])
    assert hand_in(ann.dm) not in everything
    assert "bet 777" not in everything
    assert ':777"' not in everything
