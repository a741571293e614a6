import json

import pytest

from bot.services.core.transaction import Refusal
from bot.services.play import lobbies
from bot.services.play.terms import read_terms
from bot.services.records import leaderboards, receipts, reviews
from tests.club import person


async def shove(club, table, hands):
    for _ in range(hands):
        await club.move(table, ann="all-in")
        await club.wait(4)


async def test_any_bot_but_nash_makes_a_practice_table(club):
    await club.set_balance("ann", 0)
    table = await club.table("ann", bots="nash, maniac", hands=1)
    await shove(club, table, 1)
    assert ((await club.view(table)).practice, await club.balance("ann")) == (True, 0)
    assert await club.read(leaderboards.records, await club.member("ann")) == []


async def test_changing_the_bots_changes_what_is_at_stake(club):
    table = await club.lobby("ann", bots="rock")
    await club.do(lobbies.change_terms, person("ann"), table, read_terms("sealed-poker"))
    await club.do(lobbies.start, person("ann"), table)
    assert await club.balance("ann") == 900


async def test_partners_collude_at_a_real_table(club):
    table = await club.table("ann", game="smallest-number", bots="partner")
    await club.move(table, ann=3)
    assert sorted(move for _, move in (await club.view(table)).last.view.actions) == [1, 2, 3]


async def test_the_shark_remembers_a_member_says_so_and_the_coach_finds_the_leak(club):
    for _ in range(2):
        table = await club.table("ann", seats=2, bots="shark", hands=15)
        await shove(club, table, 15)
    assert "all-in" in (await club.seat(table, "ann")).sitter.remark
    assert [sitter.remark for sitter in (await club.view(table)).sitters] == [None]
    review = await reviews.review(club.runner, person("ann"), None, None)
    assert (review.hands_known, 0 < review.leak.low < review.leak.gain) == (30, True)

    learnt = await club.sql("SELECT read FROM reads")
    table = await club.table("ann", "bob", seats=3, bots="shark")
    await club.move(table, ann=55)
    assert await club.sql("SELECT read FROM reads") == learnt
    assert json.loads(learnt[0][0])


async def test_neither_a_review_nor_a_receipt_covers_a_hand_in_play(club):
    table = await club.table("ann", "bob", seats=2)
    with pytest.raises(Refusal, match="no finished hand"):
        await reviews.review(club.runner, person("ann"), table, None)
    await club.move(table, ann=10, bob=11)
    await club.wait(4)
    with pytest.raises(Refusal, match="Hand 2 is not one that you finished"):
        await reviews.review(club.runner, person("ann"), table, 2)
    with pytest.raises(Refusal, match="still open"):
        await club.read(receipts.for_member, await club.member("ann"), table, lambda channel: True)
    with pytest.raises(Refusal, match="for the table's players"):
        await club.read(
            receipts.for_member, await club.member("ann", guild=2), table, lambda channel: True
        )
