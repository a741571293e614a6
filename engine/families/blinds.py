"""Blinds: its published lines, and its play in words."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from engine.amounts import RARE, percent
from engine.families import turns
from engine.family import Chart, Coaching, Family
from engine.game import Move
from engine.games.blinds import OPENS, Blinds
from engine.games.pots import listed
from engine.policy import Node, Policy
from engine.solvers.tree import Point

Bands = Sequence[tuple[Move, float]]
"""Each move, and the hand up to which it is played."""

ROCK_RAISES, ROCK_STAYS = 0.1, 0.3
HANDS = ("with strong hands", "with middling hands", "with weak hands")

PUBLISHED: Mapping[tuple[str, bool], Mapping[str, Bands]] = {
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

PLACES = {
    "limp": "against a limp",
    "min-raise": "against a min-raise",
    "triple": "against the big raise",
    "limp raise": "when your limp is raised",
    "min-raise raise": "when your min-raise is re-raised",
    "triple raise": "when your big raise is re-raised",
}


def family(game: Blinds) -> Family:
    def textbook(point: Point) -> Node:
        return _in_bands(point, PUBLISHED[game.opens, game.reraise][point.line], game.hand_values)

    is_published = (game.opens, game.reraise) in PUBLISHED
    return turns.family(game)._replace(
        bots=turns.bots(game, textbook if is_published else None, _rock),
        habits=turns.habits(
            HANDS,
            lambda line: PLACES.get(line, "as the small blind"),
            {"triple": "triple the big blind", "limp": "limp in"},
        ),
        coaching=_coaching(game),
        advice=lambda seats, policy: [*_both_blinds(policy), turns.fair_over_a_round(game, policy)],
        charts={"ranges": Chart("Hand ranges", "ranges")},
    )


def _coaching(game: Blinds) -> Coaching:
    ways = [way for way in OPENS if game.opens in ("all", way)]
    names: dict[Move, str] = {
        way: f"raise to {game.blind * OPENS[way]:,}" for way in ways if way != "limp"
    }

    def name(move: Move) -> str:
        return names.get(move, str(move))

    small = {"fold": turns.preferring("fold")}
    for way in ways:
        if game.reraise:
            small[f"{name(way)} (folding if raised)"] = turns.preferring(way, "fold")
            small[f"{name(way)} (calling if raised)"] = turns.preferring(way, "call")
        else:
            small[name(way)] = turns.preferring(way)
    big = {}
    for move in ("fold", "call"):
        words = ["check"] * ("limp" in ways) + [move] * bool(names)
        big[" or ".join(words)] = turns.preferring("check", move)
    if game.reraise:
        big["raise"] = turns.preferring("raise")
    deeds: dict[str, set[Move]] = {name(move): {move} for move in ("fold", *ways, "call", "check")}
    deeds["raise"] = {"raise", *names}
    deeds |= {f"check or {move}": {"check", move} for move in ("fold", "call") if "limp" in ways}
    return Coaching(
        name,
        lambda made: deeds,
        partial(turns.replies, game, (small, big)),
        HANDS,
        lambda line: PLACES.get(line, "at the start"),
    )


def _rock(point: Point) -> Node:
    moves = list(point.after)
    cheapest = next(move for move in moves if move != "fold")
    return _in_bands(point, [(moves[-1], ROCK_RAISES), (cheapest, ROCK_STAYS), (moves[0], 1)], 10)


def _in_bands(point: Point, bands: Bands, ranges: int) -> Node:
    moves = tuple(point.after)
    columns = np.array([moves.index(move) for move, _ in bands])
    places = np.searchsorted([end for _, end in bands], (np.arange(ranges) + 0.5) / ranges)
    return Node(moves, np.eye(len(moves))[columns[places]])


def _both_blinds(policy: Policy) -> tuple[str, str]:
    opening = turns.shares(policy[""])
    words = {"limp": "just matches the big blind with", "fold": "folds"}
    parts = [
        f"{words.get(move, f'{move}s with')} {percent(share)}"
        for move, share in opening.items()
        if share >= RARE
    ]
    first = f"Low hands are best: the small blind {listed([f'{parts[0]} of hands', *parts[1:]])}."
    way = max((move for move in opening if move != "fold"), key=opening.__getitem__)
    if way not in policy:
        return first, "The big blind may not raise, so after a limp the hands are simply shown."
    node = policy[way]
    replies = {move: share for move, share in turns.shares(node).items() if share >= RARE}
    if len(replies) == 1:
        return first, f"After a {way}, the big blind always {next(iter(replies))}s."
    parts = [f"{move}s {percent(share)}" for move, share in replies.items()]
    bluffs = ""
    if "raise" in replies:
        raising = node.rows[:, node.actions.index("raise")]
        if raising[int(np.argmax(raising < 0.5)) :].mean() >= RARE:
            bluffs = ", raising with the best hands and with some weaker ones as bluffs"
    return first, f"After a {way}, the big blind {listed(parts)} of the time{bluffs}."
