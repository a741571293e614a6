"""Boards and `/stats` in a server of 50,000 members and a million results, and in a tenth of it.

Each figure is the median wall time of the service calls that the command makes. The two sizes take
turns, so both meet the same load. Every member is on every board, and the asker is last on each.
"""

import asyncio
import statistics
import time
from functools import partial

from bot.services.seasons.scoring import BAND

from benchmarks.support.report import Report
from benchmarks.support.scratch import insert_rows, scratch_runner
from bot.services.core.paging import PAGE_SIZE
from bot.services.people import members
from bot.services.people.members import Caller
from bot.services.play import totals
from bot.services.records import leaderboards
from bot.services.records.leaderboards import Tab
from bot.services.seasons import boards

MEMBERS, RESULTS_EACH, TURNS = 50_000, 20, 41
PAGES = {"first": 0, "quarter": 0.25, "middle": 0.5, "three-quarter": 0.75, "last": 1}
GAME = "smallest-number"
ASKER = Caller("1", "Member 1", 1, "benchmark")


def fill(tx, size):
    insert = partial(insert_rows, tx)
    sql, hands = tx.connection.exec_driver_sql, size * RESULTS_EACH // 4
    sql("PRAGMA cache_size = -200000")
    insert("guilds", 1, id="1", name="'Server'")
    insert("people", size, id="i", user="i")
    insert("members", size, id="i", guild_id="1", person_id="i", name="'Member ' || i")
    # Half have never moved from the starting chips, which makes one huge tie.
    balance = "iif(i = 1, 0, iif(i % 2, 1000, 1 + i * 7919 % 5000))"
    insert("accounts", size, book="'guild:1'", kind="'member'", owner="i", balance=balance)
    insert("tables", hands // 10, id="i", guild_id="1", host_id="1", book="'guild:1'")
    played = {"table_id": "(i + 9) / 10", "number": "i", "ended_at": f"{tx.now}"}
    insert("hands", hands, id="i", status="'settled'", **played)
    insert(
        "hand_seats",
        hands * 4,
        hand_id="(i + 3) / 4",
        seat="i % 4",
        member_id=f"iif(i % 97 = 0, 1, 1 + i % {size})",
        payoff="iif(i % 97 = 0, -100, i * i % 199 - 99)",
    )
    sql(
        f"CREATE TEMP TABLE sums AS SELECT member_id, hand_id > {hands // 2} AS with_bots, "
        "count(*) AS hands, sum(payoff > 0) AS wins, sum(payoff) AS net FROM hand_seats "
        "GROUP BY 1, 2"
    )
    for period in totals.period_keys(tx, 1, tx.now).values():
        for game in (GAME, totals.ALL_GAMES):
            sql(
                "INSERT INTO totals (member_id, with_bots, hands, wins, net, period, game, "
                f"guild_id) SELECT *, '{period}', '{game}', 1 FROM sums"
            )
    insert("seasons", 1, id="1", guild_id="1", number="1", length="'monthly'", ends_at="2e9")
    # Means bunch around 50 points, as they do in play.
    mean = "iif(i = 1, 0, 20 + (i * 7 % 2003 + i * 113 % 1999 + i * 1009 % 1997) / 100.0)"
    merit = f"CAST({mean} * {BAND} AS INTEGER) + i"
    insert("standings", size, season_id="1", member_id="i", mean=mean, merit=merit)
    sql(f"INSERT INTO standing_bands SELECT 1, merit / {BAND}, count(*) FROM standings GROUP BY 2")
    sql("PRAGMA cache_size = -2000")


async def leaderboard(tab, share, runner, size):
    member = await runner.transact(members.member_of, ASKER)
    page = int(share * size / PAGE_SIZE)
    board = await runner.read(leaderboards.leaderboard, member, tab, page=page)
    assert (len(board.entries), board.pages) == (PAGE_SIZE, size // PAGE_SIZE)
    assert board.mine.rank == size


async def standings(share, runner, size):
    member = await runner.transact(members.member_of, ASKER)
    board = await runner.read(boards.board, member, None, int(share * size / PAGE_SIZE))
    assert (len(board.entries), board.mine.place) == (PAGE_SIZE, size)


async def stats(runner, _size):
    member = await runner.transact(members.member_of, ASKER)
    records = await runner.read(leaderboards.records, member)
    points = await runner.read(leaderboards.winnings, member, sum(each.net for each in records))
    assert len(points) == 500


def spend_welcome(tx):
    """Or the asker's starting chips would lift them off the bottom."""
    member = members.member_of(tx, ASKER)
    tx.connection.exec_driver_sql(
        f"UPDATE accounts SET balance = 0 WHERE kind = 'member' AND owner = {member.id}"
    )


async def measure(report):
    commands = {
        f"/leaderboard {tab}, {where} page": partial(leaderboard, tab, share)
        for tab in Tab
        for where, share in PAGES.items()
    }
    commands["/leaderboard, no options"] = partial(leaderboard, None, 0)
    for where, share in PAGES.items():
        commands[f"/season standings, {where} page"] = partial(standings, share)
    commands["/stats"] = stats
    async with scratch_runner() as small, scratch_runner() as large:
        sizes = {small: MEMBERS // 10, large: MEMBERS}
        for runner, size in sizes.items():
            await runner.transact(fill, size)
            await runner.transact(spend_welcome)
        for what, command in commands.items():
            times = {runner: [] for runner in sizes}
            for _ in range(TURNS):
                for runner, size in sizes.items():
                    start = time.perf_counter()
                    await command(runner, size)
                    times[runner].append(1000 * (time.perf_counter() - start))
            tenth, whole = map(statistics.median, times.values())
            report.at_most(what, whole, 100, "ms")
            report.at_most(f"  against {tenth:.3g} ms at a tenth", whole / tenth, 2, "times")


if __name__ == "__main__":
    report = Report()
    asyncio.run(measure(report))
    report.finish()
