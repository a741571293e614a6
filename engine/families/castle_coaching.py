"""The coach in castles: what a plan is worth, the strategy page, and the review of a hand."""

from collections.abc import Sequence

import numpy as np

from engine import amounts
from engine.family import MoveValues, Valuer
from engine.game import Move, View
from engine.games.castles import Castles, sides
from engine.moves import as_list, letter
from engine.phrases import figure, joined, phrase
from engine.policy import Policy
from engine.solvers.castle_replies import expected, gains, garrisons, garrisons_of

MOST_SHOWN = 5
TIE = 0.02  # In points, as the coach counts one.


def move_values(game: Castles, seats: int, policy: Policy) -> Valuer:
    """Weighs the plan that was sent beside the policy's own, since there are too many to list."""
    node, table = policy[""], (seats - 1) * gains(game, garrisons_of(game, policy))
    worth = np.array([expected(table, as_list(plan)) for plan in node.actions])

    def values(view: View, made: Move) -> MoveValues:
        if made in node.actions:
            return MoveValues(node.actions, node.rows[0], worth)
        own = expected(table, as_list(made))
        return MoveValues((*node.actions, made), np.append(node.rows[0], 0), np.append(worth, own))

    return values


def strategy(game: Castles, seats: int, policy: Policy) -> dict[str, list[str]]:
    ranges = [
        phrase(
            "**{castle}**, worth {worth}: from {least} to {most}",
            castle=letter(castle),
            worth=game.worth[castle],
            least=int(np.flatnonzero(chances)[0]),
            most=int(np.flatnonzero(chances)[-1]),
        )
        for castle, chances in enumerate(garrisons_of(game, policy))
    ]
    node = policy[""]
    usual = [
        joined(" · ", [game.entry_text(plan), figure(float(chance), ".0%")])
        for plan, chance in zip(node.actions[:MOST_SHOWN], node.rows[0], strict=False)
    ]
    heading = phrase("Its usual plans, out of {plans:,}", plans=len(node.actions))
    return {phrase("How many to send"): ranges, heading: usual}


def review(
    game: Castles, decisions: Sequence[tuple[View, Move, MoveValues]], end: View
) -> list[str]:
    ((_, made, values),) = decisions
    ours, rivals = sides(end, end.seat or 0)
    takings = (
        joined("\u00a0", [letter(castle), figure(game.stake * points, "+," if points else ",")])
        for castle, points in enumerate(game.takings(ours, rivals))
    )
    loss = float(values.worth.max() - values.worth[values.moves.index(made)])
    cost = amounts.about(game.stake * loss)
    lines = [
        phrase("**You {move}.**", move=game.move_text(made)),
        phrase("Against perfect play, your plan loses **{cost}** a hand on average.", cost=cost)
        if loss > TIE
        else phrase("✅ A sound move."),
        phrase("Castle by castle: {takings}.", takings=joined(" · ", takings)),
    ]
    table = gains(game, garrisons(game, rivals, 1))
    better = max(game.changes(ours), key=lambda plan: expected(table, plan))
    if (gain := round(expected(table, better) - expected(table, ours))) > 0:
        change = game.change_text(ours, better)
        lines.append(
            phrase(
                "{change} would have done **{chips:,}** better.",
                change=change,
                chips=game.stake * gain,
            )
        )
    return lines
