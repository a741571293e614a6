"""The clairvoyant: its published line, and its play in words."""

from functools import partial

import numpy as np

from engine.amounts import percent
from engine.families import turns
from engine.family import Chart, Coaching, Family
from engine.games.clairvoyant import CLAIRVOYANT, LOSER, WINNER, Clairvoyant
from engine.games.turns import after, name
from engine.phrases import joined, phrase
from engine.policy import Node, Policy
from engine.solvers.tree import Point

PUBLISHED_BLUFFS = {"": 4 / 9, "bet call": 3 / 8, "check": 1 / 6}
"""The share of her losers that she bets, in the default game. He calls half of all bets."""
STREETS = (
    phrase("on the first street"),
    phrase("on the second street"),
    phrase("on the third street"),
)
CARDS = (phrase("with a loser"), phrase("with a winner"))


def family(game: Clairvoyant) -> Family:
    def place(line: str) -> str:
        past = [move for move in line.split() if move != "bet"]
        street = STREETS[len(past)] if game.streets > 1 else ""
        return joined(" ", [street, after(past)])

    is_published = game == Clairvoyant(ante=game.ante)
    return turns.family(game)._replace(
        bots=turns.bots(game, _textbook if is_published else None, _rock),
        habits=turns.habits(CARDS, place, {}),
        coaching=Coaching(
            name,
            lambda made: {name(move): {move} for move in ("bet", "fold", "call")},
            partial(turns.replies, game, _plans(game)),
            CARDS,
            place,
        ),
        advice=lambda seats, policy: [*_first_bet(policy), turns.fair_over_a_round(game, policy)],
        charts={
            "value": Chart(phrase("Her value"), "value"),
            "frequencies": Chart(phrase("Bets and calls"), "frequencies"),
        },
    )


def _plans(game: Clairvoyant) -> tuple[dict[str, turns.Style], dict[str, turns.Style]]:
    def until_a_call(point: Point) -> Node:
        first = "call" not in point.line
        return _bluff_or_call(point, first, first)

    hers = {
        phrase("bet every winner and never bluff"): _rock,
        phrase("always bet"): turns.preferring("bet"),
    }
    his = {phrase("fold to every bet"): _rock, phrase("call every bet"): turns.preferring("call")}
    if game.streets > 1:
        hers[phrase("always bet, but give up a bluff once it is called")] = until_a_call
        his[phrase("call one bet, but fold to a second")] = until_a_call
    return hers, his


def _textbook(point: Point) -> Node:
    return _bluff_or_call(point, PUBLISHED_BLUFFS.get(point.line, 0), 1 / 2)


def _rock(point: Point) -> Node:
    """It never bluffs, and believes that nobody else does."""
    return _bluff_or_call(point, 0, 0)


def _bluff_or_call(point: Point, bluff: float, call: float) -> Node:
    rows = [[1 - bluff, bluff], [0, 1]] if point.mover == CLAIRVOYANT else [[1 - call, call]]
    return Node(tuple(point.after), np.array(rows, dtype=np.float64))


def _first_bet(policy: Policy) -> tuple[str, str]:
    bet = policy[""].actions.index("bet")
    winners, losers = (float(policy[""].mix(card, 2)[bet]) for card in (WINNER, LOSER))
    calls = turns.shares(policy["bet"])["call"]
    first = phrase(
        "At the start the clairvoyant bets {winners} of her winners and bluffs with {losers} of "
        "her losers, so a bet does not give her card away.",
        winners=percent(winners),
        losers=percent(losers),
    )
    if calls < 1e-6:
        return first, phrase("The defender always folds to that bet: a call cannot pay for itself.")
    return first, (
        phrase(
            "The defender calls that bet at random, {share} of the time: just often enough that "
            "more bluffing would not pay.",
            share=percent(calls),
        )
    )
