"""The best counter that fits in a sentence: one plan below some hand, and one from there up."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.coach.decisions import Decision
from engine.family import Replies, Seen
from engine.game import AnyGame
from engine.phrases import phrase
from engine.policy import Node
from engine.solvers import FEW_HANDS

RANGES = 100
CUTS = 20
"""Where hands are many, a counter changes plan at one of this many round values."""
MOST_GUESSED = 0.03
# One plan for all hands is easier to follow, so it need only be nearly as good as two.
NEARLY = 0.95


class Counter(NamedTuple):
    """Columns of `Replies.worth`: one for the ranges below `cut`, and one for the rest."""

    low: int
    high: int
    cut: int = 0

    def wins(self, replies: Replies) -> float:
        """In units a hand."""
        worth = replies.worth
        total = worth[: self.cut, self.low].sum() + worth[self.cut :, self.high].sum()
        return float(total / len(worth))

    def words(self, game: AnyGame, replies: Replies) -> str:
        """As it reads after "can"."""
        if self.high == len(replies.plans):
            return phrase("just play soundly")
        low, high = replies.plans[self.low], replies.plans[self.high]
        if not self.cut:
            return phrase("{move} with every hand", move=high) if len(replies.worth) > 1 else high
        hand = game.hand_text(self.cut * game.hand_values // len(replies.worth))
        return phrase(
            "{low} with a hand below {hand}, and otherwise {high}", low=low, hand=hand, high=high
        )


def best_counter(replies: Replies, par: float) -> Counter | None:
    """Of those that rest on what has been seen. `par` is what the rival's seat is worth anyway."""
    ranges, plans = len(replies.worth), len(replies.plans)
    known = replies.guessed <= MOST_GUESSED
    simple, others = [], [Counter(plans, plans)] if known[-1] else []
    has_a_say = np.ptp(replies.worth, axis=1).max() > 1e-6  # Else the rival never gets to move.
    if has_a_say and known[:-1].any():
        # Rounded, so that of plans that tie the first is taken: it risks the least.
        below = np.where(known, replies.worth, 0)[:, :-1].cumsum(axis=0) / ranges
        barred = np.where(known[:-1], 0, -np.inf)
        lows, highs = (
            (part.round(5) + barred).argmax(axis=1).tolist() for part in (below, below[-1] - below)
        )
        simple = [Counter(lows[-1], lows[-1])]
        step = 1 if ranges <= FEW_HANDS else ranges // CUTS
        cuts = [Counter(lows[cut - 1], highs[cut - 1], cut) for cut in range(step, ranges, step)]
        others = [each for each in cuts if each.low != each.high] + others

    def merit(counter: Counter) -> float:
        return round((counter.wins(replies) - par) * (1 if counter in simple else NEARLY), 5)

    return max(simple + others, key=merit, default=None)


def play_seen(game: AnyGame, decisions: Iterable[Decision], fewest: int) -> Seen:
    """At each point met `fewest` times: every hand plays as the nearest that was held there."""
    points = defaultdict(list)
    for each in decisions:
        points[each.view.line, each.view.stage].append(each)
    return {point: _nearest(game, made) for point, made in points.items() if len(made) >= fewest}


def _nearest(game: AnyGame, decisions: list[Decision]) -> Node:
    ranges = 1 if decisions[0].view.hand is None else min(RANGES, game.hand_values)
    moves = dict.fromkeys([*decisions[0].moves, *(each.made for each in decisions)])
    columns = {move: at for at, move in enumerate(moves)}
    counts = np.zeros((ranges, len(columns)))
    for each in decisions:
        counts[(each.view.hand or 0) * ranges // game.hand_values, columns[each.made]] += 1
    held = np.flatnonzero(counts.any(axis=1))
    gaps = np.abs(np.arange(ranges)[:, None] - held)
    rows = (gaps == gaps.min(axis=1, keepdims=True)) @ counts[held]
    # Someone who keeps making new moves may make any next, so no counter can just top the highest.
    novelty = np.count_nonzero(counts.sum(axis=0) == 1) / len(decisions) / (len(decisions) + 1)
    rows = (1 - novelty) * rows / rows.sum(axis=1, keepdims=True) + novelty / len(moves)
    if game.hand_values == 2:  # A loser says nothing of a winner.
        rows *= counts.any(axis=1, keepdims=True)
    return Node(tuple(moves), rows)
