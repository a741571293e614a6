"""The daily number: many servers' reveals at one midnight, and a rush of picks in one."""

import asyncio
import time
from datetime import UTC, datetime

from benchmarks.crowds.people import PATIENCE, Neighbours, open_tables
from benchmarks.support.players import mebibytes
from benchmarks.support.scratch import insert_rows
from tests.wire.stand_in import text

TABLES, ENTRANTS = 25, 10
REVEAL_SECONDS = 300
PICKS_A_SECOND = 200
FIRST_CHANNEL = 100_000


async def midnight(stage, report, servers):
    await stage.start()
    await stage.stop()
    with stage.filling() as tx:
        _enter(tx, servers)
    for guild in range(1, servers + 1):
        stage.add_server(guild, FIRST_CHANNEL + guild)
    neighbours, places = Neighbours(stage), [stage.new_server() for _ in range(TABLES)]
    await stage.start()
    await open_tables(stage, places, hands=100)
    await neighbours.begin()
    start, waiting, reveals = time.time(), range(FIRST_CHANNEL + 1, FIRST_CHANNEL + servers + 1), []
    stage.rows(f"UPDATE open_rounds SET closes_at = {start}, due_at = {start}")
    while waiting and time.time() < start + REVEAL_SECONDS:
        await asyncio.sleep(1)
        found = {channel: stage.public(channel, "the smallest made") for channel in waiting}
        reveals += filter(None, found.values())
        waiting = [channel for channel, reveal in found.items() if not reveal]
    seconds = (time.time() - start) * servers / max(len(reveals), 1)
    what = f"all reveals, at the pace of the first {len(reveals):,}" if waiting else "all reveals"
    print(f"     peak memory: {mebibytes(stage.process.pid, 'VmHWM'):.0f} MiB")
    report.at_most(what, seconds, REVEAL_SECONDS, "s")
    report.at_most("reveals without their chart", sum(not r["attachments"] for r in reveals), 0)
    missed, made = stage.moves(missed=True), stage.moves(missed=False)
    report.at_most(f"missed moves, of {missed + made:,} at {TABLES} tables", missed, 0)
    neighbours.report(report)


def _enter(tx, servers):
    """The picks differ from server to server, so that no two share a chart."""
    now, entrants, server = datetime.now(UTC), servers * ENTRANTS, f"1 + (i - 1) / {ENTRANTS}"
    day, later = str(now.toordinal()), str(now.timestamp() + 3_600)
    insert_rows(tx, "guilds", servers, id="i", name="'Server ' || i")
    insert_rows(tx, "people", entrants, id="i", user="i")
    member = {"guild_id": server, "person_id": "i", "name": "'user' || i"}
    insert_rows(tx, "members", entrants, id="i", seen_at=str(now.timestamp() - 3_600), **member)
    state = {"kind": "'daily'", "status": "'open'", "closes_at": later, "due_at": later}
    state["terms"] = "'smallest-number'"
    insert_rows(tx, "open_rounds", servers, id="i", guild_id="i", day=day, **state)
    pick = {"move": "1 + i * i * 7919 % 100003 % 12", "channel_id": f"{FIRST_CHANNEL} + {server}"}
    insert_rows(tx, "entries", entrants, round_id=server, member_id="i", streak="1", **pick)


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
