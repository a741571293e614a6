"""Cold solves: each in a new process, timed once the engine is imported."""

import multiprocessing
import resource
import time

from benchmarks.support.report import Report
from engine.games import GAMES, make_game
from engine.solvers import measure, solve

HARDEST = [
    ("sealed-poker", "ante=5 stack=1000", 10, 0.1),
    ("sealed-poker", "ante=999000 stack=999999", 10, 0.1),
    ("sealed-poker", "cards=52 stack=200", 10, 0.5),
    ("sealed-poker", "cards=52 stack=200", 2, 0.5),
    ("duel", "stack=200", 10, 0.5),
    ("clock", "ante=1 stack=200 step=11", 2, 0.1),
    ("smallest-number", "", 25, 0.001),
    ("unique-bid", "stake=2", 25, 0.001),
    ("split-or-steal", "", 12, 0.001),
    ("castles", "troops=50 worth=1,2,3,4,5,6", 12, 0.001),
    ("castles", "troops=33 worth=1,2,3,4,5,6,7,8,9,10,11,12,13", 12, 0.001),
    ("blinds", "", 2, 0.5),
    ("cave", "", 12, 0.001),
    ("clairvoyant", "streets=3 chance=0.9", 2, 0.001),
]


def solve_cold(key, options, seats):
    game = make_game(key, options)
    start = time.perf_counter()
    policy = solve(game, seats)
    seconds = time.perf_counter() - start
    mebibytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return seconds, mebibytes, measure(game, seats, policy).exploitability * 1000


def main():
    report = Report()
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for key, rules in GAMES.items():
            seconds, _, milli = pool.apply(solve_cold, (key, "", rules.default_seats))
            target = 0.5 if key in ("sealed-poker", "smallest-number") else 5
            report.at_most(f"{key}, default table ({milli:.2g} milli)", seconds, target, "s")
        for *table, target in HARDEST:
            seconds, mebibytes, milli = pool.apply(solve_cold, table)
            report.at_most("{} {} at {} seats".format(*table), seconds, 5, "s")
            report.at_most("    peak memory", mebibytes, 300, "MiB")
            report.at_most("    exploitability", milli, target, "milli")
    report.finish()


if __name__ == "__main__":
    main()
