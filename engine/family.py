"""A game's family: all that solvers, bots, the coach and charts know of it beyond its rules.

They ask the family, and never what class a game is. The records are made in `engine.families`.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from engine.game import AnyGame, Ask, Move, View
from engine.policy import Floats, Indexes, Node, Policy, Solver
from engine.reading import BadInput

Player = Callable[[View, Ask, float, Sequence[View]], Move]
"""A move, from a view, an ask, a uniform fraction and the seat's views of finished hands."""


class Bot(NamedTuple):
    """A player that can fill a seat. With no `policy` or `player`, it plays the equilibrium."""

    name: str
    about: str
    policy: Callable[[int], Policy] | None = None
    """A fixed style, by the number of seats."""
    player: Callable[[int], Player] | None = None
    """By the number of seats. Where there is one, it makes the moves in place of `policy`."""
    memory: int = 0
    """How many finished hands its player is shown."""


class MoveValues(NamedTuple):
    """The moves open at one decision, with the one that was made among them."""

    moves: tuple[Move, ...]
    mix: Floats
    """How often the policy makes each."""
    worth: Floats
    """What each expects, in the game's unit, against rivals who play the policy."""


Valuer = Callable[[View, Move], MoveValues]


class SealedModel(NamedTuple):
    """What the shark needs of a game in which all make one move at once."""

    coarse: Callable[[int, Node], Node]
    """From the seats and the equilibrium: the same play in few enough ranges and moves to learn."""
    worth: Callable[[int, Floats], Floats]
    """From the seats and several ways that all rivals might play: each move's payoff in each."""


class Habits(NamedTuple):
    """How the shark and the coach model a player, and put what they find into words."""

    moves: Callable[[Sequence[Move], Indexes], dict[str, slice]]
    """From a point's moves and the group of each: names for runs of groups, like `go all-in`."""
    hands: tuple[str, ...] = ("with weak hands", "with middling hands", "with strong hands")
    """From the lowest value to the highest. The middle one may be left out."""
    place: Callable[[str], str] = lambda line: ""
    """Names a point of the hand, like `against a limp`."""
    sealed: SealedModel | None = None
    """None for a `TurnBased` game, whose own tree serves."""


class Chart(NamedTuple):
    label: str
    kind: str
    """A key of `DRAWERS` in `bot.screens.charts`."""
    given: Mapping[str, Any] = {}
    """Further arguments for that drawer."""


class Family(NamedTuple):
    """What a game has beyond its rules. Each part is optional, but most need a solver."""

    solver: Solver | None = None
    bots: Sequence[Bot] = ()
    """Beside `nash`, `shark` and `random`, which are added wherever they can play."""
    move_values: Callable[[int, Policy], Valuer] | None = None
    """By the seats and the rivals' policy. A review needs it."""
    stopping_point: Callable[[View, int], tuple[Move, bool]] | None = None
    """Where a whole hand is one choice of when to stop, as on the clock. From a finished hand and
    a seat: its choice, and True if a rival stopped first, so that it may have been any later."""
    habits: Habits | None = None
    advice: Callable[[int, Policy], Sequence[str]] | None = None
    """By the seats and the equilibrium: how it plays, in three sentences."""
    charts: Mapping[str, Chart] = {}
    """By name, the best first."""


class NoSolver(BadInput, NotImplementedError):
    def __init__(self, game: AnyGame) -> None:
        super().__init__(f"`{game.key}` has no solver, so I cannot say how it is best played.")


@lru_cache(maxsize=256)
def family_of(game: AnyGame) -> Family:
    """A game's family. It is imported on first use, so that the rules load without NumPy."""
    return resolve_name(game.family)(game) if game.family else Family()


def advice_on(game: AnyGame, seats: int, equilibrium: Policy) -> Sequence[str]:
    advice = family_of(game).advice
    return advice(seats, equilibrium) if advice else [f"`nashville solve {game.key}` prints it."]
