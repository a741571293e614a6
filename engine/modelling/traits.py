"""Puts a way of playing into words, by how it differs from the equilibrium."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.games.blinds import Blinds
from engine.games.clairvoyant import Clairvoyant
from engine.games.clock import Clock
from engine.games.smallest_number import SmallestNumber
from engine.games.unique_bid import UniqueBid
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

BLINDS_MOVES = {"triple": "triple the big blind", "limp": "limp in"}
BLINDS_LINES = {
    "limp": "against a limp",
    "min-raise": "against a min-raise",
    "triple": "against the big raise",
    "limp raise": "when your limp is raised",
    "min-raise raise": "when your min-raise is re-raised",
    "triple raise": "when your big raise is re-raised",
}
STREETS = ("first", "second", "third")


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
    for line in layout.spots:
        for action, groups in _actions(layout, line).items():
            for hands, bands in _hands(layout, line).items():
                words = " ".join(filter(None, [action, hands, _place(layout, line)]))
                yield Trait(words, line, bands, groups)


def _actions(layout: Layout, line: str) -> dict[str, slice]:
    game, spot = layout.game, layout.spots[line]
    if layout.root:
        names = [BLINDS_MOVES.get(str(move), str(move)) for move in spot.moves]
        return {name: slice(place, place + 1) for place, name in enumerate(names)}
    if isinstance(game, SmallestNumber):
        verb = "bid" if isinstance(game, UniqueBid) else "pick"
        numbers = range(1, len(spot.moves))
        exactly = {f"{verb} {number}": slice(number - 1, number) for number in numbers}
        return exactly | {f"{verb} above {number}": slice(number, None) for number in numbers[1:]}
    clock, last = isinstance(game, Clock), int(spot.groups[-1])
    actions = {
        "drop at the first price" if clock else "bet only the ante": slice(0, 1),
        "stay in to the end" if clock else "go all-in": slice(last, None),
    }
    for groups in (slice(1, (last + 1) // 2), slice((last + 1) // 2, last)):
        inside = (groups.start <= spot.groups) & (spot.groups < groups.stop)
        if bets := [spot.moves[rung] for rung in np.flatnonzero(inside)]:
            span = f"{bets[0]:,}" + f" to {bets[-1]:,}" * (len(bets) > 1)
            actions[f"drop at {span}" if clock else f"bet {span}"] = groups
    return actions


def _hands(layout: Layout, line: str) -> dict[str, slice]:
    bands = int(layout.bands[-1]) + 1
    if np.count_nonzero(layout.chances[layout.spots[line].mover]) == 1:
        return {"": ALL}
    if isinstance(layout.game, Clairvoyant):
        return {"": ALL, "with a loser": slice(0, 1), "with a winner": slice(1, 2)}
    third = max(1, bands // 3)
    low, high = ("strong", "weak") if isinstance(layout.game, Blinds) else ("weak", "strong")
    return {
        "": ALL,
        f"with {low} hands": slice(0, third),
        "with middling hands": slice(third, bands - third),
        f"with {high} hands": slice(bands - third, None),
    }


def _place(layout: Layout, line: str) -> str:
    if isinstance(layout.game, Blinds):
        return BLINDS_LINES.get(line, "as the small blind")
    if isinstance(layout.game, Clairvoyant) and layout.game.streets > 1:
        past = [move for move in line.split() if move != "bet"]
        after = f" after a {' and a '.join(past)}" if past else ""
        return f"on the {STREETS[len(past)]} street{after}"
    return ""
