"""In the room, a turn at a table of five fits a phone's screen."""

import re

import pytest

from engine.games import FIRST_GAME, GAMES
from tests.chat.server import hand_in, labels, private, text

FOR_FIVE = [FIRST_GAME, *(key for key, game in GAMES.items() if 5 in game.seat_range)]


def moves(message):
    buttons = [each for row in message.components for each in row.children if not each.disabled]
    return [each.label for each in buttons if (each.custom_id or "").startswith("move:")]


def check_fits(server, person):
    seen = [server.table, *(each for each in person.ephemerals if "Table " in text(each))]
    shown = re.sub(r"<t:\d+:R>", "in 45 seconds", "\n".join(map(text, seen)))
    assert sum(bool(re.search(r"\w", word)) for word in shown.split()) <= 90, shown
    assert sum(len(labels(each)) for each in seen) <= 10


@pytest.mark.parametrize("game", FOR_FIVE)
async def test_a_turn_is_at_most_10_buttons_and_90_words(server, game):
    people = server.people("Ann", "Bob", "Cy", "Dee", "Eve")
    await server.start(*people, game=game, where="here")
    while not moves(server.table):  # The cave can fall in at the deal.
        await people[0].host()
        await server.start(*people, game=game, where="here")
    hands = set()
    for step in range(60):
        for seat, person in enumerate(people):
            table = server.table
            if (offered := moves(table)) and f"⏳{person.user.global_name}" in text(table):
                hands.add(re.search(r"Hand (\d+) of", text(table))[1])
                for each in people:
                    check_fits(server, each)
                await person.press(offered[(seat + step) % len(offered)])
        if len(hands) > 2:
            break
        if not moves(server.table):
            await server.wait(4.5)
    assert len(hands) == 3


@pytest.mark.parametrize("game", ["castles", FIRST_GAME])
async def test_a_nights_warm_up_and_next_hand_fit_too(server, game):
    ann, *guests = people = server.people("Ann", "Bob", "Cy", "Dee", "Eve")
    await ann.slash("night start", games=game, hands=2, where="here")
    await server.wait(0.5)
    board = server.table
    for guest in guests:
        await guest.press("Join", board)
    await ann.press("Start", board)
    await server.wait(10)
    for _ in range(2):
        for seat, person in enumerate(people):
            check_fits(server, ann)
            await person.press(moves(server.table)[seat % 2])
        await server.wait(10)


async def test_what_a_turn_has_no_space_for_is_one_press_away(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await server.start(ann, bob, where="here")
    assert labels(server.table)[-3:] == ["My hand", "Menu", "Host"]
    assert labels((await bob.press("Menu")).response.message) == ["Rules", "Fair deal", "Leave"]
    await cy.press("Join", (await cy.press("Menu")).response.message)
    assert "Cy · joins at the next deal" in text(server.table)


async def test_with_no_game_named_a_card_is_dealt_and_the_table_says_where_it_went(server):
    (ann,) = server.people("Ann")
    await ann.slash("play")
    await ann.press("Start")
    assert re.fullmatch(r"[2-9JQKA]|10", hand_in(ann.dm))
    assert "an outbid bet is lost" in text(ann.dm)
    assert "Hands go out by DM" in text(server.table)


async def test_a_moderator_ends_a_table_that_has_no_message(server):
    ann, bob = server.people("Ann", "Bob")
    await ann.slash("help")
    await ann.press("Play solo", ann.ephemerals[-1])
    assert "no open table 1" in private(await bob.slash("table show", table=1))
    mod = server.moderator()
    menu = (await mod.slash("table show", table=1)).response.message
    await mod.press("End and refund", menu)
    assert "A moderator ended this table" in text(ann.ephemerals[-1])
    assert "table 1" in private(await mod.slash("admin log"))


async def test_only_a_moderator_is_offered_a_refund(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob)
    assert labels((await ann.press("Host")).response.message) == ["Remove a player", "End table"]
    assert "Host" not in labels(bob.dm)
