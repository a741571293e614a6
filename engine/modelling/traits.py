"""Puts a way of playing into words, by how it differs from the equilibrium."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.family import in_its_setting
from engine.modelling.layout import Layout
from engine.modelling.model import Model
from engine.phrases import phrase
from engine.policy import Floats

ALL = slice(None)
CLEAR, GLARING = 3.0, 5.0
"""Standard errors."""
FAR = 0.2
"""A gap between two shares of hands."""
# A habit of some hands is named only if it is this much clearer than a habit of all.
PLAINER = 1.5
# Where one move is made more, another is made less. What a person does is the easier to follow.
DOING = 1.1


class Trait(NamedTuple):
    action: str
    hands: str
    line: str
    bands: slice
    groups: slice


def clearest_habit(model: Model, least_errors: float = CLEAR) -> str | None:
    """A sentence to the player, if any habit stands clear of chance."""
    clearest, sentence = 0.0, None
    for trait in _traits(model.layout):
        if trait.line not in model.counts:
            continue
        spot, counts = model.layout.spots[trait.line], model.counts[trait.line][trait.bands]
        usual, seen = spot.balanced[trait.bands, trait.groups].sum(axis=1), counts.sum(axis=1)
        if trait.bands == ALL:
            # Hidden hands are guessed to suit the moves, which would explain a habit away.
            usual, seen = spot.arrivals[None] @ usual, seen.sum(keepdims=True)
        excess = counts[:, trait.groups].sum() - seen @ usual
        # The added one keeps a rare move, seen once or twice, from counting as a habit.
        errors = abs(excess) / np.sqrt(seen @ (usual * (1 - usual)) + 1)
        clarity = errors * (PLAINER if trait.bands == ALL else 1) * (DOING if excess > 0 else 1)
        if errors >= least_errors and clarity > clearest:
            hands = "" if _is_of_all_hands(model.counts[trait.line], trait, excess) else trait.hands
            play = in_its_setting(trait.action, hands, model.layout.habits.place(trait.line))
            clearest, sentence = clarity, _sentence(play, excess, abs(excess) > FAR * seen.sum())
    return sentence


def _sentence(play: str, excess: float, is_far: bool) -> str:
    if excess > 0 and is_far:
        return phrase("You {play} far more than a balanced player would.", play=play)
    if excess > 0:
        return phrase("You {play} more than a balanced player would.", play=play)
    if is_far:
        return phrase("You {play} far less than a balanced player would.", play=play)
    return phrase("You {play} less than a balanced player would.", play=play)


def _is_of_all_hands(counts: Floats, trait: Trait, excess: float) -> bool:
    """Whether a trait of some hands is as marked in the others, so that to name them misleads."""
    others = np.delete(counts, trait.bands, axis=0)
    if not others.any():
        return False
    here, there = (
        part[:, trait.groups].sum() / part.sum() for part in (counts[trait.bands], others)
    )
    return bool((here - there) * np.sign(excess) < FAR / 2)


def _traits(layout: Layout) -> Iterator[Trait]:
    for line, spot in layout.spots.items():
        for action, groups in layout.habits.moves(spot.moves, spot.groups).items():
            for hands, bands in _hands(layout, line).items():
                yield Trait(action, hands, line, bands, groups)


def _hands(layout: Layout, line: str) -> dict[str, slice]:
    if np.count_nonzero(layout.chances[layout.spots[line].mover]) == 1:
        return {"": ALL}
    bands = int(layout.bands[-1]) + 1
    third, (low, *middle, high) = max(1, bands // 3), layout.habits.hands
    between = dict.fromkeys(middle, slice(third, bands - third))
    return {"": ALL, low: slice(0, third), **between, high: slice(bands - third, None)}
