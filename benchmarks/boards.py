"""Boards and `/stats` in a server of 50,000 members and a million results, and in a tenth of it.

Each figure is the median wall time of the service calls that the command makes. The two sizes take
turns, so both meet the same load. Every member is on every board, and the asker is last on each.
The server has had 200 ranked nights of 200, and ten earlier seasons.
"""

import asyncio
import statistics
import time
from functools import partial

from benchmarks.support.nights import insert_ranked_nights
from benchmarks.support.report import Report
from benchmarks.support.scratch import insert_rows, scratch_runner
from bot.services.competitions import counting
from bot.services.core.paging import PAGE_SIZE
from bot.services.nights.titles import MOST_NIGHTS
from bot.services.people import members
from bot.services.people.members import Caller
from bot.services.play import totals
from bot.services.records import boards, profiles
from bot.services.records.boards import Address
from bot.services.records.leaderboards import Tab
from bot.services.seasons.standings import BAND

MEMBERS, RESULTS_EACH, TURNS = 50_000, 20, 41
NIGHT_SIZE, NIGHTS_A_SEASON, DAYS, SEASON = 200, 20, 30, 11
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
    fill_seasons(tx, size)
    sql("PRAGMA cache_size = -2000")


def fill_seasons(tx, size):
    """All members are in the running season, and a tenth of them in each earlier one."""
    insert, sql = partial(insert_rows, tx), tx.connection.exec_driver_sql
    dates = {"ends_at": "2e9", "closed_at": f"nullif(i, {SEASON})", "best_days": "20"}
    insert("seasons", SEASON, id="i", guild_id="1", number="i", length="'monthly'", **dates)
    # Totals bunch around the middle, as they do in play.
    points = "iif(i = 1, 0, 400 + (i * 7 % 2003 + i * 113 % 1999 + i * 1009 % 1997) / 5.0)"
    total = {"member_id": "i", "points": points, "merit": f"CAST({points} * {BAND / 10} AS INT)"}
    for season in (SEASON, f"1 + i % {SEASON - 1}"):
        insert("standings", size, season_id=str(season), **total)
    sql(
        f"INSERT INTO standing_bands SELECT season_id, merit / {BAND}, count(*) FROM standings "
        "GROUP BY 1, 2"
    )
    regulars = f"1 + ({{night}} * 7 + {{seat}}) % {NIGHT_SIZE}"
    insert_ranked_nights(tx, MOST_NIGHTS, NIGHT_SIZE, GAME, regulars, SEASON)
    sql(f"UPDATE nights SET season_id = {SEASON} - ({MOST_NIGHTS} - id) / {NIGHTS_A_SEASON}")
    days = {"season_id": str(SEASON), "day": "i", "status": "'closed'"}
    insert("open_rounds", DAYS, id="i", guild_id="1", **days)
    entered = {"round_id": f"1 + (i - 1) / {NIGHT_SIZE}", "member_id": f"1 + i % {NIGHT_SIZE}"}
    insert("entries", DAYS * NIGHT_SIZE, score="i * i % 101", **entered)


async def look(runner, tab, page=0, season=0):
    member = await runner.transact(members.member_of, ASKER)
    tab = tab or await runner.read(boards.opening_tab, member, totals.ALL_GAMES, "all")
    return (await runner.read(boards.look, member, Address(tab, season=season, page=page))).content


async def leaderboard(tab, share, runner, size):
    board = await look(runner, tab, int(share * size / PAGE_SIZE))
    assert (len(board.entries), board.pages) == (PAGE_SIZE, size // PAGE_SIZE)
    assert board.mine.rank == size


async def standings(tab, share, runner, size):
    board = (await look(runner, tab, int(share * size / PAGE_SIZE))).board
    assert (len(board.entries), board.mine.place) == (PAGE_SIZE, size)


async def past_season(runner, size):
    assert (await look(runner, Tab.SEASON, season=1)).board.ranked == size // (SEASON - 1)


async def past_seasons(runner, _size):
    titles = (await look(runner, Tab.PAST_SEASONS)).titles
    assert len(titles) == SEASON - 1 and all(each.champions for each in titles)


async def nights(runner, _size):
    history = await look(runner, Tab.NIGHTS)
    assert history.holder and history.mine.played == MOST_NIGHTS


async def stats(runner, size):
    member = await runner.transact(members.member_of, ASKER)
    profile = await runner.read(profiles.profile, member)
    assert profile.records and profile.standing.place == size


def count_the_last_night(tx):
    sql = tx.connection.exec_driver_sql
    sql(f"UPDATE nights SET is_uncounted = 1 WHERE id = {MOST_NIGHTS}")
    counting.count(tx, MOST_NIGHTS)
    counted = sql(f"SELECT nights FROM standings WHERE season_id = {SEASON} AND member_id = 1")
    assert counted.scalar_one() == NIGHTS_A_SEASON


def spend_welcome(tx):
    """Or the asker's starting chips would lift them off the bottom."""
    member = members.member_of(tx, ASKER)
    tx.connection.exec_driver_sql(
        f"UPDATE accounts SET balance = 0 WHERE kind = 'member' AND owner = {member.id}"
    )


async def measure(report):
    commands = {
        f"/leaderboard {tab}, {where} page": partial(leaderboard, tab, share)
        for tab in (Tab.PEOPLE, Tab.BOTS, Tab.BALANCE)
        for where, share in PAGES.items()
    }
    for where, share in PAGES.items():
        commands[f"/leaderboard season, {where} page"] = partial(standings, Tab.SEASON, share)
    commands |= {
        "/leaderboard, no options": partial(standings, None, 0),
        "/leaderboard, a past season": past_season,
        "/leaderboard, past seasons": past_seasons,
        "/leaderboard nights": nights,
        "/stats": stats,
    }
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
        times = []
        for _ in range(TURNS):
            start = time.perf_counter()
            await large.transact(count_the_last_night)
            times.append(1000 * (time.perf_counter() - start))
        # Every move waits for it, so it has a move's target.
        report.at_most("counting a ranked night of 200", statistics.median(times), 250, "ms")


if __name__ == "__main__":
    report = Report()
    asyncio.run(measure(report))
    report.finish()
