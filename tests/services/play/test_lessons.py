from dataclasses import replace

import pytest

from bot.services.core.runner import running
from bot.services.people.members import Caller
from bot.services.play import dealer, lessons, lobbies, moves
from bot.services.play.moves import TurnId
from bot.services.play.tables import Phase
from bot.services.views import snapshots
from engine.circuit.rivals import moves_in
from engine.circuit.stages import STAGES
from engine.moves import written
from tests.engine.circuit.test_stages import ADVICE

ANN = Caller("1", "Ann", 10, "request")
QUICK = ("take-their-word", "beat-yourself")


@pytest.mark.parametrize(
    "key", [key if key in QUICK else pytest.param(key, marks=pytest.mark.slow) for key in STAGES]
)
async def test_a_stages_advice_earns_three_stars_at_a_real_table(sqlite_config, key):
    async with running(sqlite_config) as runner:
        terms = replace(lessons.terms_of(key), timer=None)
        table_id = await runner.transact(lobbies.open_table, ANN, 5, terms, known_secret=bytes(32))
        await runner.transact(lobbies.start, ANN, table_id)
        while (seen := await runner.read(snapshots.snapshot, table_id)).table.phase != Phase.CLOSED:
            (seat,) = seen.seats.values()
            if hand := seat.hand:
                move = ADVICE[key](hand.view, moves_in(seat.last.view) if seat.last else ())
                turn = TurnId(table_id, hand.number, hand.step)
                await runner.transact(moves.move, ANN, turn, written(move))
            else:
                await runner.transact(dealer.end_pause, table_id)
        assert await runner.read(lessons.progress, ANN) == {key: 3}
