"""A rush of picks for the daily number, in one server."""

import asyncio
import time

from benchmarks.crowds.people import PATIENCE, open_tables
from benchmarks.support.scratch import insert_rows
from tests.wire.stand_in import text

TABLES, PICKS_A_SECOND = 25, 200


async def picks(stage, report, size):
    """Each is a new member's. What the process spends when idle is charged to neither side."""
    place, places = stage.new_server(), [stage.new_server() for _ in range(TABLES)]
    await stage.start()
    await stage.stop()
    with stage.filling() as tx:
        insert_rows(tx, "settings", 1, guild_id=str(place[0]), puzzle="'number'")
    await stage.start()
    idle, seconds = await stage.cost(asyncio.sleep(3))
    idle /= seconds

    def tables(condition):
        return stage.number(f"count(*) FROM tables WHERE {condition}")

    await open_tables(stage, places, thinking=(0.2, 0.5), hands=6)
    await stage.eventually(lambda: not tables("hand_number < 2"), PATIENCE)
    before = stage.moves(missed=False)
    playing = stage.eventually(lambda: not tables("phase != 'closed'"), PATIENCE)
    cpu, seconds = await stage.cost(playing)
    a_move = 1000 * (cpu - idle * seconds) / (stage.moves(missed=False) - before)
    await asyncio.sleep(2)
    sent = []
    cpu, seconds = await stage.cost(_pick(stage, place, size, sent))
    a_pick = 1000 * (cpu - idle * seconds) / size
    print(f"     the last was confirmed {seconds:.1f} s after the first was sent")
    report.at_most("picks that were not confirmed", sum(not _is_confirmed(s) for s in sent), 0)
    report.at_most("picks not stored", size - stage.number("count(*) FROM entries"), 0)
    against = f"times: {a_pick:.1f} ms against {a_move:.1f}"
    report.at_most("CPU for a pick, against a move", a_pick / a_move, 1, against)


async def _pick(stage, place, size, sent):
    start = time.time()
    for nth in range(size):
        await asyncio.sleep(start + nth / PICKS_A_SECOND - time.time())
        sent.append(await stage.slash(next(stage.ids), *place, "daily", entry=str(1 + nth % 300)))
    await stage.eventually(lambda: all(map(_is_confirmed, sent)), 30)


def _is_confirmed(sent):
    return sent.original and "Your secret entry" in text(sent.original)
