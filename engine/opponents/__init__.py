"""House players: a view in, a move out."""

from engine.game import AnyGame, Ask, Move, View
from engine.solvers.policy import Policy

NASH = "nash"
OPPONENTS = {NASH: "plays the equilibrium"}


def follow(policy: Policy, game: AnyGame, view: View, ask: Ask, fraction: float) -> Move:
    """The policy's move, for a uniform `fraction`."""
    return policy[view.line].draw(view.hand, game.hand_values, fraction)
