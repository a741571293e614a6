"""Simulated hands a second, by the processor time of this process, and the memory they need."""

import time
import tracemalloc

from benchmarks.support.report import Report
from engine.games import GAMES, make_game
from engine.opponents import NASH, opponents_for
from engine.simulation import Simulation
from engine.solvers import solve

PAIRS = [("nash", "nash"), ("textbook", "rock"), ("maniac", "random")]
BATCH = 500


def warmed_up(key, bots):
    game = make_game(key)
    simulation = Simulation(
        game, [opponents_for(game)[name] for name in bots], solve(game, len(bots)), b"benchmark"
    )
    simulation.play(BATCH)
    return simulation


def hands_a_second(key, bots, seconds):
    simulation = warmed_up(key, bots)
    before, start = simulation.hands, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        simulation.play(BATCH)
    return (simulation.hands - before) / spent


def peak_kibibytes(hands):
    simulation = warmed_up("sealed-poker", PAIRS[0])
    tracemalloc.start()
    simulation.play(hands)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1024


def main():
    report = Report()
    for bots in PAIRS:
        rate = hands_a_second("sealed-poker", bots, seconds=2)
        report.at_least(f"sealed-poker, {' against '.join(bots)}", rate, 20_000, "hands/s")
    growth = peak_kibibytes(20_000) - peak_kibibytes(2_000)
    report.at_most("more memory for ten times the hands", growth, 16, "KiB")
    for key, rules in GAMES.items():
        rate = hands_a_second(key, [NASH] * rules.default_seats, seconds=0.5)
        print(f"     {key}, {rules.default_seats} nash bots: {rate:,.0f} hands/s", flush=True)
    report.finish()


if __name__ == "__main__":
    main()
