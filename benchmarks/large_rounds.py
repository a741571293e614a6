"""Closes a month's last daily of thousands while a table plays, and disqualifies one entrant."""

import asyncio
import gc
import os
import sys
import time
from contextlib import asynccontextmanager
from itertools import product
from statistics import median

from sqlalchemy import insert, text

from benchmarks.support.players import mebibytes
from benchmarks.support.report import Report
from benchmarks.support.scratch import insert_rows, scratch_runner
from bot.chat.api.render import payload
from bot.screens.rounds.results import result_screen
from bot.services.admin import disqualifying
from bot.services.admin.moderation import Target
from bot.services.competitions import dailies, turnover
from bot.services.core import when
from bot.services.people.members import Caller, Member
from bot.services.people.servers import UTC
from bot.services.play import moves
from bot.services.play.moves import TurnId
from bot.services.rounds import entering, open_rounds, results
from bot.storage.schema.rounds import entries
from engine.moves import written
from tests.club import Club, person
from tests.dailies import fix_puzzle

GUILD, SIZE, EARLIER_DAYS = 7, 5_000, 30


def fill(tx, size):
    """A server whose members have a score for each earlier day of the month."""
    insert_rows(tx, "guilds", 1, id=str(GUILD), name="'Large'")
    insert_rows(tx, "people", size, id="i", user="i")
    member = {"guild_id": str(GUILD), "person_id": "i", "name": "'user' || i"}
    insert_rows(tx, "members", size, id="i", **member)
    today = when.day_of(tx.now, UTC)
    season = turnover.current(tx, GUILD)
    closed = {"kind": "'daily'", "status": "'closed'", "season_id": str(season.id)}
    insert_rows(
        tx, "open_rounds", EARLIER_DAYS, id="i", guild_id=str(GUILD), day=f"{today} - i", **closed
    )
    which = {"round_id": f"1 + (i - 1) / {size}", "member_id": f"1 + (i - 1) % {size}"}
    insert_rows(tx, "entries", size * EARLIER_DAYS, score="i * i % 10007 / 100.07", **which)


def enter(tx, size, puzzle):
    """Each sends their rough start."""
    fill(tx, size)
    fix_puzzle(tx, GUILD, puzzle)
    locked = open_rounds.lock_today(tx, GUILD)
    open_rounds.change(tx, locked, closes_at=tx.now, due_at=tx.now)
    same = {"round_id": locked.id, "channel_id": 10, "streak": 1, "best_streak": 1}
    start = open_rounds.puzzle_of(tx, locked).rough_start
    rows = [{"member_id": who, "move": written(start(who))} for who in range(1, size + 1)]
    tx.run(insert(entries).values(same), rows)
    return locked.id


@asynccontextmanager
async def beside_a_table(runner, report):
    """Reports the longest that a move waits meanwhile."""
    club, waits = Club(runner), []
    table = await club.table("Ann", "Bob", seats=2)

    async def play():
        while True:
            start = time.perf_counter()
            await club.do(moves.move, person("Ann", None), TurnId(table, 1, 0), "20")
            waits.append(time.perf_counter() - start)
            await asyncio.sleep(0.01)

    playing = asyncio.create_task(play())
    yield
    playing.cancel()
    report.at_most(f"  the longest move, of {len(waits)}", 1000 * max(waits), 250, "ms")


async def finish(runner, round_id):
    while await runner.transact(dailies.advance, round_id):
        pass


async def close(report, size, puzzle):
    print(f"     {puzzle}, with {size:,} entries")
    async with scratch_runner() as runner:
        runner.clock.now += 16 * when.DAY
        round_id = await runner.transact(enter, size, puzzle)
        async with beside_a_table(runner, report):
            start, before = time.perf_counter(), mebibytes(os.getpid(), "VmRSS")
            await finish(runner, round_id)
            result = await runner.read(results.result, GUILD, round_id)
            (embed,) = payload(result_screen(result))["embeds"]
            seconds, grown = time.perf_counter() - start, mebibytes(os.getpid(), "VmHWM") - before
        assert result.entrants == size and len(embed["description"]) <= 4_096
        times = []
        for who in range(1, 10):
            start = time.perf_counter()
            await runner.read(results.own_result, Member(who, who, GUILD, "", ""), round_id)
            times.append(1000 * (time.perf_counter() - start))
    print(f"       My result: {median(times):.0f} ms")
    report.at_most("  memory that the close adds", grown, 100, "MiB")
    if size == SIZE:
        report.at_most("  the close", seconds, 2, "s")
    else:
        print(f"       the close: {seconds:.1f} s")


def repeat_on_earlier_days(tx, last):
    """Gives them the last day's entries and true scores, which a recount starts from."""
    terms = f"(SELECT terms FROM open_rounds WHERE id = {last})"
    tx.run(text(f"UPDATE open_rounds SET terms = {terms}"))
    same = f"FROM entries last WHERE round_id = {last} AND member_id = entries.member_id"
    tx.run(text(f"UPDATE entries SET (move, score, place) = (SELECT move, score, place {same})"))


async def recount(report, size):
    """Returns the seconds of CPU that one disqualification takes, with the moves beside it."""
    print(f"     a disqualification among {size:,}, over {EARLIER_DAYS + 1} days")
    async with scratch_runner() as runner:
        runner.clock.now += 16 * when.DAY
        last = await runner.transact(enter, size, "showdown")
        await finish(runner, last)
        await runner.transact(repeat_on_earlier_days, last)
        moderator = Caller("Mod", "Mod", GUILD, "key", is_moderator=True)
        async with beside_a_table(runner, report):
            start, whom = time.process_time(), Target("1", "user1")
            await runner.transact(disqualifying.disqualify, moderator, whom, "A ring")
            for round_id in range(1, last + 1):
                await finish(runner, round_id)
            seconds = time.process_time() - start
        assert await Club(runner).sql("SELECT count(*) FROM standings") == [(size - 1,)]
    print(f"       {seconds:.1f} s of CPU")
    return seconds


if __name__ == "__main__":
    sys.setswitchinterval(0.0005)  # These three are as when serving.
    gc.set_threshold(50_000, 20, 100)
    gc.freeze()
    report = Report()
    for size, puzzle in product((SIZE, entering.MOST_ENTRIES), ("showdown", "castles", "number")):
        asyncio.run(close(report, size, puzzle))
    small, large = (asyncio.run(recount(report, size)) for size in (SIZE // 4, SIZE))
    report.at_most("a recount of four times the entries", large / small, 6, "times as long")
    report.finish()
