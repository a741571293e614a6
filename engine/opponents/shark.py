"""The shark: it starts at equilibrium, and leans toward a best response as it learns a rival."""

from collections.abc import Mapping

from engine.family import Read as Read
from engine.family import family_of
from engine.game import AnyGame, Ask, Move, View
from engine.modelling.layout import layout_of
from engine.modelling.model import PRIOR, Model
from engine.modelling.response import best_response
from engine.modelling.traits import GLARING, clearest_habit
from engine.policy import Policy

# Levels of suspicion. It can afford to act early, because the model that it answers still gives
# the equilibrium its due weight. To speak it must be all but sure.
UNMOVED = 1 - PRIOR[0]
COMMITTED = 0.4
NEARLY_SURE, SURE = 0.9, 0.995

CURIOSITY = 0.5


def observe(
    game: AnyGame, seats: int, equilibrium: Policy, read: Read, view: View, rival: int
) -> Read:
    """A new read, after the shark's own `view` of a finished hand with `rival` in that seat."""
    if learner := family_of(game).learner:
        return learner.observe(seats, equilibrium, read, view, rival)
    model = Model.load(layout_of(game, seats, equilibrium), read)
    model.learn(view, rival)
    return model.stored()


def move(
    game: AnyGame,
    seats: int,
    equilibrium: Policy,
    reads: Mapping[int, Read],
    view: View,
    ask: Ask,
    fraction: float,
) -> Move:
    """Its move for a uniform `fraction`, where it has a choice: see `settled_move`.

    `reads` is by seat, and may leave rivals out.
    """
    if learner := family_of(game).learner:
        return learner.move(seats, equilibrium, reads, view, ask, fraction)
    layout = layout_of(game, seats, equilibrium)
    rivals = [Model.load(layout, reads.get(seat, {})) for seat in range(seats) if seat != view.seat]
    suspicion = max(rival.suspicion for rival in rivals)
    lean = min(max((suspicion - UNMOVED) / (COMMITTED - UNMOVED), 0), 1)
    policy = equilibrium
    if fraction < lean:
        mover = layout.spots[view.line].mover
        guesses = [rival.policy(1 - mover if layout.root else 0) for rival in rivals]
        policy = {**equilibrium, **best_response(layout, mover, guesses)}
        fraction /= lean
        if layout.root and not view.line and (probe := _probe(rivals[0], ask, fraction)):
            return probe
    elif lean:
        fraction = (fraction - lean) / (1 - lean)
    return policy[view.line].draw(view.hand, game.hand_values, fraction)


def noticed(game: AnyGame, seats: int, equilibrium: Policy, read: Read) -> str | None:
    """A sentence to the rival on their clearest habit, once the evidence is real."""
    if learner := family_of(game).learner:
        return learner.noticed(seats, equilibrium, read)
    model = Model.load(layout_of(game, seats, equilibrium), read)
    if model.suspicion > SURE:
        return clearest_habit(model)
    # It allows that people change, so a few hands that suit a habit shake its certainty.
    return clearest_habit(model, GLARING) if model.suspicion > NEARLY_SURE else None


def _probe(rival: Model, ask: Ask, fraction: float) -> Move | None:
    """Now and then, the opening whose answer it has seen least: that may hide the worst leak."""
    spots = rival.layout.spots
    seen = {
        line: rival.counts[line].sum() if line in rival.counts else 0
        for line in map(str, ask.moves)
        if line in spots and spots[line].mover == 1
    }
    least = min(seen, key=seen.__getitem__, default=None)
    return least if least and fraction < CURIOSITY / (1 + seen[least]) else None
