"""The daily puzzles: a rough start for each member, a house field to try it on, and hints."""

from engine.field import FieldGame
from engine.puzzles.base import AnyPuzzle
from engine.puzzles.castles import CastlesPuzzle
from engine.puzzles.number import NumberPuzzle
from engine.puzzles.showdown import ShowdownPuzzle

ROTATE = "rotate"
PUZZLES: dict[str, type[AnyPuzzle]] = {
    "showdown": ShowdownPuzzle,
    "castles": CastlesPuzzle,
    "number": NumberPuzzle,
}
"""By the name that a server's setting gives, in the order in which they take turns."""


def game_for(setting: str, club: int, day: int) -> FieldGame:
    """A day's game, with that day's numbers."""
    name = list(PUZZLES)[day % len(PUZZLES)] if setting == ROTATE else setting
    return PUZZLES[name].rules.for_day(club, day)


def puzzle_of(game: FieldGame, secret: bytes) -> AnyPuzzle:
    """Without the day's `secret`, nobody can work out a rough start or the house field."""
    (kind,) = (each for each in PUZZLES.values() if type(game) is each.rules)
    return kind(game, secret)
