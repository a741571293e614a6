"""Equilibria and best responses, by game."""

from engine.family import NoSolver, family_of
from engine.game import AnyGame
from engine.policy import Measure, Policy, Solver

FEW_HANDS = 52
"""With at most this many, equal hands are common, and a solver must treat each by itself."""


def solver_for(game: AnyGame) -> Solver:
    if solver := family_of(game).solver:
        return solver
    raise NoSolver(game)


def solve(game: AnyGame, seats: int) -> Policy:
    """The policy that `nash` plays."""
    return solver_for(game).equilibrium(game, game.check_seats(seats))


def measure(game: AnyGame, seats: int, policy: Policy) -> Measure:
    """A policy's value and exploitability, by a best response on the game as it is dealt."""
    return solver_for(game).measure(game, seats, policy)
