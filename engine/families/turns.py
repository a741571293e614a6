"""Any `TurnBased` game, whose solver walks its rules. Its moves should come most passive first."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import gcd
from typing import Any

import numpy as np

from engine.amounts import outcome
from engine.families.replies import filled
from engine.family import Bot, Family, Habits, MoveValues, Replies, Seen, Valuer
from engine.game import Move, TurnBased
from engine.games.turns import name
from engine.modelling.layout import reaches
from engine.opponents import MANIAC, RANDOM, ROCK, TEXTBOOK, house_bot
from engine.phrases import phrase
from engine.policy import Floats, Indexes, Node, Policy, Solver
from engine.solvers import FEW_HANDS, sequence_form
from engine.solvers.best_response import evaluate, measure, mixes_at
from engine.solvers.tree import Point, hand_chances, public_tree

Style = Callable[[Point], Node]
"""How a bot plays at each point where it has a choice."""

RANGES = 500  # Both the solver's ranges and the coach's divide these evenly.


def family(game: TurnBased[Any]) -> Family:
    def seat_values(seats: int, policy: Policy) -> tuple[float, float]:
        value = measure(game, seats, policy).value
        return value, -value

    return Family(
        Solver(sequence_form.equilibrium, measure),
        move_values=partial(_values, game),
        seat_values=seat_values,
    )


def bots(game: TurnBased[Any], textbook: Style | None, rock: Style) -> list[Bot]:
    """The four fixed styles. With no `textbook` style, that bot plays the equilibrium."""

    def playing(style: Style) -> Callable[[int], Policy]:
        return lambda seats: {
            point.line: style(point) for point in public_tree(game).points() if len(point.after) > 1
        }

    def whatever_the_hand(mix: Callable[[int], Floats], point: Point) -> Node:
        hands = len(game.hand_chances(point.mover))
        rows = np.tile(mix(len(point.after)), (hands if hands <= FEW_HANDS else 1, 1))
        return Node(tuple(point.after), rows)

    return [
        house_bot(TEXTBOOK, playing(textbook) if textbook else None),
        house_bot(MANIAC, playing(partial(whatever_the_hand, lambda moves: np.eye(moves)[-1]))),
        house_bot(ROCK, playing(rock)),
        house_bot(
            RANDOM, playing(partial(whatever_the_hand, lambda moves: np.ones(moves) / moves))
        ),
    ]


def habits(
    hands: tuple[str, ...], place: Callable[[str], str], names: Mapping[Move, str]
) -> Habits:
    """`names` are for moves whose own do not read well after "you"."""

    def each_move(moves: Sequence[Move], groups: Indexes) -> dict[str, slice]:
        return {names.get(move) or name(move): slice(at, at + 1) for at, move in enumerate(moves)}

    return Habits(each_move, hands, place)


def preferring(*moves: Move) -> Style:
    """Makes the first of `moves` that is legal, whatever the hand."""

    def style(point: Point) -> Node:
        chosen = next(move for move in moves if move in point.after)
        return Node(tuple(point.after), np.array([[move == chosen for move in point.after]], float))

    return style


def replies(
    game: TurnBased[Any],
    plans_by_seat: Sequence[Mapping[str, Style]],
    seats: int,
    equilibrium: Policy,
    role: int,
    seen: Seen,
) -> Replies:
    """Where hands are few, each plan must itself say what to do with each."""
    root, ranges, rival = public_tree(game), gcd(game.hand_values, RANGES), 1 - role
    chances, plans = hand_chances(game, ranges), plans_by_seat[rival]
    points = [point for point in root.points() if len(point.after) > 1]
    player, unknown = {}, {}
    for point in points:
        if point.mover == role:
            line, moves, usual = (
                point.line,
                tuple(point.after),
                mixes_at(equilibrium, point, ranges),
            )
            rows, unknown[line] = filled(seen.get((line, 0)), moves, usual)
            player[line] = Node(moves, rows)
    policies = [{p.line: plan(p) for p in points if p.mover == rival} for plan in plans.values()]
    deal = Point("deal", rival, {"play": root}, fresh=False)  # Its worth is each hand's.
    columns, guessed = [], []
    for policy in (*policies, equilibrium):
        columns.append(evaluate(deal, chances, rival, player, policy)[1][deal.line])
        reach = reaches(root, chances, {**policy, **player})
        guessed.append(sum(reach[at][role] @ unknown[at] * reach[at][rival].sum() for at in player))
    worth = np.hstack(columns)
    if ranges <= FEW_HANDS:
        worth = chances[rival][None] @ worth
    return Replies(list(plans), worth, np.array(guessed))


def shares(node: Node) -> dict[str, float]:
    """How often each move is made, over all hands."""
    return dict(zip(map(str, node.actions), node.rows.mean(axis=0).tolist(), strict=True))


def fair_over_a_round(game: TurnBased[Any], policy: Policy) -> str:
    role, result = game.roles[0], outcome(measure(game, 2, policy).value * game.unit)
    return phrase(
        "In an average hand the {role} {result}, but with the roles swapped each hand, nobody can "
        "beat this play in the long run.",
        role=role,
        result=result,
    )


def _values(game: TurnBased[Any], seats: int, policy: Policy) -> Valuer:
    root, chances = public_tree(game), hand_chances(game, game.hand_values)
    # People go where the policy never would, and must be judged there too.
    tremble = sequence_form.TREMBLE
    shaky = {line: Node(node.actions, node.rows + tremble) for line, node in policy.items()}
    worths = evaluate(root, chances, 0, shaky)[1] | evaluate(root, chances, 1, shaky)[1]
    return lambda view, _made: MoveValues(
        policy[view.line].actions,
        policy[view.line].mix(view.hand, game.hand_values),
        worths[view.line][view.hand or 0],
    )
