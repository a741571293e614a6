"""A game's family: all that solvers, bots, the coach and charts know of it beyond its rules.

They ask the family, and never what class a game is. The records are made in `engine.families`.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from engine.game import AnyGame, Ask, Move, View
from engine.phrases import phrase, phrase_as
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
    """The moves open at one decision. A move that is not among them counts as the last."""

    moves: tuple[Move, ...]
    mix: Floats
    """How often the policy makes each."""
    worth: Floats
    """What each expects, in the game's unit, against rivals who play the policy."""


Valuer = Callable[[View, Move], MoveValues | None]
"""From a view and the move that was made. None where that move settled nothing."""


class SealedModel(NamedTuple):
    """What the shark needs of a game in which all make one move at once."""

    coarse: Callable[[int, Node], Node]
    """From the seats and the equilibrium: the same play in few enough ranges and moves to learn."""
    worth: Callable[[int, Floats], Floats]
    """From the seats and several ways that all rivals might play: each move's payoff in each."""


class Habits(NamedTuple):
    """How the shark models a player, and puts what it finds into words."""

    moves: Callable[[Sequence[Move], Indexes], dict[str, slice]]
    """From a point's moves and the group of each: names for runs of groups, like `go all-in`."""
    hands: tuple[str, ...] = (
        phrase("with weak hands"),
        phrase("with middling hands"),
        phrase("with strong hands"),
    )
    """From the lowest value to the highest. The middle one may be left out."""
    place: Callable[[str], str] = lambda line: ""
    """Names a point of the hand, like `against a limp`."""
    sealed: SealedModel | None = None
    """None for a `TurnBased` game, whose own tree serves."""


Read = dict[str, Any]
"""What has been learnt of one rival, in one game with one set of options and count of seats.

It is a few kilobytes of JSON at most, and `{}` when empty.
"""


class Learner(NamedTuple):
    """The shark's own model of a game that `Habits` cannot lay out.

    Each takes the seats and the equilibrium first.
    """

    observe: Callable[[int, Policy, Read, View, int], Read]
    """A new read, from the old one, a view of a finished hand, and the rival's seat."""
    move: Callable[[int, Policy, Mapping[int, Read], View, Ask, float], Move]
    """From the reads by seat, which may leave rivals out, and a uniform fraction."""
    noticed: Callable[[int, Policy, Read], str | None]
    """A sentence to the rival on their clearest habit, once the evidence is real."""


Seen = Mapping[tuple[str, int], Node]
"""How a player moves, by a view's `line` and `stage`. A row of zeros is a hand not yet known."""


class Replies(NamedTuple):
    """What one rival wins from a player by each plain plan, with any other seats at equilibrium."""

    plans: Sequence[str]
    """As they read after "can": `go all-in`."""
    worth: Floats
    """In units: equal ranges of the rival's hand, by plans. A last column is the equilibrium."""
    guessed: Floats
    """For each column: how often it leads to where the player is not yet known."""


class Coaching(NamedTuple):
    """The coach's words for a game, and the plans that it makes counters of."""

    name: Callable[[Move], str]
    """A move as an order: `go all-in`."""
    deeds: Callable[[Sequence[Move]], Mapping[str, Container[Move]]]
    """From a player's moves: the kinds of move to count, by name, the most exact first."""
    replies: Callable[[int, Policy, int, Seen], Replies]
    """By the seats, the equilibrium, and the player's role and play."""
    hands: tuple[str, ...] = ()
    """Names for equal ranges of hands, from the lowest value: `with weak hands`."""
    place: Callable[[str], str] = lambda line: ""
    """Names a point of the hand, like `against a limp`."""
    tell: Callable[[Sequence[tuple[int, Move]]], str | None] = lambda played: None
    """From each hand and its move: a sentence with no capital, if the move shows the hand."""


class Pages(NamedTuple):
    """The coach's pages, for a game whose points of play are no use as a list."""

    strategy: Callable[[int, Policy], Mapping[str, Sequence[str]]]
    """By the seats and the equilibrium: what to do, as lines under each heading."""
    review: Callable[[Sequence[tuple[View, Move, MoveValues]], View], Sequence[str]]
    """A few lines, from each decision of a finished hand and the player's last view of it."""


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
    learner: Learner | None = None
    """In place of `habits`. The coach also uses it, to name a player's own habit."""
    coaching: Coaching | None = None
    pages: Pages | None = None
    seat_values: Callable[[int, Policy], Sequence[float]] | None = None
    """By the seats and the equilibrium: what each seat expects, in units, where that is not 0."""
    earned: Callable[[View], float] | None = None
    """In a game with no deal and no mixing: the units that a finished hand's moves earned."""
    advice: Callable[[int, Policy], Sequence[str]] | None = None
    """By the seats and the equilibrium: how it plays, in three sentences."""
    charts: Mapping[str, Chart] = {}
    """By name, the best first."""


class NoSolver(BadInput, NotImplementedError):
    def __init__(self, game: AnyGame) -> None:
        super().__init__(
            phrase("`{game}` has no solver, so I cannot say how it is best played.", game=game.key)
        )


@lru_cache(maxsize=256)
def family_of(game: AnyGame) -> Family:
    """A game's family. It is imported on first use, so that the rules load without NumPy."""
    return resolve_name(game.family)(game) if game.family else Family()


def in_its_setting(move: str, hands: str, place: str) -> str:
    """A move with the hands and the point that it is made with, either of which may be empty."""
    if hands:
        move = phrase_as("a move and its hands", "{move} {hands}", move=move, hands=hands)
    return (
        phrase_as("a move and its place", "{move} {place}", move=move, place=place)
        if place
        else move
    )


def advice_on(game: AnyGame, seats: int, equilibrium: Policy) -> Sequence[str]:
    advice = family_of(game).advice
    return (
        advice(seats, equilibrium)
        if advice
        else [phrase("`nashville solve {game}` prints it.", game=game.key)]
    )
