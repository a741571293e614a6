"""Each reveal deals another hand, so **Leave** must not throw that one away."""

import pytest

from bot.services.play.clock import LAST_CALL_SECONDS
from tests.chat.server import labels, private, text


@pytest.fixture
async def friends(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob)
    return ann, bob


async def test_a_leaver_plays_their_hand_and_is_dealt_no_other(server, friends):
    ann, bob = friends
    await bob.press("Leave", bob.dm)
    assert "This is your last hand" in text(bob.dm)
    assert "leaving" in text(server.table)
    await bob.press("40", bob.dm)
    await ann.press("20", ann.dm)
    await server.wait(2)
    assert "Hand 1 revealed" in text(bob.dm) and "by default" not in text(bob.dm)
    assert "You have left" in text(bob.dm)
    assert "in play" not in private(await bob.slash("balance"))


async def test_a_leaver_who_walks_away_holds_the_table_only_briefly(server, friends):
    ann, bob = friends
    await bob.press("Leave", bob.dm)
    assert "you have 10 seconds at most" in text(bob.dm)
    await ann.press("20", ann.dm)
    await server.wait(LAST_CALL_SECONDS + 2)
    assert "by default" in text(server.table) and "Hand 2 of" in text(server.table)


@pytest.mark.parametrize("label", ["Leave", "Leave now"])
async def test_asking_twice_leaves_at_once(server, friends, label):
    _, bob = friends
    await bob.press("Leave")
    await bob.press(label, bob.dm if label == "Leave now" else None)
    assert "You have left" in text(bob.dm)


@pytest.mark.parametrize("label", ["Join", "Stay"])
async def test_it_can_be_taken_back(server, friends, label):
    ann, bob = friends
    await bob.press("Leave")
    await bob.press(label, bob.dm if label == "Stay" else None)
    for person in (ann, bob):
        await person.press("20", person.dm)
    await server.wait(2)
    assert "Hand 2 of" in text(bob.dm) and "Leave" in labels(bob.dm)


async def test_in_the_room_the_menu_takes_it_back(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, where="here")
    for label, is_leaving in (("Leave", True), ("Stay", False)):
        await server.wait(1)
        await bob.press(label, (await bob.press("Menu")).response.message)
        await server.wait(1)
        assert ("leaving" in text(server.table)) == is_leaving


async def test_a_leaver_is_told_that_their_bet_stands(server, friends):
    ann, bob = friends
    await bob.press("40", bob.dm)
    assert "Your moves stand" in private(await bob.slash("table leave"))
    await ann.press("20", ann.dm)
    await server.wait(2)
    assert "bet 40" in text(server.table) and "by default" not in text(server.table)


async def test_a_leaver_stays_for_the_role_that_they_have_yet_to_play(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="blinds")
    await bob.press("Leave")
    assert "until everyone has had each role" in text(bob.dm)


async def test_a_slow_table_does_not_wait_for_a_leaver(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, timer=86_400)
    await bob.press("Leave")
    assert "You have left" in text(bob.dm)


async def test_nobody_is_offered_to_stay_at_a_table_that_is_ending(server, friends):
    ann, bob = friends
    await ann.press("End table", (await ann.press("Host", ann.dm)).response.message)
    await bob.press("Leave", bob.dm)
    assert "Leave now" in labels(bob.dm) and "Stay" not in labels(bob.dm)


async def test_a_leaver_is_not_told_to_wait_for_the_others_at_a_table_that_is_ending(
    server, friends
):
    ann, bob = friends
    await bob.press("Leave", bob.dm)
    await ann.press("End table", (await ann.press("Host", ann.dm)).response.message)
    await server.wait(1)
    assert "This is your last hand" in text(bob.dm) and "Time runs out" in text(bob.dm)
    assert "Once the others" not in text(bob.dm)


async def test_leaving_a_lobby_says_nothing_of_a_hand(server):
    (ann,) = server.people("Ann")
    await ann.slash("play")
    assert private(await ann.slash("table leave")) == "You have left the table."
