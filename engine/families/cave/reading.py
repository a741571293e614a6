"""The shark in the cave: it weighs which style each rival plays, and answers those inside."""

from collections.abc import Mapping

import numpy as np

from engine.families.cave.styles import STYLES, Solution
from engine.family import Learner, Read
from engine.game import Ask, Move, View
from engine.games.cave_trail import DEEPER, HOME, Trail
from engine.phrases import phrase
from engine.policy import Floats, Policy

SLIP = 0.06
"""How often anyone makes the move that their style would not."""
MEMORY = 0.99
"""What is left of the evidence after each hand, since people change."""
PRIOR = np.array([0.8, *[0.2 / len(STYLES)] * len(STYLES)])
"""The equilibrium, and then each style."""
SUSPICIOUS, SURE = 0.5, 0.999
FAITHFUL = 0.9
"""The share of choices that must suit a style for it to be named."""
GLARING = 3.5
"""In standard errors."""


def observe(seats: int, policy: Policy, read: Read, view: View, rival: int) -> Read:
    """Each list in a read has a sum for the equilibrium, and then one for each style."""
    assert isinstance(policy, Solution)
    trail: Trail = view.facts
    fit, suited = MEMORY * np.array([read.get(name, 0 * PRIOR) for name in ("fit", "suited")])
    choices, early, spread = (MEMORY * read.get(name, 0) for name in ("choices", "early", "spread"))
    for step, (point, went_home) in enumerate(trail.choices(rival)):
        if (step, rival) in view.lapses:
            continue
        usual = policy.home[policy.row(point)]
        home = np.array([usual, *(style.goes_home(point) for style in STYLES)])
        made = home if went_home else 1 - home
        fit += np.log(SLIP + (1 - 2 * SLIP) * made)
        suited += made
        choices, early = choices + 1, early + went_home - usual
        spread += usual * (1 - usual) + SLIP
    sums = {"fit": fit, "suited": suited, "choices": choices, "early": early, "spread": spread}
    return {name: np.round(value, 3).tolist() for name, value in sums.items()}


def move(
    seats: int, policy: Policy, reads: Mapping[int, Read], view: View, ask: Ask, fraction: float
) -> Move:
    """It averages its answers to a table of each style, which is exact if all rivals are alike."""
    assert isinstance(policy, Solution)
    trail: Trail = view.facts
    beliefs = [_belief(reads.get(seat, {})) for seat in trail.inside if seat != view.seat]
    if all(1 - belief[0] < SUSPICIOUS for belief in beliefs):
        return policy[view.line].draw(None, 1, fraction)
    urge = policy.urges[policy.row(trail.points[-1])] @ np.mean(beliefs, axis=0)
    return HOME if urge > 0 else DEEPER


def noticed(seats: int, policy: Policy, read: Read) -> str | None:
    belief = _belief(read)
    likeliest = int(belief.argmax())
    if 1 - belief[0] > SURE and read["suited"][likeliest] >= FAITHFUL * read["choices"]:
        return STYLES[likeliest - 1].habit
    if abs(read.get("early", 0)) <= GLARING * read.get("spread", 0) ** 0.5:
        return None
    if read["early"] > 0:
        return phrase("You go home too soon, and leave the gems to those who stay.")
    return phrase("You stay too long, and leave the floor to those who go.")


def _belief(read: Read) -> Floats:
    fit = np.array(read.get("fit", 0.0))
    weights: Floats = PRIOR * np.exp(fit - fit.max())
    return weights / float(weights.sum())


LEARNER = Learner(observe, move, noticed)
