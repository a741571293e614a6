"""The equilibrium cut down to what a person can follow: a few ranges of hands, and one digit."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise, starmap
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from engine.amounts import RARE
from engine.game import AnyGame, Move
from engine.phrases import phrase
from engine.policy import Floats, Node
from engine.reading import LONGEST_WORD, BadInput, echo, tidy
from engine.solvers import FEW_HANDS

Runs = list[tuple[range, range]]
"""Digits, each with the places of its moves."""

DIGITS = 10
RANGES = 100
MOST_BANDS, MOST_ON_A_LADDER = 8, 5
MOST_MOVES, NEARLY_ALL = 4, 0.97
# Neighbours are one band if that moves less than this: a hundredth of the hands, by half.
ALIKE = 0.0025
MOST_HANDS_READ = 10_000
_SPELT = {"ace": "a", "king": "k", "queen": "q", "jack": "j"}


class Option(NamedTuple):
    """On these digits: a move, or any from `first` to `last`."""

    digits: range
    first: Move
    last: Move


class Band(NamedTuple):
    hands: range
    options: list[Option]


def bands(game: AnyGame, node: Node) -> list[Band]:
    """The hands in a few ranges, each with its play."""
    rows, values = node.rows, game.hand_values
    if len(rows) > FEW_HANDS:
        ranges = gcd(values, RANGES)
        rows = rows.repeat(lcm(len(rows), ranges) // len(rows), axis=0)
        rows = rows.reshape(ranges, -1, len(node.actions)).mean(axis=1)
    most = MOST_MOVES if len(rows) > 1 else len(node.actions)
    found: list[Band] = []
    for first, end in pairwise(_edges(rows)):
        options = by_digit(node.actions, rows[first:end].mean(axis=0), most)
        is_same = found and found[-1].options == options
        start = found.pop().hands.start if is_same else first * values // len(rows)
        found.append(Band(range(start, end * values // len(rows)), options))
    return found


def _edges(rows: Floats) -> list[int]:
    """Joins the likest neighbours, until few bands are left and no two of them are alike."""
    is_ladder = rows.shape[1] > MOST_MOVES
    shapes, most = (rows.cumsum(axis=1), MOST_ON_A_LADDER) if is_ladder else (rows, MOST_BANDS)
    edges = list(range(len(rows) + 1))
    while len(edges) > 2:
        sizes = np.diff(edges)
        means = np.add.reduceat(shapes, edges[:-1]) / sizes[:, None]
        gaps = np.abs(np.diff(means, axis=0)).max(axis=1)
        costs = gaps**2 * sizes[1:] * sizes[:-1] / (sizes[1:] + sizes[:-1]) / len(rows)
        if len(sizes) <= most and costs.min() > ALIKE:
            break
        del edges[int(costs.argmin()) + 1]
    return edges


def by_digit(moves: Sequence[Move], mix: Floats, most: int = MOST_MOVES) -> list[Option]:
    """Shares the ten digits among the moves, or among runs of them if over `most` matter."""
    is_spread = np.sort(mix)[-most:].sum() < NEARLY_ALL and isinstance(moves[0], int)
    runs = min(_ways_to_cut(mix) if is_spread else (), key=partial(_error, mix), default=None)
    return [
        Option(digits, moves[places[0]], moves[places[-1]])
        for digits, places in runs or _one_by_one(mix)
        if digits
    ]


def _one_by_one(mix: Floats) -> Runs:
    counts, left = np.divmod(DIGITS * mix / mix.sum(), 1)
    counts[np.argsort(-left.round(6), kind="stable")[: DIGITS - int(counts.sum())]] += 1
    ends = [0, *counts.cumsum().astype(int).tolist()]
    return [(range(*digits), range(at, at + 1)) for at, digits in enumerate(pairwise(ends))]


def _ways_to_cut(mix: Floats) -> Iterator[Runs]:
    """The lowest and highest moves stand alone. Those between are cut where a digit ends."""
    below, last = mix.cumsum(), len(mix) - 1
    first, end = round(DIGITS * mix[0]), DIGITS - round(DIGITS * mix[-1])
    top = min(int(below.searchsorted(min(end / DIGITS, below[-2]) - RARE)) + 1, last)
    for count in range(MOST_MOVES):
        for cuts in combinations(range(first + 1, end), count):
            edges = [1, *(int(np.abs(below - cut / DIGITS).argmin()) + 1 for cut in cuts), top]
            digits = starmap(range, pairwise([0, first, *cuts, end, DIGITS]))
            places = [range(1), *starmap(range, pairwise(edges)), range(last, last + 1)]
            if all(places):
                yield list(zip(digits, places, strict=True))


def _error(mix: Floats, runs: Runs) -> float:
    """How far from `mix` someone ends up who chooses evenly within each run."""
    followed = np.zeros_like(mix)
    for digits, places in runs:
        followed[places] += len(digits) / DIGITS / len(places)
    return float(((followed - mix).cumsum() ** 2).sum())


def has_digits(game: AnyGame) -> bool:
    """Whether hands are so many that their last digits say nothing of them, and serve as dice."""
    return game.hand_values % 1_000 == 0


def move_by_digits(game: AnyGame, node: Node, hand: int) -> Move:
    """The move that a hand's last two digits draw from its mix."""
    return node.draw(hand, game.hand_values, (hand % 100 + 0.5) / 100)


def read_hand(game: AnyGame, text: str) -> int:
    """The hand that a person means by `text`: as it is shown, or by its first word."""
    if game.hand_values == 1:
        raise BadInput(
            phrase("Nobody holds a hand in `{game}`, so leave `hand` out.", game=game.key)
        )
    typed = tidy(text[:LONGEST_WORD]).strip("*` ")
    typed = _SPELT.get(typed, typed)
    if decimal := re.fullmatch(r"0?[.,](\d{1,4})", typed):
        typed = f"0.{decimal[1]:0<4}"
    for hand in range(min(game.hand_values, MOST_HANDS_READ)):
        shown = game.hand_text(hand).casefold()
        if typed in (shown, shown.partition(" ")[0]):
            return hand
    lowest, highest = game.hand_text(0), game.hand_text(game.hand_values - 1)
    typed = echo(text)
    if game.hand_values == 2:
        raise BadInput(
            phrase(
                "{typed} is no hand in this game. Type it as you see it: `{lowest}` or "
                "`{highest}`.",
                typed=typed,
                lowest=lowest,
                highest=highest,
            )
        )
    raise BadInput(
        phrase(
            "{typed} is no hand in this game. Type it as you see it: `{lowest}` to `{highest}`.",
            typed=typed,
            lowest=lowest,
            highest=highest,
        )
    )
