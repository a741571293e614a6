"""What a finished hand shows of one seat's choices."""

from typing import NamedTuple

from engine.game import View
from engine.games.clock import Clock
from engine.games.smallest_number import SmallestNumber
from engine.modelling.layout import Layout
from engine.solvers.tree import Point


class Choice(NamedTuple):
    """A move, known to lie between two places in its spot's list. Only the clock leaves a gap."""

    line: str
    first: int
    last: int


class Sighting(NamedTuple):
    """The choices made with one hand."""

    hand: int | None
    choices: list[Choice]


def sightings(layout: Layout, view: View, seat: int) -> list[Sighting]:
    if layout.root:
        return _in_turn(layout, layout.root, view, seat)
    moves, made = layout.spots[""].moves, dict(view.actions).get(seat)
    if made is None:
        if not isinstance(layout.game, Clock):
            return []
        # The seat outlasted the price at which the clock stopped, or that price was the last.
        first, last = min(view.stage, len(moves) - 1), len(moves) - 1
    elif isinstance(layout.game, SmallestNumber):
        first = last = min(int(made), len(moves)) - 1
    else:
        first = last = moves.index(made)
    return [Sighting(view.hands[seat], [Choice("", first, last)])]


def _in_turn(layout: Layout, point: Point, view: View, seat: int) -> list[Sighting]:
    found: list[Sighting] = []
    choices: list[Choice] = []
    for mover, move in view.actions:
        if mover == seat and point.line in layout.spots:
            place = layout.spots[point.line].moves.index(move)
            choices.append(Choice(point.line, place, place))
        if isinstance(child := point.after[move], Point):
            point = child
            if point.fresh and seat == 0:  # No view names a card that was thrown away.
                found.append(Sighting(None, choices))
                choices = []
    return [*found, Sighting(view.hands[seat], choices)] if choices else found
