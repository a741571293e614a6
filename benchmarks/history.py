"""The time of a move with a million past hands, against that with none.

A move is its durable commit and the read that redraws its table. One in four settles a hand. The
two databases take turns, and the players have had their share of the past hands.
"""

import asyncio
import statistics
import time
from functools import partial

from benchmarks.support.report import Report, arguments
from benchmarks.support.scratch import insert_rows, scratch_runner
from bot.services.play import moves
from bot.services.play.moves import TurnId
from bot.services.views import snapshots
from tests.club import Club, person

MEMBERS, ROUNDS = 2_000, 5
NAMES = ["1", "2", "3", "4"]


def fill(tx, hands):
    insert, sql = partial(insert_rows, tx), tx.connection.exec_driver_sql
    sql("PRAGMA cache_size = -1000000")
    insert("guilds", 1, id="1", name="'Server'")
    insert("people", MEMBERS, id="i", user="i")
    insert("members", MEMBERS, id="i", guild_id="1", person_id="i", name="'Member ' || i")
    insert("accounts", MEMBERS, book="'guild:1'", kind="'member'", owner="i", balance="100000")
    if hands:
        tables, who, hand = hands // 10, f"1 + i % {MEMBERS}", "(i + 3) / 4"
        insert("tables", tables, id="i", guild_id="1", host_id="1", phase="'closed'")
        insert("accounts", tables, book="'guild:1'", kind="'escrow'", owner="i")
        left = {"member_id": who, "person_id": who, "status": "'left'"}
        insert("sitters", tables * 4, table_id="(i + 3) / 4", **left)
        played = {"table_id": "(i + 9) / 10", "number": "i", "seed": "randomblob(32)"}
        insert("hands", hands, id="i", status="'settled'", **played)
        insert("hand_seats", hands * 4, hand_id=hand, seat="i % 4", member_id=who, payoff="0")
        insert("moves", hands * 4, hand_id=hand, seat="i % 4", move="'10'")
        for cause in ("stake", "payout"):
            key = f"'{cause}:' || ({hand}) || ':' || (i % 4)"
            insert("transfers", hands * 4, key=key, book="'guild:1'", amount="100")
    sql("PRAGMA cache_size = -2000")


async def timed_hand(club, table, number):
    """Returns the mean time of its moves."""
    start = time.perf_counter()
    for name in NAMES:
        await club.do(moves.move, person(name, None), TurnId(table, number, 0), "10")
        await club.runner.glance(snapshots.snapshot, table)
    seconds = time.perf_counter() - start
    await club.wait(5)
    return seconds / len(NAMES)


async def measure(past_hands):
    async with scratch_runner() as empty, scratch_runner() as full:
        times = {Club(empty): [], Club(full): []}
        await empty.transact(fill, 0)
        await full.transact(fill, past_hands)
        for _ in range(ROUNDS):
            tables = [await club.table(*NAMES, hands=100) for club in times]
            for number in range(1, 101):
                for club, table in zip(times, tables, strict=True):
                    times[club].append(await timed_hand(club, table, number))
        size = full.database.path.stat().st_size
    none, many = (1000 * statistics.median(each) for each in times.values())
    print(f"     {none:.2f} ms with none, {many:.2f} ms with {past_hands:,} past hands")
    print(f"     {size / past_hands:,.0f} bytes a hand")
    report = Report()
    report.at_most("against none", many / none, 1.2, "times")
    report.finish()


if __name__ == "__main__":
    asyncio.run(measure(*arguments(1_000_000)))
