import random

import pytest

from bot.services.play import moves
from bot.services.play.moves import TurnId
from bot.services.play.tables import Phase
from bot.services.views import messages, snapshots
from bot.services.views.messages import Kind, Message, Place
from engine.games import GAMES
from tests.club import person


@pytest.mark.parametrize("key", GAMES)
@pytest.mark.slow
async def test_a_snapshot_with_a_move_added_is_what_a_new_read_gives(club, key):
    names, choices = ["Ann", "Bob", "Cy"][: GAMES[key].seat_range[-1]], random.Random(key)
    table, checked = await club.table(*names, game=key, hands=6), 0
    while (before := await club.read(snapshots.snapshot, table)).table.phase != Phase.CLOSED:
        asked = [each for each in before.seats.values() if each.hand and each.hand.ask]
        if not asked or choices.random() < 0.1:
            await club.wait(4)
            continue
        seat = choices.choice(asked)
        turn = TurnId(table, seat.hand.number, seat.hand.step)
        move = str(choices.choice(list(seat.hand.ask.quick.values())))
        made = await club.do(moves.move, person(seat.sitter.user), turn, move)
        if made.is_all:
            checked += 1
            assert snapshots.after(before, made) == await club.read(snapshots.snapshot, table)
    assert checked or key in ("blinds", "clairvoyant")  # Each of their moves ends a step.


async def test_a_snapshot_with_a_private_message_added_is_what_a_new_read_gives(club):
    table = await club.table("Ann", "Bob")
    for reply in (Message(5, 6, "first", 1e10, True), Message(5, 7, "second", 1e10, True)):
        before = await club.read(snapshots.snapshot, table)
        place = Place(table, next(iter(before.seats)), Kind.PRIVATE)
        await club.do(messages.remember, place, reply)
        fresh = await club.read(snapshots.snapshot, table)
        assert snapshots.with_private(before, place, reply) == fresh
