"""What a finished hand shows of one seat's choices."""

from bisect import bisect_left
from typing import NamedTuple

from engine.family import family_of
from engine.game import View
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
    stopping_point = family_of(layout.game).stopping_point
    made, or_later = (
        stopping_point(view, seat) if stopping_point else (dict(view.actions)[seat], False)
    )
    moves = layout.spots[""].moves
    first = min(bisect_left(moves, made), len(moves) - 1)  # The last stands for all above it.
    return [Sighting(view.hands[seat], [Choice("", first, len(moves) - 1 if or_later else first)])]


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
