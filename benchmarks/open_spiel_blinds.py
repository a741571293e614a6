"""Full blinds with 50 hand values, to 0.1 milli: our linear program beside OpenSpiel's CFR+.

OpenSpiel is given the game as an .efg file written from our rules, and runs it in C++. Loading that
file and checking its progress are left out of its time. Needs the `benchmarks` extra.
"""

import time
from itertools import count, product

import pyspiel

from benchmarks.support.report import Report
from engine.game import Step
from engine.games.blinds import Blinds
from engine.solvers import measure, solve

TARGET = 0.1e-3
CHECK_EVERY = 20


class FiftyHands(Blinds):
    hand_values = 50


def as_efg(game):
    deals = list(product(range(game.hand_values), repeat=2))
    branches = " ".join(f'"{deal}" 1/{len(deals)}' for deal in deals)
    lines = ['EFG 2 R "blinds" { "small" "big" } ""', f'c "" 1 "" {{ {branches} }} 0']
    known, outcomes = ({}, {}), count(1)

    def write(state):
        if not isinstance(step := game.next_step(state), Step):
            first, second = (payoff / game.unit for payoff in step.payoffs)
            lines.append(f't "" {next(outcomes)} "" {{ {first} {second} }}')
            return
        ((seat, ask),) = step.asks.items()
        number = known[seat].setdefault(game.view(state, seat), len(known[seat]) + 1)
        moves = " ".join(f'"{move}"' for move in ask.moves)
        lines.append(f'p "" {seat + 1} {number} "{seat}-{number}" {{ {moves} }} 0')
        for move in ask.moves:
            write(game.advance(state, {seat: move}))

    for deal in deals:
        write(game.dealt(deal))
    return "\n".join(lines)


def main():
    game, report = FiftyHands(), Report()
    start = time.perf_counter()
    policy = solve(game, 2)
    ours = time.perf_counter() - start
    value, exploitability = measure(game, 2, policy)
    report.at_most(
        f"linear program, {ours:.3f} s, value {value:.5f}", exploitability * 1000, 0.1, "milli"
    )

    loaded = pyspiel.load_efg_game(as_efg(game))
    solver, theirs = pyspiel.CFRPlusSolver(loaded), 0
    for checks in count(1):
        start = time.perf_counter()
        for _ in range(CHECK_EVERY):
            solver.evaluate_and_update_policy()
        theirs += time.perf_counter() - start
        # Its measure is the mean of the two seats' gains, which is never above ours: the larger.
        if pyspiel.exploitability(loaded, solver.average_policy()) <= TARGET:
            print(f"     CFR+: {theirs:.1f} s, {checks * CHECK_EVERY} iterations")
            break
    report.at_least("sooner than CFR+ by", theirs / ours, 100, "times")
    report.finish()


if __name__ == "__main__":
    main()
