"""How a player did play. The shark's model foretells, so it hedges: here ten antes mean always."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.game import View
from engine.modelling.layout import Layout
from engine.modelling.model import PRIOR, Model, fit, with_slips
from engine.modelling.sightings import sightings
from engine.policy import Floats, Node, Policy

# How many hands a first guess is worth: little more than a way to fill the gaps.
HARDLY = 0.0001
OVERALL_GUESS, BAND_GUESS = np.full((1, 1, 1), HARDLY), np.full((1, 1, 1), 0.3)
RECOUNTS = 20
CONVINCED, ENOUGH_HANDS = 0.9, 8
"""Short of both this suspicion and so many hands, play is taken to be partly the equilibrium."""


@dataclass
class _Recount(Model):
    """Shares out what was hidden by one fixed account of the player."""

    account: dict[str, Floats] = field(default_factory=dict)
    """By line: bands by groups."""

    def refitted(self) -> dict[str, Floats]:
        account = dict(self.account)
        for line, counts in self.counts.items():
            spot = self.layout.spots[line]
            guess, arrivals = with_slips(spot)[-1:], spot.arrivals[:, None]
            (fitted,) = fit(guess, arrivals, counts, OVERALL_GUESS, BAND_GUESS)
            account[line] = np.broadcast_to(fitted, counts.shape)
        return account

    def rows(self, line: str) -> Floats:
        spot = self.layout.spots[line]
        by_move = self.refitted()[line][:, spot.groups] * self._within_groups(spot, HARDLY)
        return by_move[self.layout.bands]

    def _accounts(self, line: str) -> Floats:
        return self.account[line][None]


def as_played(layout: Layout, seen: Sequence[tuple[View, int]]) -> Policy:
    """In every role, from views of finished hands and the player's seat in each.

    Hidden hands are guessed from the play, and the play from the hands, in turn until they agree.
    """
    is_hidden = layout.game.hand_values > 1 and any(
        hand is None or any(first != last for _, first, last in choices)
        for view, seat in seen
        for hand, choices in sightings(layout, view, seat)
    )
    model = Model(layout)
    for view, seat in seen:
        model.learn(view, seat)
    recount = _Recount(
        layout, account={line: with_slips(spot)[-1] for line, spot in layout.spots.items()}
    )
    for _ in range(RECOUNTS if is_hidden else 1):
        recount = _Recount(layout, account=recount.refitted())
        for view, seat in seen:
            recount.learn(view, seat)
    convinced = float(np.interp(model.suspicion, (1 - PRIOR[0], CONVINCED), (0, 1)))
    weight = min(1, max(convinced, (len(seen) - 1) / (ENOUGH_HANDS - 1)))
    policy = layout.balanced()
    for line in recount.counts:
        usual = policy[line]
        policy[line] = Node(usual.actions, usual.rows + weight * (recount.rows(line) - usual.rows))
    return policy
