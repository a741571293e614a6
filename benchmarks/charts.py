"""Every chart, at the default tables and the largest, by processor time."""

import random
import time
from collections import Counter

from benchmarks.support.report import Report
from bot.screens.charts import chart_names, histogram_chart, strategy_chart, winnings_chart
from engine.games import GAMES, make_game
from engine.solvers import prize, solve

LARGEST = [
    ("sealed-poker", "ante=6 stack=1005", 10),
    ("sealed-poker", "cards=52 stack=200", 2),
    ("smallest-number", "", 25),
    ("clairvoyant", "streets=3", 2),
]


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def main():
    report = Report()
    defaults = [(key, "", rules.default_seats) for key, rules in GAMES.items()]
    for key, options, seats in defaults + LARGEST:
        game = make_game(key, options)
        policy = solve(game, seats)
        for name in chart_names(game):
            took = seconds(strategy_chart, game, seats, policy, name)
            report.at_most(f"{f'{key} {options}'.strip()} at {seats} seats, {name}", took, 1, "s")
    crowd = prize.LARGEST_CROWD
    game, policy = make_game("smallest-number"), prize.equilibrium(crowd)
    took = seconds(strategy_chart, game, crowd, policy, "chances")
    report.at_most(f"a prize among {crowd:,}, chances", took, 1, "s")
    points = [(1.8e9 + 63_000 * index, index * 7919 % 1000 - 400) for index in range(500)]
    report.at_most("winnings, 500 points", seconds(winnings_chart, points), 1, "s")
    for entrants in (2, 7, 40, 5_000):
        mix = prize.equilibrium(entrants)[""]
        counts = Counter(random.Random(1).choices(mix.actions, mix.rows[0], k=entrants))
        histogram_chart(counts, 1)  # A crowd of each size is solved only once.
        took = sum(seconds(histogram_chart, counts, 1) for _ in range(20)) / 20
        report.at_most(f"the daily number among {entrants:,}", 1000 * took, 20, "ms")
    report.finish()


if __name__ == "__main__":
    main()
