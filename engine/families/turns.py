"""Fixed styles for the turn-based games. Moves always come most passive first."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from engine.game import Move, TurnBased
from engine.games.blinds import Blinds
from engine.games.clairvoyant import CLAIRVOYANT, Clairvoyant
from engine.policy import Floats, Node, Policy
from engine.solvers.tree import Point, public_tree

Bands = Sequence[tuple[Move, float]]
"""Each move, and the hand up to which it is played."""

ROCK_RAISES, ROCK_STAYS = 0.1, 0.3

BLINDS_LINES: Mapping[tuple[str, bool], Mapping[str, Bands]] = {
    ("limp", False): {"": [("limp", 3 / 4), ("fold", 1)]},
    ("min-raise", False): {
        "": [("min-raise", 2 / 3), ("fold", 1)],
        "min-raise": [("call", 1 / 2), ("fold", 1)],
    },
    ("limp", True): {
        "": [("limp", 2 / 3), ("fold", 1)],
        "limp": [("raise", 1 / 6), ("check", 2 / 3), ("raise", 3 / 4), ("check", 1)],
        "limp raise": [("call", 1 / 3), ("fold", 1)],
    },
    # As published, flaws and all: finding them is the point of playing it.
    ("min-raise", True): {
        "": [("min-raise", 0.592), ("fold", 1)],
        "min-raise": [
            ("raise", 1 / 9),
            ("call", 4 / 9),
            ("fold", 0.571),
            ("raise", 0.592),
            ("fold", 1),
        ],
        "min-raise raise": [("call", 0.21), ("fold", 1)],
    },
}
"""By `opens` and `reraise`."""

CLAIRVOYANT_BLUFFS = {"": 4 / 9, "bet call": 3 / 8, "check": 1 / 6}
"""The share of her losers that she bets, in the default game. He calls half of all bets."""


def maniac(game: TurnBased[Any]) -> Policy:
    return {
        point.line: _whatever_the_hand(game, point, np.eye(len(point.after))[-1])
        for point in _choices(game)
    }


def uniform(game: TurnBased[Any]) -> Policy:
    return {
        point.line: _whatever_the_hand(game, point, np.ones(len(point.after)) / len(point.after))
        for point in _choices(game)
    }


def rock(game: TurnBased[Any]) -> Policy:
    """It never bluffs, and believes that nobody else does."""
    if isinstance(game, Clairvoyant):
        return {point.line: _bluff_or_call(point, 0, 0) for point in _choices(game)}
    policy = {}
    for point in _choices(game):
        moves = list(point.after)
        cheapest = next(move for move in moves if move != "fold")
        bands = [(moves[-1], ROCK_RAISES), (cheapest, ROCK_STAYS), (moves[0], 1)]
        policy[point.line] = _in_bands(point, bands, ranges=10)
    return policy


def textbook(game: TurnBased[Any]) -> Policy | None:
    """The published line for these options, if there is one."""
    if isinstance(game, Blinds) and (lines := BLINDS_LINES.get((game.opens, game.reraise))):
        return {
            point.line: _in_bands(point, lines[point.line], game.hand_values)
            for point in _choices(game)
        }
    if game == Clairvoyant(ante=game.unit):
        return {
            point.line: _bluff_or_call(point, CLAIRVOYANT_BLUFFS.get(point.line, 0), 1 / 2)
            for point in _choices(game)
        }
    return None


def _choices(game: TurnBased[Any]) -> list[Point]:
    return [point for point in public_tree(game).points() if len(point.after) > 1]


def _whatever_the_hand(game: TurnBased[Any], point: Point, mix: Floats) -> Node:
    holds_card = isinstance(game, Clairvoyant) and point.mover == CLAIRVOYANT
    return Node(tuple(point.after), np.tile(mix, (game.hand_values if holds_card else 1, 1)))


def _bluff_or_call(point: Point, bluff: float, call: float) -> Node:
    rows = [[1 - bluff, bluff], [0, 1]] if point.mover == CLAIRVOYANT else [[1 - call, call]]
    return Node(tuple(point.after), np.array(rows, dtype=np.float64))


def _in_bands(point: Point, bands: Bands, ranges: int) -> Node:
    moves = tuple(point.after)
    columns = np.array([moves.index(move) for move, _ in bands])
    places = np.searchsorted([end for _, end in bands], (np.arange(ranges) + 0.5) / ranges)
    return Node(moves, np.eye(len(moves))[columns[places]])
