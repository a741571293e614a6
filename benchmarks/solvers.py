"""Cold solves: each in a new process, timed once the engine is imported."""

import multiprocessing
import resource
import time

from benchmarks.report import Report
from engine.games import GAMES, make_game
from engine.solvers import measure, solve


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
            report.at_most(f"{key}, default table ({milli:.2g} milli)", seconds, 0.5, "s")
    report.finish()


if __name__ == "__main__":
    main()
