"""What the shark takes from fixed bots, and how long it thinks.

Chips won would need millions of hands to settle. So a hand is scored as the best response's value,
less what each move that the shark chose gives up against the bot's true policy. That has the same
mean, without the luck.
"""

import time
from itertools import product

import numpy as np

from benchmarks.support import castles, cave, promises
from benchmarks.support.report import Report
from engine.chance import Chance, hand_seed
from engine.coach.decisions import Side
from engine.coach.habits import find_leak
from engine.game import Step, TurnBased
from engine.games import make_game
from engine.games.cave import Cave
from engine.games.smallest_number import SmallestNumber
from engine.opponents import choose, opponents_for, policy_of, shark
from engine.solvers import FEW_HANDS, few_hands, lowest_unique, sealed_bets, solve
from engine.solvers.best_response import evaluate
from engine.solvers.tree import hand_chances, public_tree

HANDS = 2_000
FIRST_HANDS = 30
SEEDS = 5
FEW_SEEDS = 2
SHORT_SEEDS = 40
LEVEL = 0.01

TARGETS = [
    ("sealed-poker", 2, "maniac", 80),
    ("sealed-poker", 2, "rock", 80),
    ("smallest-number", 3, "eager", 70),
    ("smallest-number", 3, "patient", 70),
    ("cave", 4, "timid", 70),
    ("cave", 4, "reckless", 70),
]
OTHERS = [
    ("duel", 4, "maniac"),
    ("clock", 2, "rock"),
    ("unique-bid", 3, "patient"),
    ("blinds", 2, "maniac"),
    ("clairvoyant", 2, "rock"),
]
LARGEST = [
    ("sealed-poker", "ante=6 stack=1005", 10),
    ("duel", "stack=200", 10),
    ("smallest-number", "", 25),
    ("cave", "", 12),
]


class Table:
    """One player against copies of a fixed bot. Where roles differ, they swap each hand."""

    def __init__(self, key, options, seats):
        self.game, self.seats = make_game(key, options), seats
        self.equilibrium = solve(self.game, seats)
        self.rules = (self.game, seats, self.equilibrium)

    def hands(self, player, bot, count, seed):
        """Each hand's choices by the player, their last view, and their reads by rival."""
        return (hand[:3] for hand in self._played(player, bot, count, seed))

    def _played(self, player, bot, count, seed):
        game, seats, reads = self.game, self.seats, [{}] * (self.seats - 1)
        for number in range(count):
            chance, own = Chance(hand_seed(bytes([seed]), (), number)), number % game.round_hands
            rivals = [seat for seat in range(seats) if seat != own]
            by_seat = dict(zip(rivals, reads, strict=True))
            state, turn, choices, turns = game.deal(seats, chance), 0, [], ()
            while isinstance(step := game.next_step(state), Step):
                moves = {}
                for seat, ask in step.asks.items():
                    name, view = player if seat == own else bot, game.view(state, seat)
                    fraction = chance.fraction(f"move {turn} {seat}")
                    moves[seat] = choose(name, *self.rules, view, ask, fraction, reads=by_seat)
                    assert ask.allows(moves[seat])
                    turns += ((view, moves[seat]),) * (seat == own)
                    if seat == own and not ask.standing and not isinstance(moves[seat], tuple):
                        choices.append((view, ask.moves.index(moves[seat])))
                state, turn = game.advance(state, moves), turn + 1
            view = game.view(state, own)
            if player == "shark":
                reads = [shark.observe(*self.rules, by_seat[seat], view, seat) for seat in rivals]
            yield choices, view, reads, turns

    def views(self, player, bot, count, seed):
        return [view for _, view, _ in self.hands(player, bot, count, seed)]

    def sides(self, player, bot, count, seed):
        """For the coach. Payoffs are left at 0, since it finds habits without them."""
        return [
            Side(turns, view, 0) for _, view, _, turns in self._played(player, bot, count, seed)
        ]

    def answers(self, bot):
        """By the player's seat: the best response's value, and each move's worth to each hand."""
        game, seats = self.game, self.seats
        policy = policy_of(bot, *self.rules)
        if isinstance(game, TurnBased):
            root, chances = public_tree(game), hand_chances(game, game.hand_values)
            return [evaluate(root, chances, seat, policy) for seat in (0, 1)]
        if isinstance(game, Cave):
            return [cave.answer(seats, policy)]
        node = policy[""]
        if isinstance(game, SmallestNumber):
            picks = min(max(len(node.actions), lowest_unique.NUMBERS) + 1, game.largest_pick(seats))
            rows = np.pad(node.rows, ((0, 0), (0, picks - len(node.actions))))
            worth = lowest_unique.payoffs(game, seats, rows)
        elif game.hand_values <= FEW_HANDS:
            rows = [node.mix(hand, game.hand_values) for hand in range(game.hand_values)]
            worth = few_hands.worth(game, seats, np.array(rows))
        else:
            worth = np.concatenate([block for _, block in sealed_bets.payoffs(game, seats, node)])
        return [(worth.max(axis=1).mean(), {"": worth})]

    def gain(self, bot, count, seeds):
        """The shark's expected gain a hand with each seed, and the best response's."""
        answers, gains = self.answers(bot), []
        for seed in range(seeds):
            total = 0
            for choices, last, _ in self.hands("shark", bot, count, seed):
                best, worths = answers[last.seat]
                total += best
                for view, place in choices:
                    worth = worths[view.line][view.hand or 0]
                    total -= worth.max() - worth[place]
            gains.append(total / count)
        return np.array(gains), np.mean([best for best, _ in answers])


def described(gains):
    return f"{gains.mean():+.4f} ± {gains.std(ddof=1) / len(gains) ** 0.5:.4f}"


def milliseconds_a_move(table):
    """With reads that call for a best response, which is the slow path."""
    game = table.game
    bot = next(name for name in ("patient", "maniac", "reckless") if name in opponents_for(game))
    *_, (_, _, reads) = table.hands("shark", bot, 100, seed=0)
    state = game.deal(table.seats, Chance(b""))
    turn = (dict(enumerate(reads, 1)), game.view(state, 0), game.next_step(state).asks[0])
    start = time.process_time()
    for _ in range(50):
        shark.move(*table.rules, *turn, 0.0)
    return (time.process_time() - start) / 50 * 1000


def report_gains(report):
    for key, seats, bot, target in [*TARGETS, *((*other, 0) for other in OTHERS)]:
        table = Table(key, "", seats)
        gains, best = table.gain(bot, HANDS, SEEDS if target else FEW_SEEDS)
        what = f"{key}, {seats} seats, against {bot}: {described(gains)} of {best:.4f}"
        report.at_least(what, 100 * gains.mean() / best, target, "%")
        early, _ = table.gain(bot, FIRST_HANDS, SHORT_SEEDS)
        print(f"         first {FIRST_HANDS} hands: {described(early)}, {early.mean() / best:.0%}")
    for key, seats in dict.fromkeys(row[:2] for row in TARGETS + OTHERS):
        gains, best = Table(key, "", seats).gain("nash", HANDS, FEW_SEEDS)
        what = f"{key}, against nash: {described(gains)}, short of the best by"
        report.at_most(what, best - gains.mean(), LEVEL, "units")


def report_promises(report):
    for seats, bot in product((4, 8), promises.CHARACTERS):
        gains, best = promises.gain(Table("split-or-steal", "", seats), bot, HANDS, FEW_SEEDS)
        what = f"split-or-steal, {seats} seats, against {bot}: {described(gains)} of {best:.4f}"
        report.at_least(what, 100 * gains.mean() / best, 70, "%")


def report_castles(report):
    for seats, bot in product((2, 4), castles.CHARACTERS):
        gains, best = castles.gain(Table("castles", "", seats), bot, HANDS, FEW_SEEDS)
        what = f"castles, {seats} seats, against {bot}: {described(gains)} of {best:.4f}"
        report.at_least(what, 100 * gains.mean() / best, 70, "%")
    gains, best = castles.gain(Table("castles", "", 2), "nash", HANDS, FEW_SEEDS)
    what = f"castles, against nash: {described(gains)}, short of the best by"
    report.at_most(what, best - gains.mean(), LEVEL, "units")


def report_speed(report):
    defaults = [(row[0], "", make_game(row[0]).default_seats) for row in TARGETS[::2] + OTHERS]
    for tables, target in ((defaults, 2), (LARGEST, 50)):
        for key, options, seats in tables:
            table = Table(key, options, seats)
            what = f"a move in {f'{key} {options}'.strip()} at {seats} seats"
            report.at_most(what, milliseconds_a_move(table), target, "ms")
            player = "patient" if isinstance(table.game, SmallestNumber) else "random"
            sides = table.sides(player, "nash", 500, seed=0)
            start = time.process_time()
            find_leak(*table.rules, sides)
            report.at_most("    a leak in 500 hands", time.process_time() - start, 1, "s")


def main():
    report = Report()
    report_gains(report)
    report_promises(report)
    report_castles(report)
    report_speed(report)
    report.finish()


if __name__ == "__main__":
    main()
