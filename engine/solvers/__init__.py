"""Equilibria and best responses, by game."""

from collections.abc import Callable
from typing import Any, NamedTuple

from engine.game import AnyGame, TurnBased
from engine.games.clock import Clock
from engine.games.sealed_bets import SealedBets
from engine.games.smallest_number import SmallestNumber
from engine.policy import Measure, Policy
from engine.solvers import (
    best_response,
    few_hands,
    lowest_unique,
    sealed_bets,
    sequence_form,
    water_filling,
)

FEW_HANDS = 52


class Solver(NamedTuple):
    equilibrium: Callable[[Any, int], Policy]
    measure: Callable[[Any, int, Policy], Measure]


def solver_for(game: AnyGame) -> Solver:
    match game:
        case TurnBased():
            return Solver(sequence_form.equilibrium, best_response.measure)
        case SealedBets() if game.hand_values <= FEW_HANDS:
            return Solver(few_hands.equilibrium, few_hands.measure)
        case SealedBets() | Clock():  # A drop price is a sealed bet by another name.
            return Solver(water_filling.equilibrium, sealed_bets.measure)
        case SmallestNumber():
            return Solver(lowest_unique.equilibrium, lowest_unique.measure)
    raise NotImplementedError(f"{game.key} has no solver.")


def solve(game: AnyGame, seats: int) -> Policy:
    """The policy that `nash` plays."""
    return solver_for(game).equilibrium(game, game.check_seats(seats))


def measure(game: AnyGame, seats: int, policy: Policy) -> Measure:
    """A policy's value and exploitability, by a best response on the game as it is dealt."""
    return solver_for(game).measure(game, seats, policy)
