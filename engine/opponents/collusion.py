"""Partners, who show each other their hands and play for their joint winnings."""

from collections.abc import Sequence

from engine.game import Ask, Move, View


def move(view: View, partners: Sequence[View], ask: Ask) -> Move:
    """A partner's move. Each ranks the team in the same way, so they agree without talking."""
    place = sum([_rank(partner) < _rank(view) for partner in partners])
    if view.hand is None:
        return ask.moves[place]  # A lone rival can spoil 1 or 2, but never both.
    return ask.moves[0] if place else ask.moves[-1]


def _rank(view: View) -> tuple[int, int]:
    """The strongest hand first; among equals, the first seat."""
    return -(view.hand or 0), view.seat or 0
