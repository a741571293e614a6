"""How a player's habits could be exploited, and by how much."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.game import AnyGame, View
from engine.modelling.layout import layout_of
from engine.modelling.model import Model
from engine.modelling.response import best_response
from engine.modelling.scoring import gains
from engine.modelling.traits import clearest_habit, counter_in_words
from engine.policy import Node, Policy

FEWEST_HANDS = 30
STUDIED_FIRST = 0.25
REFITS = 6
# Student's t for 95%, at the fewest hands that are ever scored.
STANDARD_ERRORS = 2.08


class Leak(NamedTuple):
    habit: str
    counter: str
    gain: float
    """What the counter gains a hand over equilibrium play, in the game's unit."""
    low: float
    high: float
    """With `low`, a 95% interval."""


def find_leak(game: AnyGame, seats: int, equilibrium: Policy, views: Sequence[View]) -> Leak | None:
    """From one player's own views of finished hands. None if no leak can be told from noise.

    A counter flatters itself on the hands that it was fitted to, so each hand is scored against
    one fitted only to the hands before it. The gain is thus what a rival could really have learnt
    to take, with any other seats at equilibrium. One who knew the player fully could take more.
    """
    if len(views) < FEWEST_HANDS:
        return None
    layout = layout_of(game, seats, equilibrium)
    model, scores = Model(layout), []
    edges = np.linspace(STUDIED_FIRST * len(views), len(views), REFITS + 1).astype(int)
    for first, end in pairwise([0, *edges]):
        if first:
            scores += gains(layout, _counter(model), views[first:end], views)
        for view in views[first:end]:
            model.learn(view, view.seat or 0)
    gain = float(np.mean(scores))
    margin = STANDARD_ERRORS * float(np.std(scores, ddof=1) / np.sqrt(len(scores)))
    habit = clearest_habit(model)
    if habit is None or gain <= margin:
        return None
    counter = counter_in_words(layout, _counter(model), model.policy(0) | model.policy(1))
    return Leak(habit, counter, gain, gain - margin, gain + margin)


def _counter(model: Model) -> dict[str, Node]:
    """The best response to the player, from whichever seat faces them."""
    layout = model.layout
    if layout.root:
        first, second = (best_response(layout, seat, [model.policy(1 - seat)]) for seat in (0, 1))
        return first | second
    return best_response(layout, 0, [model.policy(), *[layout.balanced()] * (layout.seats - 2)])
