"""Blinds: its published lines, and its play in words."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from engine.amounts import RARE, percent
from engine.families import turns
from engine.family import Chart, Coaching, Family
from engine.game import Move
from engine.games.blinds import OPENS, Blinds
from engine.games.turns import name as move_name
from engine.phrases import either, joined, listed, phrase, sentences
from engine.policy import Node, Policy
from engine.solvers.tree import Point

Bands = Sequence[tuple[Move, float]]
"""Each move, and the hand up to which it is played."""

ROCK_RAISES, ROCK_STAYS = 0.1, 0.3
HANDS = (phrase("with strong hands"), phrase("with middling hands"), phrase("with weak hands"))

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
    "limp": phrase("against a limp"),
    "min-raise": phrase("against a min-raise"),
    "triple": phrase("against the big raise"),
    "limp raise": phrase("when your limp is raised"),
    "min-raise raise": phrase("when your min-raise is re-raised"),
    "triple raise": phrase("when your big raise is re-raised"),
}


def family(game: Blinds) -> Family:
    def textbook(point: Point) -> Node:
        return _in_bands(point, PUBLISHED[game.opens, game.reraise][point.line], game.hand_values)

    is_published = (game.opens, game.reraise) in PUBLISHED
    return turns.family(game)._replace(
        bots=turns.bots(game, textbook if is_published else None, _rock),
        habits=turns.habits(
            HANDS,
            lambda line: PLACES.get(line, phrase("as the small blind")),
            {"triple": phrase("triple the big blind"), "limp": phrase("limp in")},
        ),
        coaching=_coaching(game),
        advice=lambda seats, policy: [*_both_blinds(policy), turns.fair_over_a_round(game, policy)],
        charts={"ranges": Chart(phrase("Hand ranges"), "ranges")},
    )


def _coaching(game: Blinds) -> Coaching:
    ways = [way for way in OPENS if game.opens in ("all", way)]
    names: dict[Move, str] = {
        way: phrase("raise to {bet:,}", bet=game.blind * OPENS[way])
        for way in ways
        if way != "limp"
    }

    def name(move: Move) -> str:
        return names.get(move) or move_name(move)

    small = {name("fold"): turns.preferring("fold")}
    for way in ways:
        move = name(way)
        if game.reraise:
            small[phrase("{move} (folding if raised)", move=move)] = turns.preferring(way, "fold")
            small[phrase("{move} (calling if raised)", move=move)] = turns.preferring(way, "call")
        else:
            small[move] = turns.preferring(way)
    big = {}
    for reply in ("fold", "call"):
        words = ["check"] * ("limp" in ways) + [reply] * bool(names)
        big[either(map(name, words))] = turns.preferring("check", reply)
    if game.reraise:
        big[name("raise")] = turns.preferring("raise")
    deeds: dict[str, set[Move]] = {name(move): {move} for move in ("fold", *ways, "call", "check")}
    deeds[name("raise")] = {"raise", *names}
    for reply in ("fold", "call") * ("limp" in ways):
        deeds[either(map(name, ("check", reply)))] = {"check", reply}
    return Coaching(
        name,
        lambda made: deeds,
        partial(turns.replies, game, (small, big)),
        HANDS,
        lambda line: PLACES.get(line, phrase("at the start")),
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
    first = phrase(
        "Low hands are best. The small blind's first move, by share of hands: {mix}.",
        mix=_mix(opening),
    )
    way = max((move for move in opening if move != "fold"), key=opening.__getitem__)
    if way not in policy:
        return first, phrase(
            "The big blind may not raise, so after a limp the hands are simply shown."
        )
    node = policy[way]
    replies = turns.shares(node)
    second = phrase(
        "The big blind's answer to a {move}: {mix}.", move=move_name(way), mix=_mix(replies)
    )
    if RARE <= replies.get("raise", 0) <= 1 - RARE:
        raising = node.rows[:, node.actions.index("raise")]
        if raising[int(np.argmax(raising < 0.5)) :].mean() >= RARE:
            return first, sentences(
                second,
                phrase("It raises with the best hands, and with some weaker ones as bluffs."),
            )
    return first, second


def _mix(shares: Mapping[str, float]) -> str:
    used = [(move, share) for move, share in shares.items() if share >= RARE]
    return listed(joined(" ", [move_name(move), percent(share)]) for move, share in used)
