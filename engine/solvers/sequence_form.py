"""The equilibrium of a turn-based game, by a linear program over its sequences of moves."""

from math import gcd
from typing import Any

import numpy as np

from engine.game import TurnBased
from engine.policy import Floats, Node, Policy
from engine.solvers.best_response import evaluate, gap
from engine.solvers.linear_program import Columns, Program, Term
from engine.solvers.tree import Leaf, Point, hand_chances, public_tree

RANGES = 250
NEVER = 1e-9
TREMBLE = 1e-6
NEAR_ENOUGH = 0.02
NEEDLESS_REDRAW = 100


def equilibrium(game: TurnBased[Any], seats: int) -> Policy:
    root, chances = public_tree(game), hand_chances(game, gcd(game.hand_values, RANGES))
    policy = _solve(root, chances)

    def mend(point: Point, reach: Floats) -> None:
        """Solves each line that play never takes as a game of its own, unless that invites it."""
        nonlocal policy
        never = reach.sum(axis=1, keepdims=True) == 0
        if point.fresh or never.any():
            reach = chances if point.fresh else _normalised(np.where(never, chances, reach))
            mended = policy | _solve(point, reach)
            if gap(root, chances, mended) <= gap(root, chances, policy) + 10 * NEVER:
                policy = mended
        for child, shares in zip(point.after.values(), policy[point.line].rows.T, strict=True):
            if isinstance(child, Point):
                onward = reach.copy()
                onward[point.mover] *= shares
                mend(child, onward)

    mend(root, chances)
    return {
        point.line: Node(node.actions, node.rows[: len(game.hand_chances(point.mover))])
        for point in root.points()
        if len((node := policy[point.line]).actions) > 1
    }


def _solve(root: Point, chances: Floats) -> dict[str, Node]:
    plans = _safest_plan(root, chances, 0) | _safest_plan(root, chances, 1)
    shaky = {
        point.line: Node(tuple(point.after), _normalised(plans[point.line] + TREMBLE))
        for point in root.points()
    }
    worths = evaluate(root, chances, 0, shaky)[1] | evaluate(root, chances, 1, shaky)[1]
    return {
        line: Node(node.actions, _normalised(_fill_unreached(plans[line], worths[line])))
        for line, node in shaky.items()
    }


def _safest_plan(root: Point, chances: Floats, seat: int) -> dict[str, Floats]:
    """For each of a seat's points: hands by moves, the chance of playing to there and that move.

    The plan maximises what the seat is sure of. Among such plans it does best against a rival who
    moves at random, which rules out needless folds and sorts the hands into few bands.
    Nor does it redraw where betting now is as good.
    """
    program, hands = Program(), chances.shape[1]
    mine, theirs = chances[seat], chances[1 - seat]
    plan: dict[str, list[Columns]] = {}
    against_random: list[Term] = []
    running_sums: dict[int, Columns] = {}

    def weight_below(playing: Columns) -> Columns:
        """Running sums make a showdown cost three terms a hand, not one for each pair of hands."""
        if playing[0] not in running_sums:
            sums = np.append(program.variables(1, 0, 0), program.variables(hands))
            program.require([(1, sums[1:]), (-1, sums[:-1]), (-mine * hands, playing)])
            running_sums[playing[0]] = sums
        return running_sums[playing[0]]

    def average(terms: list[Term], weights: Floats) -> Columns:
        each, mean = program.variables(hands), program.variables(1)
        program.require([*terms, (-1, each)])
        program.require([*((w, each[[n]]) for n, w in enumerate(weights)), (-1, mean)])
        return mean

    def sure_of(point: Point | Leaf, playing: Columns, random_reach: float) -> list[Term]:
        """What the seat gets from here at least, against each of the rival's hands."""
        if isinstance(point, Leaf):
            lower, equal, higher = leaf = point.seen_from(seat)
            against_random.append((hands * mine * leaf.worth(theirs * random_reach), playing))
            sums = weight_below(playing)
            return [(lower - equal, sums[:-1]), (equal - higher, sums[1:]), (higher, sums[-1:])]
        if point.fresh and seat == 0:
            against_random.append((-NEEDLESS_REDRAW * hands * mine, playing))
            playing = average([(1, playing)], mine).repeat(hands)
        children = point.after.values()
        if point.mover == seat:
            plan[point.line] = [program.variables(hands, 0) for _ in children]
            program.require([(-1, playing), *((1, move) for move in plan[point.line])])
            branches = zip(children, plan[point.line], strict=True)
            terms = [term for branch in branches for term in sure_of(*branch, random_reach)]
        else:
            terms = [(1, least := program.variables(hands))]
            for child in children:
                branch = sure_of(child, playing, random_reach / len(children))
                program.require([*branch, (-1, least)], most=np.inf)
        return [(1, average(terms, theirs))] if point.fresh and seat == 1 else terms

    value = average(sure_of(root, program.variables(hands, 1, 1), 1), theirs)
    safest = program.maximise([(1, value)])[value[0]]
    program.require([(1, value)], least=safest - NEVER, most=np.inf)
    if np.count_nonzero(mine) == 1:  # With no hands to sort, the simplest plan is the most passive.
        against_random = [(4.0 ** -line.count(" "), moves[0]) for line, moves in plan.items()]
    solution = program.maximise(against_random)
    return {
        line: np.where(solution[moves] > 10 * NEVER, solution[moves], 0).T
        for line, moves in plan.items()
    }


def _fill_unreached(plan: Floats, worths: Floats) -> Floats:
    """A hand that never comes this way gets a best move: if it can, the same as its neighbour."""
    filled = plan.copy()
    for hand in np.flatnonzero(~plan.any(axis=1)):
        move = worths[hand].argmax()
        neighbours = filled[hand - 1].argmax()
        if hand and worths[hand, neighbours] > worths[hand, move] - NEAR_ENOUGH:
            move = neighbours
        filled[hand, move] = 1
    return filled


def _normalised(weights: Floats) -> Floats:
    rows: Floats = weights / weights.sum(axis=1, keepdims=True)
    return rows
