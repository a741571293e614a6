from collections import Counter

import pytest

from bot.services.posts.messages import PUBLIC, Source, Subject
from bot.services.schedule.undelivered import FIRST_WAIT_SECONDS
from tests.chat.server import private, text

TOKEN_LIFE = 15 * 60


async def outlive_the_tokens(server):
    server.env.bot.sweeper.stop()
    await server.wait(TOKEN_LIFE)


async def test_without_a_token_who_has_moved_is_dropped_but_never_the_reveal(server):
    people = server.people(*"ABCDEF")
    await server.start(*people)
    await outlive_the_tokens(server)
    for each in people[:-1]:
        await each.press("20", each.dm)
    assert text(server.table).count("✅") == 2
    await people[-1].press("20", people[-1].dm)
    assert "Hand 1 revealed" in text(server.table)


async def test_a_channel_that_bars_the_bot_is_tried_again_later(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, timer=3_600)
    await outlive_the_tokens(server)
    path = f"/channels/{server.channel.id}/messages/{server.table.id}"
    server.env.inject_error("PATCH", path, status=403, code=50013, times=1)
    await bob.press("20", bob.dm)
    assert "I cannot update the table" in text(ann.dm)
    await server.restart()
    await server.wait(FIRST_WAIT_SECONDS + 1)
    await ann.press("20", ann.dm)
    assert "Hand 1 revealed" in text(server.table)
    assert "I cannot update the table" not in text(ann.dm)


@pytest.mark.expect_errors
async def test_a_table_that_cannot_be_drawn_is_refunded_and_then_left_alone(server, caplog):
    ann, bob = server.people("Ann", "Bob")
    for host in (ann, bob):
        await server.start(host)
    damage = "UPDATE tables SET options = 'ante=none', revision = revision + 1 WHERE id = 1"
    await server.env.bot.runner.transact(lambda tx: tx.connection.exec_driver_sql(damage))
    await server.wait(1)
    assert "**1,000** chips" in private(await ann.slash("balance"))
    await bob.press("20", bob.dm)
    await server.wait(3)
    assert ("Hand 1 revealed" in text(bob.dm), caplog.text.count("Table 1 is broken")) == (True, 2)


async def test_a_table_that_closes_while_barred_is_shown_once_it_can_be(server):
    (ann,) = server.people("Ann")
    await server.start(ann, hands=1)
    server.env.inject_error("PATCH", "/webhooks/*/messages/*", status=401, code=50027, times=None)
    path = f"/channels/{server.channel.id}/messages/{server.table.id}"
    server.env.inject_error("PATCH", path, status=403, code=50013, times=2)
    await ann.press("20", ann.dm)
    assert "Hand 1 of 1" in text(server.table)
    await server.wait(7)
    assert "All hands are played" in text(server.table)


async def test_a_message_keeps_its_lock_for_as_long_as_it_is_being_drawn(server):
    await server.start(*server.people("Ann"))
    painter, table = server.env.bot.tables._painter, Subject(Source.TABLE, 1)
    canvas = painter.canvas(table, server.guild.id, PUBLIC)
    async with canvas.lock:
        painter.forget(table, canvas.revision)
    painter.forget(table, canvas.revision - 1)
    assert painter.canvas(table, server.guild.id, PUBLIC) is canvas
    painter.forget(table, canvas.revision)
    assert painter.canvas(table, server.guild.id, PUBLIC) is not canvas


async def test_a_hand_changes_each_dm_once_and_who_has_moved_changes_none(server):
    people = server.people("Ann", "Bob", "Cy", "Dee")
    await server.start(*people)
    for each in people:
        await each.press("20", each.dm)
    before = len(server.env.http_requests)
    for each in people:
        await each.press("20", each.dm)
    await server.wait(5)
    made = Counter(each.method for each in server.env.http_requests[before:])
    assert made == {"POST": 4, "PATCH": 3 + 4 + 1}  # Answers; who has moved, each DM and the table.
    assert all("Hand 2 revealed" in text(each.dm) and "Hand 3" in text(each.dm) for each in people)


async def test_a_typists_dm_rests_until_they_ask_for_it(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, hands=4)

    async def type_a_hand():
        await ann.slash("bet", amount="20")
        await bob.press("20", bob.dm)
        await server.wait(4.5)

    await type_a_hand()
    before = len(server.counted_requests())
    await type_a_hand()
    assert len(server.counted_requests()) == before
    (resting,) = ann.dms
    assert "in my reply" in text(resting) and "Hand 3 of 4" in text(ann.ephemerals[-1])
    await ann.press("Show it here", resting)
    assert "Hand 3 of 4" in text(ann.dm)


async def test_a_typists_dm_wakes_when_time_is_short_and_at_the_end(server):
    (ann,) = server.people("Ann")
    await server.start(ann, hands=2, timer=15)
    await ann.slash("bet", amount="20")
    await server.wait(5)
    assert not ann.dms[0].embeds
    await server.wait(10)
    assert "Hand 2 of 2" in text(ann.dm)
    await ann.slash("bet", amount="20")
    assert "Table closed" in text(ann.dm)


async def test_a_typists_dm_wakes_when_their_reply_is_out_of_reach(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob)
    await ann.slash("bet", amount="20")
    assert not ann.dms[0].embeds
    server.env.inject_error("PATCH", "/webhooks/*/messages/*", status=401, code=50027, times=None)
    await bob.slash("bet", amount="20")
    assert "Hand 2 of" in text(ann.dm)
