"""The equilibrium of castles, as one linear program.

A payoff depends only on how many troops each castle gets, and not on which numbers go together. So
a mix of plans is a flow through (castle, troops used so far), and a rival's best plan is a longest
path through the same points. The program makes that path as short as it can be.
"""

import numpy as np

from engine.games.castles import Castles, Plan
from engine.policy import Floats, Node, Policy
from engine.solvers.linear_program import Program

DUST = 1e-10


def equilibrium(game: Castles, seats: int) -> Policy:
    """Every pair of seats meets, so the mix for two seats serves any number."""
    mix = _split_into_plans(_flows(game))
    plans = sorted(mix, key=lambda plan: (-mix[plan], plan))
    chances = np.array([[mix[plan] for plan in plans]])
    return {"": Node(tuple(plans), chances / chances.sum())}


def _flows(game: Castles) -> Floats:
    """By castle, the troops used before it, and the troops used after it."""
    program, counts = Program("ipm"), np.arange(game.troops + 1)
    last, size = len(game.worth) - 1, len(counts)
    longest = [program.variables(size) for _ in range(last + 2)]
    program.require([(1, longest[-1])])
    arcs, arriving = [], None
    for castle, worth in enumerate(game.worth):
        before, after = np.triu_indices(size)
        is_open = ((before == 0) | (castle > 0)) & ((after == game.troops) | (castle < last))
        before, after = before[is_open], after[is_open]
        flow = program.variables(len(before), least=0)
        arcs.append((before, after, flow))

        leaving = program.sums(flow, before, size)
        if arriving is None:
            program.require([(1, leaving[:1])], 1, 1)
        else:
            program.require([(1, leaving), (-1, arriving)])
        arriving = program.sums(flow, after, size)

        sent, gain = program.sums(flow, after - before, size), program.variables(size)
        share = worth / max(game.worth)
        beaten = [(share * np.sign(counts - each), sent[each : each + 1]) for each in counts]
        program.require([(-1, gain), *beaten])
        path = [(1, longest[castle][before]), (-1, longest[castle + 1][after])]
        program.require([*path, (-1, gain[after - before])], most=np.inf)
    solved = program.maximise([(-1, longest[0][:1])])
    flows = np.zeros((last + 1, size, size))
    for castle, (before, after, flow) in enumerate(arcs):
        flows[castle, before, after] = solved[flow]
    return flows


def _split_into_plans(flows: Floats) -> dict[Plan, float]:
    """Takes out one path at a time, by the widest arcs. Each empties an arc, so there are few."""
    mix, castles = {}, np.arange(len(flows))
    while flows[0].max() > DUST:
        used = [0]
        for arcs in flows:
            used.append(int(arcs[used[-1]].argmax()))
        path = castles, used[:-1], used[1:]
        if (chance := float(flows[path].min())) > DUST:
            mix[tuple(np.diff(used).tolist())] = chance
            flows[path] -= chance
        else:  # Rounding has left a dead end, so the arc into it goes.
            end = int((flows[path] <= DUST).argmax()) - 1
            flows[end, used[end], used[end + 1]] = 0
    return mix
