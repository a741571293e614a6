"""The games won by the lowest unique number: smallest number, and the unique bid."""

from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import NamedTuple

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
from engine.games.smallest_number import LARGEST_PICK, SmallestNumber
from engine.moves import as_number
from engine.opponents import PARTNER, RANDOM, TEXTBOOK, house_bot
from engine.phrases import listed, phrase
from engine.policy import Floats, Indexes, Node, Policy, Solver
from engine.solvers.lowest_unique import NUMBERS, equilibrium, measure, outcomes, payoffs, picking
from engine.solvers.prize import LARGEST_EXACT

# Even the patient picker would count this far under once in 100 million hands.
LONGEST_COUNT = 40
# An even draw from a million numbers would never matter to anyone.
LARGEST_RANDOM_PICK = 10
MOST_NAMED = 3


class Words(NamedTuple):
    exactly: Callable[[Move], str]
    above: Callable[[Move], str]
    chart_title: str
    noun: str


def smallest_number(game: SmallestNumber) -> Family:
    words = Words(
        lambda pick: phrase("pick {pick:,}", pick=pick),
        lambda pick: phrase("pick above {pick:,}", pick=pick),
        phrase("How often to pick each number"),
        phrase("Number"),
    )
    return _family(game, words, house_bot(TEXTBOOK, partial(_counting, game, 0.5)))


def unique_bid(game: SmallestNumber) -> Family:
    words = Words(
        lambda bid: phrase("bid {bid:,}", bid=bid),
        lambda bid: phrase("bid above {bid:,}", bid=bid),
        phrase("How often to pick each bid"),
        phrase("Bid"),
    )
    return _family(game, words, house_bot(TEXTBOOK))


def _family(game: SmallestNumber, words: Words, textbook: Bot) -> Family:
    def advice(seats: int, policy: Policy) -> list[str]:
        roughly = phrase(
            "In an approximate model of a crowd this large, if everyone plays this way, no one "
            "player can gain by changing alone."
        )
        return [
            *_favourites(words, policy[""].rows[0]),
            roughly if seats > LARGEST_EXACT else NO_LONE_GAIN,
        ]

    return Family(
        solver=Solver(equilibrium, measure),
        bots=[
            textbook,
            Bot("eager", phrase("picks low numbers too often"), partial(_counting, game, 0.6)),
            Bot("patient", phrase("picks high numbers too often"), partial(_counting, game, 0.4)),
            house_bot(PARTNER),
            house_bot(RANDOM, partial(_uniform, game)),
        ],
        move_values=partial(_move_values, game),
        habits=Habits(
            partial(_move_names, words),
            sealed=SealedModel(partial(_coarse, game), partial(payoffs, game)),
        ),
        coaching=_coaching(game, words),
        seat_values=lambda seats, policy: [measure(game, seats, policy).value] * seats,
        advice=advice,
        charts={
            "chances": Chart(
                phrase("Chances"), "picks", {"title": words.chart_title, "across": words.noun}
            )
        },
    )


def _coaching(game: SmallestNumber, words: Words) -> Coaching:
    name = words.exactly

    def deeds(made: Sequence[Move]) -> dict[str, Container[Move]]:
        exactly = {name(number): {number} for number in (favourite(made), 1, 2, 3)}
        above = {words.above(n): range(n + 1, LARGEST_PICK + 1) for n in (2, 3, 5, 10)}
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
        dearer = (as_number(made) - moves[-1]) / game.stake * wins if game.winner_pays_pick else 0
        return MoveValues((*moves, made), np.append(mix, 0), np.append(worth, worth[-1] - dearer))

    return values


def _coarse(game: SmallestNumber, seats: int, node: Node) -> Node:
    """Pads the equilibrium with one more number, which stands for all that it never picks."""
    numbers = min(NUMBERS + 1, game.largest_pick(seats))
    rows = np.pad(node.rows, ((0, 0), (0, numbers - len(node.actions))))
    return Node(tuple(range(1, numbers + 1)), rows)


def _move_names(words: Words, moves: Sequence[Move], groups: Indexes) -> dict[str, slice]:
    numbers = range(1, len(moves))
    exactly = {words.exactly(number): slice(number - 1, number) for number in numbers}
    return exactly | {words.above(number): slice(number, None) for number in numbers[1:]}


def _favourites(words: Words, chances: Floats) -> tuple[str, str]:
    """The favourite numbers, and how high the others go."""
    move, share = words.exactly(1), percent(chances[0])
    if chances[0] >= ALWAYS:
        return phrase("Always {move}.", move=move), phrase(
            "Nothing can undercut it, so a higher number never does better."
        )
    half, most = (int(index) + 1 for index in chances.cumsum().searchsorted([0.5, 0.99]))
    if half > MOST_NAMED:
        first = phrase(
            "Choose at random, and spread out: even 1 gets only {share} of your choices, and "
            "about half are above {half:,}.",
            share=share,
            half=half,
        )
    else:
        others = [
            phrase("{number} about {share}", number=number, share=percent(chance))
            for number, chance in enumerate(chances[1:MOST_NAMED].tolist(), 2)
            if chance > 1e-6
        ]
        mix = listed([phrase("{move} about {share} of the time", move=move, share=share), *others])
        first = phrase("Choose at random: {mix}.", mix=mix)
    if (beyond := float(chances[most:].sum())) > 1e-6:
        return first, phrase(
            "Low numbers are often shared, but high ones get undercut, so go above {most:,} only "
            "{share} of the time.",
            most=most,
            share=percent(beyond),
        )
    return first, phrase(
        "Low numbers are often shared, but high ones get undercut, so never go above {most:,}.",
        most=most,
    )
