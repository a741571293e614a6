"""A bot that is one function, `choose(turn)`, such as a bot from a file."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from math import inf
from numbers import Integral, Real
from reprlib import repr as brief
from typing import Any, NamedTuple

from engine.family import Bot, Player
from engine.game import AnyGame, Ask, Move, View
from engine.reading import BadInput

MEMORY = 1_000
"""Hands. Without a limit, a long simulation's memory would grow."""


class Turn(NamedTuple):
    """All that a seat may know when it is asked to move."""

    game: AnyGame
    seats: int
    view: View
    ask: Ask
    past: Sequence[View]
    """This bot's views of its latest finished hands, oldest first."""


Choose = Callable[[Turn], Move | Mapping[Move, float]]
"""Returns a move, or weights for moves."""


class BotFault(BadInput):
    def __init__(self, bot: str, cause: str) -> None:
        super().__init__(f"{bot}: {cause}")
        self.bot, self.cause = bot, cause

    def in_hand(self, number: int) -> "BotFault":
        return BotFault(f"{self.bot}, hand {number}", self.cause)


def scripted(name: str, about: str, game: AnyGame, choose: Choose, memory: int = MEMORY) -> Bot:
    def player(seats: int) -> Player:
        def move(view: View, ask: Ask, fraction: float, past: Sequence[View]) -> Move:
            answer = choose(Turn(game, seats, view, ask, past))
            if not isinstance(answer, Mapping):
                return _legal(name, ask, answer)
            moves, totals = [_legal(name, ask, each) for each in answer], _totals(name, answer)
            return moves[bisect_right(totals, fraction * totals[-1], hi=len(totals) - 1)]

        return move

    return Bot(name, about, player=player, memory=memory)


def _legal(name: str, ask: Ask, move: object) -> Move:
    plain = tuple(map(_plain, move)) if isinstance(move, list | tuple) else _plain(move)
    if isinstance(plain, bool) or not isinstance(plain, int | str | tuple) or not ask.allows(plain):
        whole = " A number must be an int." if isinstance(move, float) else ""
        raise BotFault(name, f"{brief(move)} is not a legal move.{whole} {ask.prompt}")
    return plain


def _plain(value: object) -> Any:
    """One of NumPy's integers or strings as Python's own."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    return str(value) if isinstance(value, str) else value


def _totals(name: str, weights: Mapping[Any, Any]) -> list[float]:
    with suppress(OverflowError):
        if all(isinstance(each, Real) and float(each) >= 0 for each in weights.values()):
            totals = list(accumulate(map(float, weights.values())))
            if totals and 0 < totals[-1] < inf:
                return totals
    raise BotFault(name, f"weights must be 0 or more, and not all 0. These are {brief(weights)}.")
