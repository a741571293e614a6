"""Closes the last showdown of a busy month while a table plays, and reads a very large league."""

import asyncio
import os
import random
import time
from statistics import median

from bot.screens.rounds.showdown_results import result_screen

from benchmarks.support.players import mebibytes
from benchmarks.support.report import Report
from benchmarks.support.scratch import insert_rows, scratch_runner
from bot.screens.competitions.standings import standings_screen
from bot.services.competitions import dailies
from bot.services.core import when
from bot.services.people.members import Member
from bot.services.people.servers import UTC
from bot.services.rounds import open_rounds, showdown_results, showdowns
from bot.services.rounds.open_rounds import Kind, OpenRound
from bot.services.seasons import boards, leagues
from engine import showdown
from tests.club import Club

GUILD, MEMBERS = 7, 50_000


def fill(tx, size, earlier_days):
    """A server whose members have a score for each earlier day of the month."""
    insert_rows(tx, "guilds", 1, id=str(GUILD), name="'Large'")
    insert_rows(tx, "people", size, id="i", user="i")
    member = {"guild_id": str(GUILD), "person_id": "i", "name": "'user' || i"}
    insert_rows(tx, "members", size, id="i", **member)
    today = when.day_of(tx.now, UTC)
    league = leagues.counting(tx, GUILD, today, 10)
    closed = {"kind": "'showdown'", "status": "'closed'", "season_id": str(league.id)}
    insert_rows(
        tx, "open_rounds", earlier_days, id="i", guild_id=str(GUILD), day=f"{today} - i", **closed
    )
    which = {"round_id": f"1 + (i - 1) / {size}", "member_id": f"1 + (i - 1) % {size}"}
    insert_rows(tx, "entries", size * earlier_days, score="i * i % 10007 / 100.07", **which)
    return league


def enter(tx, size):
    fill(tx, size, earlier_days=30)
    today, choices = when.day_of(tx.now, UTC), random.Random(1)
    ladder = showdown.ladder_for(GUILD, today)
    terms = " ".join(map(str, ladder))
    locked = open_rounds.lock(tx, OpenRound(0, GUILD, Kind.SHOWDOWN, today, tx.now, terms))
    for each in range(1, size + 1):
        bets = " ".join(map(str, choices.choices(ladder, k=8)))
        open_rounds.enter(tx, locked, Member(each, each, GUILD, "", ""), 10, bets)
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
        result = await runner.read(showdown_results.result, GUILD, round_id)
        assert result.entrants == size and result_screen(result).sections
        seconds, grown = time.perf_counter() - start, mebibytes(os.getpid(), "VmHWM") - before
        playing.cancel()
        start = time.perf_counter()
        await runner.read(showdown_results.own_result, Member(1, 1, GUILD, "", ""), round_id)
        print(f"     {size:,} entries: one's own result takes {time.perf_counter() - start:.2f} s")
    report.at_most(f"longest move, of {len(waits)}", 1000 * max(waits), 250, "ms")
    report.at_most("memory that the close adds", grown, 100, "MiB")
    if has_targets:
        report.at_most("the close", seconds, 2, "s")
    else:
        print(f"     the close: {seconds:.1f} s")


def rank(tx):
    league = fill(tx, MEMBERS, earlier_days=3)
    for first in range(1, MEMBERS, 5_000):
        leagues.add_up(tx, league, range(first, first + 5_000))


async def read_standings(report):
    async with scratch_runner() as runner:
        await runner.transact(rank)
        times = []
        for page in range(0, MEMBERS // 10, 125):
            start, member = time.perf_counter(), Member(page + 1, page + 1, GUILD, "", "")
            board = await runner.read(boards.league, member, 0, page)
            assert board.ranked == MEMBERS and standings_screen(board).sections
            times.append(1000 * (time.perf_counter() - start))
    print(f"     standings, median: {median(times):.0f} ms")
    report.at_most(f"standings at {MEMBERS:,} members, slowest page", max(times), 100, "ms")


if __name__ == "__main__":
    report = Report()
    asyncio.run(close(report, 5_000, has_targets=True))
    asyncio.run(close(report, showdowns.MOST_ENTRIES, has_targets=False))
    asyncio.run(read_standings(report))
    report.finish()
