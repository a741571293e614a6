"""The games won by the lowest unique number: smallest number, and the unique bid."""

from collections.abc import Container, Sequence
from functools import partial

import numpy as np

from engine.amounts import ALWAYS, percent
from engine.families import NO_LONE_GAIN
from engine.families.replies import against_one, favourite, filled
from engine.family import (
    Bot,
    Chart,
    Coaching,
    Family,
    Habits,
    MoveValues,
    Replies,
    SealedModel,
    Seen,
    Valuer,
)
from engine.game import Move, View
from engine.games.pots import listed
from engine.games.smallest_number import LARGEST_PICK, SmallestNumber
from engine.opponents import PARTNER, RANDOM, TEXTBOOK, house_bot
from engine.policy import Floats, Indexes, Node, Policy, Solver
from engine.solvers.lowest_unique import NUMBERS, equilibrium, measure, outcomes, payoffs, picking
from engine.solvers.prize import LARGEST_EXACT

# Even the patient picker would count this far under once in 100 million hands.
LONGEST_COUNT = 40
# An even draw from a million numbers would never matter to anyone.
LARGEST_RANDOM_PICK = 10
MOST_NAMED = 3


def smallest_number(game: SmallestNumber) -> Family:
    return _family(game, "pick", "number", house_bot(TEXTBOOK, partial(_counting, game, 0.5)))


def unique_bid(game: SmallestNumber) -> Family:
    return _family(game, "bid", "bid", house_bot(TEXTBOOK))


def _family(game: SmallestNumber, verb: str, noun: str, textbook: Bot) -> Family:
    def advice(seats: int, policy: Policy) -> list[str]:
        model = "In an approximate model of a crowd this large, " * (seats > LARGEST_EXACT)
        return [*_favourites(verb, policy[""].rows[0]), (model + NO_LONE_GAIN).capitalize()]

    return Family(
        solver=Solver(equilibrium, measure),
        bots=[
            textbook,
            Bot("eager", "picks low numbers too often", partial(_counting, game, 0.6)),
            Bot("patient", "picks high numbers too often", partial(_counting, game, 0.4)),
            house_bot(PARTNER),
            house_bot(RANDOM, partial(_uniform, game)),
        ],
        move_values=partial(_move_values, game),
        habits=Habits(
            partial(_move_names, verb),
            sealed=SealedModel(partial(_coarse, game), partial(payoffs, game)),
        ),
        coaching=_coaching(game, verb),
        seat_values=lambda seats, policy: [measure(game, seats, policy).value] * seats,
        advice=advice,
        charts={"chances": Chart("Chances", "picks", {"noun": noun})},
    )


def _coaching(game: SmallestNumber, verb: str) -> Coaching:
    def name(number: Move) -> str:
        return f"{verb} {number:,}"

    def deeds(made: Sequence[Move]) -> dict[str, Container[Move]]:
        exactly = {name(number): {number} for number in (favourite(made), 1, 2, 3)}
        above = {f"{verb} above {n}": range(n + 1, LARGEST_PICK + 1) for n in (2, 3, 5, 10)}
        return {**exactly, **above}

    def replies(seats: int, equilibrium: Policy, role: int, seen: Seen) -> Replies:
        usual = _coarse(game, seats, equilibrium[""])
        rows, _ = filled(seen.get(("", 0)), usual.actions, usual.rows)
        worth = against_one(partial(payoffs, game, seats), seats, rows, usual.rows)
        plans = [*map(name, usual.actions[:NUMBERS])]  # One more stands for many, so is no plan.
        worth = worth[:, [*range(len(plans)), -1]]
        return Replies(plans, worth, np.zeros(len(plans) + 1))

    return Coaching(name, deeds, replies)


def _counting(game: SmallestNumber, stop: float, seats: int) -> Policy:
    """Counts up from 1, and stops at each number with the chance `stop`."""
    numbers = min(game.largest_pick(seats), LONGEST_COUNT)
    chances = (1 - stop) ** np.arange(numbers, dtype=np.float64)
    chances[:-1] *= stop  # The last number takes all that is left.
    return picking(chances)


def _uniform(game: SmallestNumber, seats: int) -> Policy:
    numbers = min(game.largest_pick(seats), LARGEST_RANDOM_PICK)
    return picking(np.full(numbers, 1 / numbers))


def _move_values(game: SmallestNumber, seats: int, policy: Policy) -> Valuer:
    """Values the picks that rivals make, the next one up, and mine if it is higher still."""
    mix = np.append(policy[""].rows[0], 0)[: game.largest_pick(seats)]
    moves, worth = tuple(range(1, len(mix) + 1)), payoffs(game, seats, mix)

    def values(view: View, made: Move) -> MoveValues:
        if made in moves:
            return MoveValues(moves, mix, worth)
        wins = outcomes(mix, seats - 1)[0][-1]
        dearer = (int(made) - moves[-1]) / game.stake * wins if game.winner_pays_pick else 0
        return MoveValues((*moves, made), np.append(mix, 0), np.append(worth, worth[-1] - dearer))

    return values


def _coarse(game: SmallestNumber, seats: int, node: Node) -> Node:
    """Pads the equilibrium with one more number, which stands for all that it never picks."""
    numbers = min(NUMBERS + 1, game.largest_pick(seats))
    rows = np.pad(node.rows, ((0, 0), (0, numbers - len(node.actions))))
    return Node(tuple(range(1, numbers + 1)), rows)


def _move_names(verb: str, moves: Sequence[Move], groups: Indexes) -> dict[str, slice]:
    numbers = range(1, len(moves))
    exactly = {f"{verb} {number}": slice(number - 1, number) for number in numbers}
    return exactly | {f"{verb} above {number}": slice(number, None) for number in numbers[1:]}


def _favourites(verb: str, chances: Floats) -> tuple[str, str]:
    """The favourite numbers, and how high the others go."""
    if chances[0] >= ALWAYS:
        return f"Always {verb} 1.", "Nothing can undercut it, so a higher number never does better."
    named = [
        f"{number} about {percent(chance)}{' of the time' * (number == 1)}"
        for number, chance in enumerate(chances[:MOST_NAMED].tolist(), 1)
        if chance > 1e-6
    ]
    half, most = (int(index) + 1 for index in chances.cumsum().searchsorted([0.5, 0.99]))
    beyond = float(chances[most:].sum())
    limit = f"only {percent(beyond)} of the time" if beyond > 1e-6 else "never"
    if half > MOST_NAMED:
        first = (
            f"Choose at random, and spread out: even 1 gets only {percent(chances[0])} of your "
            f"{verb}s, and about half are above {half:,}."
        )
    else:
        first = f"Choose at random: {verb} {listed(named)}."
    go = f"go above {most:,} {limit}" if beyond > 1e-6 else f"{limit} go above {most:,}"
    return first, f"Low numbers are often shared, but high ones get undercut, so {go}."
