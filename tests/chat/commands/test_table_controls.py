import json

import discord
import pytest

from tests.chat.server import labels, private, text


async def test_settings_change_by_form_and_need_a_fresh_yes(server):
    ann, bob = server.people("Ann", "Bob")
    await ann.slash("play", game="sealed-poker")
    await bob.press("Join")
    assert "Only the host" in private(await bob.press("Settings"))
    assert "from 10 to 86,400" in private(await ann.fill(await ann.press("Settings"), timer="3"))
    await ann.fill(await ann.press("Settings"), options="ante=5 stack=50", timer="2m")
    assert "Bets from 5 to 50" in text(server.table)
    assert "2 minutes a move" in text(server.table)
    assert "Bob · press **Join** to accept" in text(server.table)
    assert "bets 5 to 50" in private(await bob.press("Rules"))
    await ann.press("Start")
    await bob.press("Join", bob.dm)
    assert "Bob · joins at the next deal" in text(server.table)


async def test_refusals_are_private_and_leave_the_move_open(server):
    ann, eve = server.people("Ann", "Eve")
    assert "/play" in private(await ann.slash("bet", amount="10"))
    assert "play" not in ann.user.available_commands()
    assert "from 2 to 10" in private(await ann.slash("play", game="sealed-poker", seats=11))
    assert "Did you mean `Hoot`? Choose from: Hoot, " in private(
        await ann.slash("play", game="sealed-poker", bots="nsh")
    )
    await server.start(ann)
    for typed in ("-5", "0", "1e99", "12.5", "abc", "9" * 5000):
        assert "from 10 (the ante) to 100" in private(await ann.slash("bet", amount=typed))
    assert "Press **Join**" in private(await eve.press("My hand"))
    assert "Only the table's host" in private(await eve.press("Host"))
    assert "⏳ Ann" in text(server.table)


async def test_a_form_from_the_last_hand_is_refused(server):
    (ann,) = server.people("Ann")
    await server.start(ann)
    form = await ann.press("Other…", ann.dm)
    await ann.press("20", ann.dm)
    assert "That hand is over" in private(await ann.fill(form, move="100"))
    assert "⏳ Ann" in text(server.table)


async def test_table_show_moves_the_one_message_down(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await server.start(ann)
    await bob.slash("play", game="smallest-number")
    assert "several tables (1, 2)" in private(await cy.slash("table show"))
    await ann.slash("table show")
    assert [each.embeds[0].title[-1] for each in server.public] == ["2", "1"]
    await ann.press("20", ann.dm)
    assert "Hand 1 revealed" in text(server.table)


async def test_kick_leave_and_a_moderators_refund(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await server.start(ann, bob, cy)
    await ann.fill(await ann.host("Remove a player", ann.dm), player=[str(bob.user.id)])
    assert "Bob · **0** · removed" in text(server.table)
    await ann.slash("table leave")
    assert "Cy 👑" in text(server.table)
    await server.moderator().host("End and refund")
    assert "refunded" in text(cy.dm)
    assert "**1,000** chips" in private(await ann.slash("balance"))


async def test_going_broke_and_rebuying(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, seats=2, hands=1, options="stack=1000")
    await ann.slash("bet", amount="1k")
    await bob.slash("bet", amount="999")
    refusal = await bob.slash("play", game="sealed-poker")
    assert "needs 100 chips, and you have 1." in private(refusal)
    await bob.press("Rebuy", refusal.response.message)
    assert "199 chips added" in text(bob.ephemerals[-1])
    assert "You have **300**" in private(await bob.slash("daily"))
    assert "chips are yours" not in private(await bob.slash("daily"))


async def test_a_deleted_table_or_dm_is_posted_again(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob)
    await ann.press("20", ann.dm)
    for message in (server.table, ann.dm):
        server.env.backend.delete_message(message.channel.id, message.id)
    await bob.press("40", bob.dm)
    assert ["Hand 1 revealed" in text(each) for each in [*server.public, ann.dm]] == [True, True]


async def test_a_failed_edit_is_mended(server):
    (ann,) = server.people("Ann")
    await server.start(ann)
    server.env.inject_error("PATCH", "/webhooks/*", status=503, times=1)
    await ann.press("20", ann.dm)
    await server.wait(1)
    assert "Hand 1 revealed" in text(server.table)


async def test_expired_tokens_fall_back_to_the_channel(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, timer=86_400)
    await ann.press("20", ann.dm)
    server.env.bot.sweeper.stop()
    await server.wait(16 * 60)
    await bob.press("40", bob.dm)
    assert ["Hand 1 revealed" in text(each) for each in [*server.public, ann.dm]] == [True, True]


async def test_a_deleted_channel_refunds_the_hand(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob)
    server.env.backend.delete_channel(server.channel.id)
    await ann.press("20", ann.dm)
    assert "refunded" in text(bob.dm)
    assert "**1,000** chips" in private(await bob.user.slash("balance"))


async def test_a_missing_permission_is_named(server):
    (ann,) = server.people("Ann")
    denied = {server.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
    server.channel = server.guild.create_text_channel("plain", overwrites=denied)
    assert "for: Embed Links." in private(await ann.slash("play", game="sealed-poker"))


async def test_a_withdrawn_permission_is_told_to_the_host_and_seldom_retried(server):
    (ann,) = server.people("Ann")
    await server.start(ann)
    server.env.inject_error(
        "PATCH", "/webhooks/*/messages/@original", status=401, code=50027, times=None
    )
    server.env.inject_error(
        "*", f"/channels/{server.channel.id}/*", status=403, code=50001, times=None
    )
    await ann.press("20", ann.dm)
    await server.wait(6)
    assert "View Channel" in text(ann.dm)
    await server.wait(60)
    tries = sum(str(server.channel.id) in each.path for each in server.counted_requests())
    assert tries <= 10  # At doubling intervals, and some with a picture first.


@pytest.mark.expect_errors
async def test_an_unexpected_error_is_logged_with_the_id_that_the_user_is_told(server, caplog):
    (ann,) = server.people("Ann")
    await server.env.bot.runner.transact(
        lambda tx: tx.connection.exec_driver_sql("ALTER TABLE people RENAME TO lost")
    )
    error_id = private(await ann.slash("balance")).split("(error ")[1][:8]
    assert f"Error {error_id}" in caplog.text


@pytest.mark.expect_errors
async def test_a_broken_table_is_refunded_and_the_rest_play_on(server):
    ann, bob = server.people("Ann", "Bob")
    for host in (ann, bob):
        await server.start(host, timer=10)
    damage = "UPDATE hands SET rules_version = 0 WHERE table_id = 1"
    await server.env.bot.runner.transact(lambda tx: tx.connection.exec_driver_sql(damage))
    await server.wait(11)
    assert "refunded" in text(ann.dm)
    assert "Hand 1 revealed" in text(bob.dm)


async def test_the_board_pages_in_place_but_never_in_public(server):
    people = server.people(*(f"P{n}" for n in range(12)))
    for each in people:
        await each.slash("balance")
    ann = people[0]
    await ann.slash("leaderboard", tab="balance", share=True)
    await ann.press("Next", server.public[-1])
    assert "Page 1 of 2" in text(server.public[-1])
    assert "Page 2 of 2" in text(ann.ephemerals[-1])


async def test_a_member_who_floods_is_slowed_and_nobody_else_is(server):
    ann, bob = server.people("Ann", "Bob")
    answers = [private(await ann.slash("help")) for _ in range(42)]
    assert ["too fast" in answer for answer in answers] == [False] * 40 + [True] * 2
    assert "**1,000** chips" in private(await bob.slash("balance"))
    await server.wait(1)
    assert "**1,000** chips" in private(await ann.slash("balance"))


async def test_someone_who_leaves_and_returns_gets_a_dm_that_is_no_repeat(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob)
    await bob.slash("table leave")
    await ann.press("20", ann.dm)
    await server.wait(1)
    await bob.press("Join")
    await ann.press("20", ann.dm)
    path = f"/channels/{bob.user.dm_channel.id}/messages"
    first, second = (each.json["nonce"] for each in server.env.http_requests if each.path == path)
    assert (first != second, "Hand 3 of 10" in text(bob.dm)) == (True, True)


async def test_a_rematch_by_dm_keeps_to_the_allowed_channels(server):
    (ann,) = server.people("Ann")
    await server.start(ann, hands=1)
    await ann.press("20", ann.dm)
    elsewhere = server.guild.create_text_channel("elsewhere")
    await server.moderator().slash("admin channels", allow=elsewhere)
    assert "on the table itself" in private(await ann.press("Play again", ann.dm))


async def test_a_host_who_ends_the_table_still_has_their_hand_and_sees_the_end(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="blinds")
    await ann.host()
    for _ in range(2):
        (mover,) = (each for each in (ann, bob) if "Fold" in labels(each.dm))
        await mover.press("Fold", mover.dm)
        await server.wait(5)
    assert "Hand 2 revealed" in text(ann.dm)
    assert "Table closed" in text(ann.dm)
    assert "by default" not in text(ann.dm)


async def test_a_lesson_and_a_nights_table_show_the_commitment_that_the_receipt_cites(server):
    def last_with_fair_deal(messages):
        return [each for each in messages if "Fair deal" in labels(each)][-1]

    async def receipt_of(person, message):
        await person.slash("table leave")
        await server.wait(1)
        (file,) = (await person.press("Fair deal", message())).response.attachments
        return json.loads(server.env.backend.cdn.get(file.url))

    ann, bob = server.people("Ann", "Bob")
    await ann.slash("learn", lesson="feel-a-collusion")
    first = private(await ann.press("Fair deal", ann.ephemerals[-1]))
    assert (await receipt_of(ann, lambda: last_with_fair_deal(ann.ephemerals)))[
        "commitment"
    ] in first
    await ann.slash("night start", games="duel", format="knockout")
    await server.wait(1)
    await bob.press("Join")
    await ann.press("Start")
    await server.wait(9)
    first = private(await ann.press("Fair deal", ann.dm))
    await bob.slash("table leave")
    assert (await receipt_of(ann, lambda: last_with_fair_deal(ann.dms)))["commitment"] in first
