"""What the shark learns in split or steal: whose promises mean what, and whom a threat scares.

A read counts a rival's choices by their promise, and by whether anyone else promised to steal.
Three accounts of those counts are weighed by how well each foretold them: the rival plays the
equilibrium, goes by their own promise, or heeds threats as well.
"""

from collections.abc import Mapping, Sequence
from math import lgamma, prod
from typing import NamedTuple

import numpy as np

from engine.family import Read
from engine.game import Ask, Move, View
from engine.games.split_or_steal import MOVES, PROMISE, SPLIT, STEAL, conduct, promises
from engine.phrases import phrase
from engine.policy import Floats, Policy
from engine.solvers.lone_thief import steal_chance, worth

PRIOR = (0.7, 0.2, 0.1)
FADE = 0.99
"""What is left of a count after each hand, since people change."""
EAGERNESS = 5
"""How far a move's chance rises for each stake by which it beats the other."""
CURIOSITY = 0.5
"""The least chance of either promise. It falls as rivals are seen both calm and threatened."""
SURE = 0.98
CLEAR = 0.8
"""A choice made this often is a habit."""


class Rival(NamedTuple):
    steals: Floats
    """Their chance of stealing: by their promise, and then by whether they are threatened."""
    threatens: float
    """Their chance of promising to steal."""
    weights: Floats
    """The chance of each of the three accounts."""

    def steal_chance(self, said: Sequence[Move | None], seat: int) -> float:
        """`said` is every seat's promise, and `seat` is theirs."""
        by_promise = self.steals[:, int(is_threatened(said, seat))]
        if (promise := said[seat]) is None:
            return float(by_promise @ [1 - self.threatens, self.threatens])
        return float(by_promise[MOVES.index(promise)])


def is_threatened(said: Sequence[Move | None], seat: int) -> bool:
    return said.count(STEAL) > (said[seat] == STEAL)


def observe(seats: int, equilibrium: Policy, read: Read, end: View, rival: int) -> Read:
    """It learns nothing from a hand in which the rival's time ran out."""
    promise, choice, has_chosen = conduct(end)[rival]
    if promise is None or not has_chosen:
        return read
    counts = FADE * _counts(read)
    counts[MOVES.index(promise), int(is_threatened(promises(end), rival)), MOVES.index(choice)] += 1
    return {"counts": counts.round(3).tolist()}


def move(
    seats: int,
    equilibrium: Policy,
    reads: Mapping[int, Read],
    view: View,
    ask: Ask,
    fraction: float,
) -> Move:
    """The equilibrium's mix, tilted toward whichever move its reads favour."""
    usual = steal_chance(equilibrium)
    rivals = {at: _rival(reads.get(at, {}), usual) for at in range(seats) if at != view.seat}
    if view.line == PROMISE:
        seen = sum(_counts(reads.get(at, {})).sum(axis=(0, 2)) for at in rivals)
        least = min(usual, CURIOSITY / (1 + np.min(seen) / len(rivals)))
        chance = np.clip(usual + EAGERNESS * _gain_from_a_threat(rivals), least, 1 - least)
    else:
        split, steal = _worth(rivals, promises(view))
        chance = usual + EAGERNESS * (steal - split)
    return STEAL if fraction < chance else SPLIT


def noticed(seats: int, equilibrium: Policy, read: Read) -> str | None:
    counts, rival = _counts(read), _rival(read, steal_chance(equilibrium))
    if 1 - rival.weights[0] < SURE:
        return None
    calm, threatened = _steal_rates(counts.sum(axis=0))
    if rival.weights[2] > CLEAR and calm > 0.5 > threatened:
        return phrase("You steal when all is calm, and back down when someone threatens to.")
    after_split, after_steal = _steal_rates(counts.sum(axis=1))
    habits = [
        (
            min(1 - after_split, after_steal),
            phrase("You do what you promise, so all can see it coming."),
        ),
        (min(after_split, 1 - after_steal), phrase("You do the opposite of what you promise.")),
        (after_split, phrase("When you promise to split, you steal.")),
        (after_steal, phrase("When you promise to steal, you mean it.")),
        (1 - after_steal, phrase("When you promise to steal, it is a bluff.")),
        (1 - after_split, phrase("When you promise to split, you mean it.")),
    ]
    return next((words for rate, words in habits if rate > CLEAR), None)


def _counts(read: Read) -> Floats:
    """By promise, threat and choice."""
    return np.array(read["counts"]) if read else np.zeros((2, 2, 2))


def _steal_rates(counts: Floats) -> Floats:
    """Near a half where little has been seen, so that it passes for no habit."""
    rates: Floats = (counts[:, 1] + 1) / (counts.sum(axis=1) + 2)
    return rates


def _rival(read: Read, usual: float) -> Rival:
    counts, mix = _counts(read), np.array([1 - usual, usual])
    by_promise = counts.sum(axis=1, keepdims=True)
    fits = [counts.sum(axis=(0, 1)) @ np.log(mix), _fit(by_promise, usual), _fit(counts, usual)]
    weights = np.array(PRIOR) * np.exp(np.array(fits) - max(fits))
    weights /= weights.sum()
    steals = weights[0] * usual + sum(
        weight * (seen[..., 1] + usual) / (seen.sum(axis=-1) + 1)
        for weight, seen in zip(weights[1:], (by_promise, counts), strict=True)
    )
    return Rival(steals, (counts[1].sum() + usual) / (counts.sum() + 1), weights)


def _fit(counts: Floats, usual: float) -> float:
    """The log chance of these choices, if each pair of counts has its own rate: a beta-binomial."""
    return sum(
        lgamma(splits + 1 - usual) + lgamma(steals + usual) - lgamma(splits + steals + 1)
        - lgamma(1 - usual) - lgamma(usual)
        for splits, steals in counts.reshape(-1, 2).tolist()
    )  # fmt: skip


def _worth(rivals: Mapping[int, Rival], said: Sequence[Move | None]) -> Floats:
    return worth([rival.steal_chance(said, seat) for seat, rival in rivals.items()])


def _gain_from_a_threat(rivals: Mapping[int, Rival]) -> float:
    """In stakes. Once two rivals threaten, all are threatened, so only the other cases count."""
    seats, gain = range(len(rivals) + 1), 0.0
    for loud in (None, *rivals):
        chance = prod(
            rival.threatens if seat == loud else 1 - rival.threatens
            for seat, rival in rivals.items()
        )
        without = [STEAL if seat == loud else SPLIT for seat in seats]
        with_it = [without[seat] if seat in rivals else STEAL for seat in seats]
        gain += chance * (_worth(rivals, with_it).max() - _worth(rivals, without).max())
    return gain
