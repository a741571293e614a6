"""Closes a month's last showdown while a table plays, recounts it, and reads a large season."""

import asyncio
import os
import random
import time
from statistics import median

from sqlalchemy import insert, text

from benchmarks.support.players import mebibytes
from benchmarks.support.report import Report
from benchmarks.support.scratch import insert_rows, scratch_runner
from bot.screens.competitions.standings import table_screen
from bot.screens.rounds.results import result_screen
from bot.services.admin import disqualifying
from bot.services.admin.moderation import Target
from bot.services.competitions import archive, dailies, totals, turnover
from bot.services.core import when
from bot.services.people.members import Caller, Member
from bot.services.people.servers import UTC
from bot.services.rounds import entering, open_rounds, results
from bot.storage.schema.rounds import entries
from engine.games.showdown import Showdown
from engine.moves import written
from tests.club import Club
from tests.dailies import fix_puzzle

GUILD, MEMBERS = 7, 50_000


def fill(tx, size, earlier_days):
    """A server whose members have a score for each earlier day of the month."""
    insert_rows(tx, "guilds", 1, id=str(GUILD), name="'Large'")
    insert_rows(tx, "people", size, id="i", user="i")
    member = {"guild_id": str(GUILD), "person_id": "i", "name": "'user' || i"}
    insert_rows(tx, "members", size, id="i", **member)
    today = when.day_of(tx.now, UTC)
    season = turnover.current(tx, GUILD)
    closed = {"kind": "'daily'", "status": "'closed'", "season_id": str(season.id)}
    insert_rows(
        tx, "open_rounds", earlier_days, id="i", guild_id=str(GUILD), day=f"{today} - i", **closed
    )
    which = {"round_id": f"1 + (i - 1) / {size}", "member_id": f"1 + (i - 1) % {size}"}
    insert_rows(tx, "entries", size * earlier_days, score="i * i % 10007 / 100.07", **which)
    return season


def enter(tx, size):
    fill(tx, size, earlier_days=30)
    today, choices = when.day_of(tx.now, UTC), random.Random(1)
    game = Showdown.for_day(GUILD, today)
    fix_puzzle(tx, GUILD, "showdown")
    locked = open_rounds.lock_today(tx, GUILD)
    open_rounds.change(tx, locked, closes_at=tx.now, due_at=tx.now)
    same = {"round_id": locked.id, "channel_id": 10, "streak": 1, "best_streak": 1}
    moves = (written(tuple(choices.choices(game.bets, k=8))) for _ in range(size))
    rows = [{"member_id": who, "move": move} for who, move in enumerate(moves, 1)]
    tx.run(insert(entries).values(same), rows)
    return locked.id


async def close(report, size, has_targets):
    async with scratch_runner() as runner:
        club, waits = Club(runner), []
        runner.clock.now += 16 * when.DAY
        round_id = await runner.transact(enter, size)
        table = await club.table("Ann", "Bob", seats=2)
        await club.move(table, Ann=10)

        async def play():
            while True:
                start = time.perf_counter()
                await club.move(table, Ann=20)
                waits.append(time.perf_counter() - start)
                await asyncio.sleep(0.01)

        playing, before = asyncio.create_task(play()), mebibytes(os.getpid(), "VmRSS")
        start = time.perf_counter()
        while await runner.transact(dailies.advance, round_id):
            pass
        result = await runner.read(results.result, GUILD, round_id)
        assert result.entrants == size and result_screen(result).sections
        seconds, grown = time.perf_counter() - start, mebibytes(os.getpid(), "VmHWM") - before
        playing.cancel()
        start = time.perf_counter()
        await runner.read(results.own_result, Member(1, 1, GUILD, "", ""), round_id)
        print(f"     {size:,} entries: one's own result takes {time.perf_counter() - start:.2f} s")
    report.at_most(f"longest move, of {len(waits)}", 1000 * max(waits), 250, "ms")
    report.at_most("memory that the close adds", grown, 100, "MiB")
    if has_targets:
        report.at_most("the close", seconds, 2, "s")
    else:
        print(f"     the close: {seconds:.1f} s")


def repeat_on_earlier_days(tx, last):
    """Gives them the last day's entries and true scores, which a recount starts from."""
    terms = f"(SELECT terms FROM open_rounds WHERE id = {last})"
    tx.run(text(f"UPDATE open_rounds SET terms = {terms}"))
    same = f"FROM entries last WHERE round_id = {last} AND member_id = entries.member_id"
    tx.run(text(f"UPDATE entries SET (move, score) = (SELECT move, score {same})"))


async def recount(size):
    """Returns the seconds of CPU that one disqualification takes."""
    async with scratch_runner() as runner:
        runner.clock.now += 16 * when.DAY
        last = await runner.transact(enter, size)
        while await runner.transact(dailies.advance, last):
            pass
        await runner.transact(repeat_on_earlier_days, last)
        moderator = Caller("Mod", "Mod", GUILD, "key", is_moderator=True)
        start = time.process_time()
        await runner.transact(disqualifying.disqualify, moderator, Target("1", "user1"), "A ring")
        for round_id in range(1, last + 1):
            while await runner.transact(dailies.advance, round_id):
                pass
        seconds = time.process_time() - start
        assert await Club(runner).sql("SELECT count(*) FROM standings") == [(size - 1,)]
    print(f"     a disqualification among {size:,}, over 31 days: {seconds:.1f} s of CPU")
    return seconds


def rank(tx):
    season = fill(tx, MEMBERS, earlier_days=3)
    for first in range(1, MEMBERS, 5_000):
        totals.add_up(tx, season, range(first, first + 5_000))


async def read_standings(report):
    async with scratch_runner() as runner:
        await runner.transact(rank)
        times = []
        for page in range(0, MEMBERS // 10, 125):
            start, member = time.perf_counter(), Member(page + 1, page + 1, GUILD, "", "")
            found = await runner.read(archive.season_page, member, 0, page)
            assert found.board.ranked == MEMBERS and table_screen(found, "You", False).sections
            times.append(1000 * (time.perf_counter() - start))
    print(f"     standings, median: {median(times):.0f} ms")
    report.at_most(f"standings at {MEMBERS:,} members, slowest page", max(times), 100, "ms")


if __name__ == "__main__":
    report = Report()
    asyncio.run(close(report, 5_000, has_targets=True))
    asyncio.run(close(report, entering.MOST_ENTRIES, has_targets=False))
    small, large = (asyncio.run(recount(size)) for size in (1_250, 5_000))
    report.at_most("a recount of four times the entries", large / small, 6, "times as long")
    asyncio.run(read_standings(report))
    report.finish()
