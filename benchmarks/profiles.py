"""`/stats` after two years of weekly nights of 250, and after a tenth of that.

Each figure is the median wall time of the read, the words and the picture. A night has six rounds
of eight hands, at tables of five. The asker is the worst case: they enter every puzzle, take an
award at every table, and win every night and every season's final.
"""

import asyncio
import statistics
import time
from functools import partial

from benchmarks.support.report import Report
from benchmarks.support.scratch import insert_rows, scratch_runner
from bot.screens.records.profiles import stats_screen
from bot.services.people import members
from bot.services.people.members import Caller
from bot.services.records import profiles

WEEKS, PLAYERS, ROUNDS, SEATS, HANDS, TURNS = 104, 250, 6, 5, 8, 41
TABLES, GAME = PLAYERS // SEATS, "'split-or-steal'"
ASKER = Caller("1", "Member 1", 1, "benchmark")


def fill(tx, weeks):
    insert, here = partial(insert_rows, tx), {"id": "i", "guild_id": "1"}
    insert("guilds", 1, id="1", name="'Server'")
    insert("people", PLAYERS, id="i", user="i")
    insert("members", PLAYERS, person_id="i", name="'Member ' || i", **here)
    group, member = f"1 + (i - 1) / {PLAYERS}", f"1 + (i - 1) % {PLAYERS}"
    seasons, rounds = weeks // 4, weeks * ROUNDS
    closed = {"closed_at": "i", "ends_at": "i", "final_id": "4 * i", "length": "'monthly'"}
    insert("seasons", seasons, number="i", **closed, **here)
    insert("standings", seasons * PLAYERS, season_id=group, member_id=member, merit=f"-({member})")
    insert("nights", weeks, host_id="1", phase="'over'", ended_at="i", **here)
    insert("night_players", weeks * PLAYERS, night_id=group, member_id=member, place=member)
    scored = {"night_id": f"1 + (i - 1) / {ROUNDS}", "game": GAME, "status": "'scored'"}
    insert("contests", rounds, **scored, **here)
    insert("placings", rounds * PLAYERS, contest_id=group, member_id=member, net="i % 9")
    daily = {"day": "730000 + i", "kind": "'daily'", "terms": "'showdown'", "status": "'closed'"}
    insert("open_rounds", 7 * weeks, **daily, **here)
    insert("entries", 7 * weeks * PLAYERS, round_id=group, member_id=member, best_streak=group)
    fill_tables(tx, rounds * TABLES)


def fill_tables(tx, tables):
    insert, sql = partial(insert_rows, tx), tx.connection.exec_driver_sql
    played = {"book": "'contest'", "phase": "'closed'", "hand_number": str(HANDS), "game": GAME}
    insert("tables", tables, id="i", guild_id="1", host_id="1", **played)
    member = f"1 + (i - 1) % {PLAYERS}"
    seated = {"member_id": member, "person_id": member, "position": f"(i - 1) % {SEATS}"}
    insert("sitters", tables * SEATS, table_id=f"1 + (i - 1) / {SEATS}", status="'left'", **seated)
    dealt = {"table_id": f"1 + (i - 1) / {HANDS}", "number": "i", "for_chips": "1"}
    insert("hands", tables * HANDS, id="i", status="'settled'", **dealt)
    sql(
        "INSERT INTO hand_seats (hand_id, seat, member_id, bot_number, payoff) SELECT id, "
        "position, member_id, 0, id * member_id % 97 - 48 FROM hands JOIN sitters USING (table_id)"
    )
    sql(
        "INSERT INTO promises SELECT hand_id, member_id, payoff > 0 FROM hand_seats "
        f"WHERE hand_id % {ROUNDS} = 0"
    )
    sql(
        "INSERT INTO awards SELECT table_id, 'Award ' || ((table_id + position) % 16), member_id "
        "FROM sitters WHERE position < 3"
    )


async def stats(runner, weeks, user):
    member = await runner.transact(members.member_of, ASKER)
    profile = await runner.read(profiles.profile, member, user)
    assert stats_screen(profile, in_server=True).picture.drawn().png
    assert profile.honours.promises_made and (profile.closest_rival or sum(profile.rivalry))
    assert user or (profile.nights_won, len(profile.seasons_won)) == (weeks, weeks // 4)


async def measure(report):
    async with scratch_runner() as young, scratch_runner() as old:
        ages = {young: WEEKS // 10, old: WEEKS}
        for runner, weeks in ages.items():
            await runner.transact(fill, weeks)
        for what, user in {"/stats": None, "/stats of another member": "2"}.items():
            times = {runner: [] for runner in ages}
            for _ in range(TURNS):
                for runner, weeks in ages.items():
                    start = time.perf_counter()
                    await stats(runner, weeks, user)
                    times[runner].append(1000 * (time.perf_counter() - start))
            tenth, whole = map(statistics.median, times.values())
            report.at_most(what, whole, 100, "ms")
            report.at_most(f"  against {tenth:.3g} ms at a tenth", whole / tenth, 2, "times")


if __name__ == "__main__":
    report = Report()
    asyncio.run(measure(report))
    report.finish()
