"""Simulated hands a second, by the processor time of this process, and the memory they need."""

import tempfile
import time
import tracemalloc
from pathlib import Path

from benchmarks.support.report import Report
from bot.cli.bot_files import load_bot
from engine.games import GAMES, make_game
from engine.opponents import NASH
from engine.simulation import Simulation
from engine.solvers import solve
from tests.manual import example

PAIRS = [("nash", "nash"), ("textbook", "rock"), ("maniac", "random")]
BATCH = 500


def warmed_up(key, bots):
    game = make_game(key)
    simulation = Simulation(
        game, [load_bot(game, name) for name in bots], solve(game, len(bots)), b"benchmark"
    )
    simulation.play(BATCH)
    return simulation


def hands_a_second(key, bots, seconds):
    simulation = warmed_up(key, bots)
    before, start = simulation.hands, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        simulation.play(BATCH)
    return (simulation.hands - before) / spent


def peak_kibibytes(hands, bots):
    simulation = warmed_up("sealed-poker", bots)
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
    with tempfile.TemporaryDirectory() as folder:
        mine = Path(folder, "mine.py")
        mine.write_text(example("opponents", "def choose"))
        from_a_file = (str(mine), NASH)
        rate = hands_a_second("sealed-poker", from_a_file, seconds=2)
        report.at_least("the manual's bot from a file, against nash", rate, 10_000, "hands/s")
        for who, bots in (("nash", PAIRS[0]), ("that bot", from_a_file)):
            growth = peak_kibibytes(50_000, bots) - peak_kibibytes(5_000, bots)
            report.at_most(f"more memory for ten times the hands of {who}", growth, 16, "KiB")
    for key, rules in GAMES.items():
        rate = hands_a_second(key, [NASH] * rules.default_seats, seconds=0.5)
        print(f"     {key}, {rules.default_seats} nash bots: {rate:,.0f} hands/s", flush=True)
    report.finish()


if __name__ == "__main__":
    main()
