"""Castles: its equilibrium, three bots with a plan that gives them away, and its chart."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, permutations

import numpy as np

from engine.families import NO_LONE_GAIN, castle_coaching, castle_reads
from engine.family import Bot, Chart, Family, Learner, Pages
from engine.games.castles import Castles, Plan, marched
from engine.opponents import TEXTBOOK, house_bot
from engine.phrases import phrase
from engine.policy import Node, Policy, Solver
from engine.solvers import castle_flows, castle_replies

_ADVICE = (
    phrase("Any one plan can be beaten, so keep changing yours."),
    phrase("Take a castle by a little, or give it up: a near miss wastes every troop there."),
    NO_LONE_GAIN,
)
_AVERAGES = {"title": phrase("Troops at each castle, on average"), "across": phrase("Castle")}


def family(game: Castles) -> Family:
    return Family(
        solver=Solver(castle_flows.equilibrium, castle_replies.measure),
        bots=[
            house_bot(TEXTBOOK, partial(_near, game.in_proportion(game.worth))),
            Bot("sentry", phrase("guards every castle alike"), partial(_near, game.even)),
            Bot(
                "besieger",
                phrase("wants only the richest castles"),
                partial(_near, game.in_proportion(_richest(game.worth))),
            ),
        ],
        move_values=partial(castle_coaching.move_values, game),
        learner=Learner(
            partial(castle_reads.observe, game),
            partial(castle_reads.move, game),
            partial(castle_reads.noticed, game),
        ),
        pages=Pages(partial(castle_coaching.strategy, game), partial(castle_coaching.review, game)),
        advice=lambda seats, policy: _ADVICE,
        charts={"troops": Chart(phrase("Troops"), "parts", _AVERAGES)},
    )


def _richest(worth: Sequence[int]) -> list[int]:
    """Marks the fewest castles that hold most of the points."""
    ranked = sorted(worth, reverse=True)
    held = zip(ranked, accumulate(ranked), strict=True)
    least = next(each for each, total in held if 2 * total > sum(worth))
    return [int(each >= least) for each in worth]


def _near(plan: Plan, seats: int) -> Policy:
    """A favourite plan a third of the time, and otherwise that plan with one troop moved."""
    manned = [castle for castle, troops in enumerate(plan) if troops]
    others = [marched(plan, 1, *pair) for pair in permutations(manned, 2)]
    weights = np.array([[len(others) / 2 or 1, *[1] * len(others)]])
    return {"": Node((plan, *others), weights / weights.sum())}
