"""Any `TurnBased` game, whose solver walks its rules. Its moves should come most passive first."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from engine.amounts import outcome
from engine.family import Bot, Family, Habits, MoveValues, Valuer
from engine.game import Move, TurnBased
from engine.opponents import MANIAC, RANDOM, ROCK, TEXTBOOK, house_bot
from engine.policy import Floats, Indexes, Node, Policy, Solver
from engine.solvers import FEW_HANDS, sequence_form
from engine.solvers.best_response import evaluate, measure
from engine.solvers.tree import Point, hand_chances, public_tree

Style = Callable[[Point], Node]
"""How a bot plays at each point where it has a choice."""


def family(game: TurnBased[Any]) -> Family:
    return Family(Solver(sequence_form.equilibrium, measure), move_values=partial(_values, game))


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
        return {names.get(move, str(move)): slice(at, at + 1) for at, move in enumerate(moves)}

    return Habits(each_move, hands, place)


def shares(node: Node) -> dict[str, float]:
    """How often each move is made, over all hands."""
    return dict(zip(map(str, node.actions), node.rows.mean(axis=0).tolist(), strict=True))


def fair_over_a_round(game: TurnBased[Any], policy: Policy) -> str:
    result = outcome(measure(game, 2, policy).value * game.unit)
    return (
        f"In an average hand the {game.roles[0]} {result}, but with the roles swapped each hand, "
        "nobody can beat this play in the long run."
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
