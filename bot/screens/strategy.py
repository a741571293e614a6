"""A policy in words: thresholds and frequencies."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.game import AnyGame
from engine.solvers.policy import Floats, Node, Policy

RARE = 0.0005
MOST_NAMED = 6


def policy_lines(game: AnyGame, policy: Policy) -> Iterator[str]:
    for line, node in policy.items():
        if len(policy) > 1:
            yield f"After {line}:" if line else "At the start:"
        if len(node.rows) == 1:
            yield from (f"  {move}: {chance:.3%}" for move, chance in _used(node, node.rows[0]))
            continue
        for first, last in pairwise(_edges(node)):
            low, high = (edge * game.hand_values // len(node.rows) for edge in (first, last))
            hands = " to ".join(dict.fromkeys(map(game.hand_text, (low, high - 1))))
            yield f"  {hands}: {_mix_text(node, node.rows[first:last].mean(axis=0))}"


def _edges(node: Node) -> list[int]:
    """Where to cut the hands: at the thresholds if they are few, else into tenths."""
    rows = node.rows
    used = rows > 0.02
    changes = np.flatnonzero((used[1:] != used[:-1]).any(axis=1)) + 1
    if len(changes) > 15:
        pure_from = np.flatnonzero(rows[:, -1] < 0.999)[-1:] + 1
        changes = np.union1d(np.arange(1, 10) * len(rows) // 10, pure_from)
        changes = changes[changes <= pure_from.max(initial=0)]
    return sorted({0, *changes.tolist(), len(rows)})


def _used(node: Node, mix: Floats) -> list[tuple[int | str, float]]:
    return [each for each in zip(node.actions, mix.tolist(), strict=True) if each[1] >= RARE]


def _mix_text(node: Node, mix: Floats) -> str:
    used = _used(node, mix)
    if len(used) == 1:
        return f"always {used[0][0]}"
    if len(used) <= MOST_NAMED:
        return ", ".join(f"{move} ({chance:.1%})" for move, chance in used)
    low, middle, high = (node.actions[i] for i in mix.cumsum().searchsorted([0.1, 0.5, 0.9]))
    return (
        f"{node.actions[0]} ({mix[0]:.0%}), {node.actions[-1]} ({mix[-1]:.0%}), the rest in "
        f"between; typically {middle}, and four times in five from {low} to {high}"
    )
