import random

import pytest

from bot.services.play import moves
from bot.services.play.moves import TurnId
from bot.services.play.tables import Phase
from bot.services.views import snapshots
from engine.games import GAMES
from engine.moves import written
from tests.club import person


async def read_with(club, table, earlier):
    """Returns a snapshot that was given an earlier backdrop, having checked it with a fresh one."""
    kept = await club.read(snapshots.snapshot, table, earlier)
    fresh = await club.read(snapshots.snapshot, table)
    assert kept._replace(backdrop=None) == fresh._replace(backdrop=None)
    return kept


@pytest.mark.parametrize("key", GAMES)
async def test_an_earlier_backdrop_changes_nothing_in_a_snapshot(club, key):
    names, choices = ["Ann", "Bob", "Cy"][: GAMES[key].seat_range[-1]], random.Random(key)
    table, earlier = await club.table(*names, game=key, hands=2), None
    while (seen := await read_with(club, table, earlier)).table.phase != Phase.CLOSED:
        earlier = seen.backdrop
        asked = [each for each in seen.seats.values() if each.hand and each.hand.ask]
        if not asked or seen.table.hand.paced:
            await club.wait(70 if asked else 5)
            continue
        seat = choices.choice(asked)
        turn = TurnId(table, seat.hand.number, seat.hand.step)
        move = written(choices.choice(list(seat.hand.ask.quick.values())))
        await club.do(moves.move, person(seat.sitter.user), turn, move)


async def test_a_backdrop_serves_until_a_newcomer_or_a_minute(club):
    async def is_kept():
        nonlocal earlier
        before, earlier = earlier, (await read_with(club, table, earlier)).backdrop
        return earlier is before

    table, earlier = await club.table("ann", "bob", seats=3, timer=600), None
    assert not await is_kept()
    await club.move(table, ann=20)
    assert await is_kept()
    await club.join("cy", table)
    assert not await is_kept()
    await club.set_balance("ann", 5)
    club.runner.clock.now += snapshots.BACKDROP_SECONDS
    assert not await is_kept()
