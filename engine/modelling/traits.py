"""Puts a way of playing into words, by how it differs from the equilibrium."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.modelling.layout import MOST_SINGLE_MOVES, Layout, reaches, tally
from engine.modelling.model import Model
from engine.policy import Policy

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
    words: str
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
            how = "far " * bool(abs(excess) > FAR * seen.sum()) + ("more" if excess > 0 else "less")
            clearest, sentence = clarity, f"You {trait.words} {how} than a balanced player would."
    return sentence


def counter_in_words(layout: Layout, counter: Policy, player: Policy) -> str:
    """The one or two things that `counter` most often does where the equilibrium would not."""
    changes = {}
    for line, node in counter.items():
        spot, traffic = layout.spots[line], layout.chances[0]
        if layout.root:
            own = {at: counter[at] for at in counter if layout.spots[at].mover == spot.mover}
            reach = reaches(layout.root, layout.chances, {**player, **own})[line]
            traffic = reach[spot.mover] * reach[1 - spot.mover].sum()
        changes[line] = tally(traffic[:, None] * (node.rows - spot.rows), layout.bands, spot.groups)

    def extra(trait: Trait) -> float:
        return float(changes[trait.line][trait.bands, trait.groups].sum())

    # Advice should name the hands that it is for, if there are any.
    traits = [
        trait
        for trait in _traits(layout)
        if trait.line in changes and (trait.bands != ALL or len(_hands(layout, trait.line)) == 1)
    ]
    first = max(traits, key=extra)
    second = max([trait for trait in traits if not _overlap(trait, first)], key=extra)
    words = first.words + f", and {second.words}," * (extra(second) > extra(first) / 3)
    return f"A rival would {words.replace('your', 'their')} more often than a balanced player does."


def _overlap(one: Trait, other: Trait) -> bool:
    groups = range(MOST_SINGLE_MOVES)
    return one.line == other.line and bool({*groups[one.groups]} & {*groups[other.groups]})


def _traits(layout: Layout) -> Iterator[Trait]:
    for line, spot in layout.spots.items():
        for action, groups in layout.habits.moves(spot.moves, spot.groups).items():
            for hands, bands in _hands(layout, line).items():
                words = " ".join(filter(None, [action, hands, layout.habits.place(line)]))
                yield Trait(words, line, bands, groups)


def _hands(layout: Layout, line: str) -> dict[str, slice]:
    if np.count_nonzero(layout.chances[layout.spots[line].mover]) == 1:
        return {"": ALL}
    bands = int(layout.bands[-1]) + 1
    third, (low, *middle, high) = max(1, bands // 3), layout.habits.hands
    between = dict.fromkeys(middle, slice(third, bands - third))
    return {"": ALL, low: slice(0, third), **between, high: slice(bands - third, None)}
