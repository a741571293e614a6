import random

import pytest

from bot.services.play import moves
from bot.services.play.moves import TurnId
from bot.services.play.tables import Phase
from bot.services.views import snapshots
from engine.games import GAMES
from engine.moves import written
from tests.club import person


@pytest.mark.parametrize("game", GAMES)
async def test_the_snapshot_that_a_move_makes_is_what_a_read_finds(club, game):
    table, choices = await club.table("Ann", "Bob", game=game, hands=4), random.Random(1)

    def move(tx, name, hand, backdrop):
        turn, chosen = TurnId(table, hand.number, hand.step), choices.choice(hand.ask.moves)
        return snapshots.after(tx, moves.move(tx, person(name), turn, written(chosen)), backdrop)

    made, compared = await club.read(snapshots.snapshot, table), 0
    while made.table.phase != Phase.CLOSED and compared < 30:
        asked = [each for each in made.seats.values() if each.hand and each.hand.ask]
        if not (waiting := [each for each in asked if each.hand.move is None]):
            await club.wait(70)
            made = await club.read(snapshots.snapshot, table)
            continue
        seat = choices.choice(waiting)
        made = await club.do(move, seat.sitter.name, seat.hand, made.backdrop)
        read = await club.read(snapshots.snapshot, table)
        assert made._replace(backdrop=None) == read._replace(backdrop=None)
        compared += 1
    assert compared >= 4
