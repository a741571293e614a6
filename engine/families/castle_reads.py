"""What the shark learns of a rival in castles.

A read holds the rival's latest `plans`, and for each, what the best reply to the earlier ones `won`
from it. Nothing wins on average from the equilibrium, so a run of wins is proof of a habit.
"""

from collections.abc import Mapping
from math import hypot

import numpy as np

from engine import amounts
from engine.family import Read
from engine.game import Ask, Move, View
from engine.games.castles import Castles, sides
from engine.phrases import phrase
from engine.policy import Floats, Policy
from engine.solvers.castle_replies import best_plan, expected, gains, garrisons, garrisons_of

MEMORY = 40
PRIOR_PLANS = 2
"""The equilibrium counts as so many plans seen."""
TO_ACT, TO_SPEAK = 2, 2.8  # In standard errors.


def observe(
    game: Castles, seats: int, equilibrium: Policy, read: Read, view: View, rival: int
) -> Read:
    plan, _ = sides(view, rival)
    reply = best_plan(gains(game, _guess(game, equilibrium, read)))
    won = game.margin(reply, plan) if read else 0
    return {
        "plans": [*read.get("plans", ()), list(plan)][-MEMORY:],
        "won": [*read.get("won", ()), won][-MEMORY:],
    }


def move(
    game: Castles,
    seats: int,
    equilibrium: Policy,
    reads: Mapping[int, Read],
    view: View,
    ask: Ask,
    fraction: float,
) -> Move:
    readable = [read for read in reads.values() if _evidence(read) >= TO_ACT]
    if not readable:
        return equilibrium[""].draw(None, 1, fraction)
    theirs = (seats - 1 - len(readable)) * garrisons_of(game, equilibrium)
    theirs += sum(_guess(game, equilibrium, read) for read in readable)
    # A little noise chooses among replies that are as good, so that it has no one plan to learn.
    noise = np.random.default_rng(int(fraction * 2**53)).random(theirs.shape) / 100
    return best_plan(gains(game, theirs) + noise)


def noticed(game: Castles, seats: int, equilibrium: Policy, read: Read) -> str | None:
    if _evidence(read) < TO_SPEAK:
        return None
    table = gains(game, garrisons(game, read["plans"], 1 / len(read["plans"])))
    reply = best_plan(table)
    return phrase(
        "Your plans are easy to guess: on average, {usual}. A rival who sent {reply} would have "
        "won {chips} a hand from you.",
        usual=game.entry_text(game.in_proportion(np.sum(read["plans"], axis=0).tolist())),
        reply=game.entry_text(reply),
        chips=amounts.about(game.stake * expected(table, reply)),
    )


def _guess(game: Castles, equilibrium: Policy, read: Read) -> Floats:
    """The chance of each garrison in the rival's next plan."""
    usual = garrisons_of(game, equilibrium)
    if not read:
        return usual
    plans = read["plans"]
    return (garrisons(game, plans, 1) + PRIOR_PLANS * usual) / (len(plans) + PRIOR_PLANS)


def _evidence(read: Read) -> float:
    won: list[int] = read.get("won", [])
    return sum(won) / (hypot(*won) or 1)
