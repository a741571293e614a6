"""Play in the channel, with no DM."""

import pytest

from engine.games import GAMES
from engine.games.sealed_poker import RANKS
from tests.chat.commands.test_first_minutes import invite_again
from tests.chat.server import hand_in, labels, private, text


def dms_opened(server):
    return [each for each in server.env.http_requests if each.path == "/users/@me/channels"]


async def test_three_presses_from_the_welcome_bring_a_hand_in_the_channel(server):
    (ann,) = server.people("Ann")
    await invite_again(server, "GUILD_DELETE", "GUILD_CREATE")
    await ann.press("Play with friends", server.public[0])
    await ann.press("Play here")
    await ann.press("Start")
    assert hand_in(ann.ephemerals[-1]) in RANKS and "Your hand" not in text(server.table)
    assert "All-in 100" in labels(server.table)
    assert ann.dms == dms_opened(server) == []


async def test_a_move_is_one_press_on_the_table_and_is_confirmed_only_to_its_maker(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await server.start(ann, bob, where="here", seats=2)
    before = text(server.table), labels(server.table)
    assert "You bet 70" in private(await ann.press("70"))
    assert (text(server.table).replace("✅", "⏳"), labels(server.table)) == before
    assert "not in this hand" in private(await cy.press("40"))
    await bob.fill(await bob.press("Other…"), move="33")
    assert "bet 70" in text(server.table) and "bet 33" in text(server.table)
    assert "Last hand: **−33**" in text(bob.ephemerals[-1])


async def test_the_table_and_each_hand_follow_the_chat_down_and_leave_nothing_behind(server):
    ann, bob = people = server.people("Ann", "Bob")
    await server.start(ann, bob, where="here", seats=2, hands=3)
    for number in (1, 2, 3):
        for person in people:
            (hand,) = person.ephemerals
            assert f"Hand {number} of 3" in text(hand)
            assert hand.id > server.table.id
        await ann.press("40")
        await bob.member.send(server.channel, "Is that a bluff?")
        await bob.press("20")
        assert [each.id for each in server.public if each.embeds] == [server.public[-1].id]
        assert f"Hand {number} revealed" in text(server.table)
        await server.wait(4.5)
    assert "Final totals" in text(server.table)
    assert ann.ephemerals == bob.ephemerals == ann.dms == dms_opened(server) == []


async def test_a_hand_still_comes_after_a_restart_and_a_missed_move(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, where="here", seats=2, timer=10)
    await ann.press("40")
    await server.restart()
    await server.wait(11)
    await server.wait(4.5)
    assert ["Hand 2 of" in text(each) for each in bob.ephemerals if each.embeds] == [True]
    assert len([each for each in server.public if each.embeds]) == 1


@pytest.mark.parametrize("game", GAMES)
async def test_every_game_is_played_to_its_end_from_the_public_buttons(server, game):
    people = server.people(*["Ann", "Bob", "Cy"][: GAMES[game].seat_range[0]])
    await server.start(*people, game=game, where="here", seats=len(people), hands=2)
    for _ in range(20):
        for person in people:
            row = server.table.components[0].children if server.table.components else []
            if moves := [each.label for each in row if each.custom_id.startswith("move:")]:
                await person.press(moves[-1])
        if "Final totals" in text(server.table):
            break
        await server.wait(4.5)
    assert "All hands are played" in text(server.table)
    assert "by default" not in text(server.table)
    assert not any(person.dms for person in people)


async def test_the_clocks_public_buttons_do_not_give_a_secret_drop_price_away(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="clock", where="here")
    await ann.slash("bet", amount="70")
    await bob.press("Ready")
    await server.wait(4.5)
    assert "The price is **20**" in text(server.table)
    assert "70" not in "".join(labels(server.table))
    assert {each.style.name for each in server.table.components[0].children} == {"primary"}


async def test_the_server_sets_the_default_and_the_host_may_differ(server):
    ann, bob = server.people("Ann", "Bob")
    assert "here, in the channel" in private(
        await server.moderator().slash("admin settings", where="here")
    )
    await ann.slash("play", game="duel")
    await bob.press("Join")
    assert "It is played here" in text(server.table)
    assert "Only the host" in private(await bob.press("Play by DM"))
    await ann.press("Play by DM")
    await ann.press("Start")
    assert "Your hand" in text(bob.dm)
    assert "All-in 100" not in labels(server.table)


async def test_a_night_in_the_room_sends_no_dm_and_takes_one_check_in(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await ann.slash("night start", when="in 11m", games="duel, two-thirds", hands=1, where="here")
    await server.wait(0.5)
    board = server.table
    await bob.press("Join", board)
    await cy.press("Join", board)
    await server.wait(63)
    for person in (ann, bob, cy):
        call = next(each for each in server.public if f"<@{person.user.id}>" in each.content)
        await person.press("Check in", call)
    await ann.press("Start", board)
    for amounts, pause in ((("20", "40", "70"), 9), (("15", "30", "75"), 13)):
        await server.wait(pause)
        for _ in range(2):
            table = [each for each in server.public if amounts[0] in labels(each)][-1]
            for person, amount in zip((ann, bob, cy), amounts, strict=True):
                assert "Hand " in text(person.ephemerals[-1])
                await person.press(amount, table)
            await server.wait(2.5)
    assert "won on" in text(server.table)
    assert "Round 1 to **Cy**" in "".join(map(text, server.public))
    assert ann.dms == bob.dms == cy.dms == dms_opened(server) == []
