"""House players: a view in, a move out."""

from engine.game import AnyGame, Ask, Move, View
from engine.solvers.policy import Policy

NASH = "nash"
OPPONENTS = {NASH: "plays the equilibrium"}


def follow(policy: Policy, game: AnyGame, view: View, ask: Ask, fraction: float) -> Move:
    """The policy's move, for a uniform `fraction`."""
    if ask.standing and ask.default is not None:
        return ask.default  # The policy chose this order when the hand began.
    return policy[view.line].draw(view.hand, game.hand_values, fraction)
