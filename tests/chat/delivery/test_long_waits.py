"""Tables whose players are not watching."""

from tests.chat.server import text


async def test_each_hand_of_a_slow_table_comes_with_a_new_message(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, seats=2, timer=900)
    assert f"runs out <t:{int(server.env.now().timestamp()) + 900}:R>." in text(ann.dm)
    for person in (ann, bob):
        await person.press("40", person.dm)
    await server.wait(5)
    assert "your move" in ann.dms[-1].content
    assert "you have 15 minutes" in ann.dms[-1].content
    await ann.press("40", ann.dm)
    assert len(ann.dms) == 1


async def test_a_message_near_an_hour_old_is_replaced_rather_than_edited(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, seats=2, timer=86_400)
    old = server.table.id, bob.dm.id
    server.env.bot.sweeper.stop()
    await server.wait(3_400)
    before = len(server.counted_requests())
    await server.restart()
    await ann.press("40", ann.dm)
    await bob.slash("bet", amount="20")
    await server.wait(1)
    assert "Hand 1 revealed" in text(server.table)
    assert "Hand 1 revealed" in text(bob.dm)
    assert (len(server.public), sum(bool(each.embeds) for each in bob.dms)) == (1, 1)
    edits = [each.path for each in server.counted_requests()[before:] if each.method == "PATCH"]
    assert not [path for path in edits if path.endswith(tuple(map(str, old)))]


async def test_a_call_is_removed_even_after_the_token_that_sent_it_has_expired(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, seats=2, timer=86_400)
    for person in (ann, bob):
        await person.press("40", person.dm)
    await server.wait(5)
    assert "your move" in ann.dms[-1].content
    server.env.bot.sweeper.stop()
    await server.wait(1_000)
    await ann.press("40", ann.dm)
    assert len(ann.dms) == 1


async def test_a_scoreboard_near_an_hour_old_is_replaced_too(server):
    ann, bob = server.people("Ann", "Bob")
    await ann.slash("night start", when="in 3h")
    await server.wait(1)
    old = server.table.id
    server.env.bot.sweeper.stop()
    await server.wait(3_400)
    await server.restart()
    await bob.press("Join")
    await server.wait(1)
    (board,) = server.public
    assert (board.id != old, "Bob" in text(board)) == (True, True)
