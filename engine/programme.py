"""Which games a night plays, when its host has named none."""

from collections.abc import Sequence

from engine.game import ONE_TABLE
from engine.games import usual_name
from engine.games.blinds import Blinds
from engine.games.castles import Castles
from engine.games.cave import Cave
from engine.games.clairvoyant import Clairvoyant
from engine.games.clock import Clock
from engine.games.duel import Duel
from engine.games.sealed_poker import SealedPoker
from engine.games.smallest_number import SmallestNumber
from engine.games.split_or_steal import SplitOrSteal
from engine.games.two_thirds import TwoThirds
from engine.games.unique_bid import UniqueBid

# In the order of play: the simplest first, no two alike in a row, and the best known to finish.
_AT_A_NIGHT = (SmallestNumber, Cave, TwoThirds, Castles, SplitOrSteal, SealedPoker)
# What a shorter night does without, first to last.
_SPARED = (TwoThirds, Castles, SplitOrSteal, Cave, SmallestNumber)
# What takes the place of a game that does not seat those who came, the best first.
_STAND_INS = (Cave, Blinds, Clairvoyant, Clock, Duel, UniqueBid, *_AT_A_NIGHT)


def night_programme(rounds: int) -> list[str]:
    """Each round's game, for a night that has not named its own."""
    spared = _SPARED[: max(0, len(_AT_A_NIGHT) - rounds)]
    return ([usual_name(rules.key) for rules in _AT_A_NIGHT if rules not in spared] * rounds)[
        -rounds:
    ]


def fitted(programme: Sequence[str], played: int, players: int) -> list[str]:
    """Swaps each game still to come that does not seat them all, for the least used that does.

    A crowd that is split anyway plays no game for two.
    """
    games = list(programme)
    suited = [usual_name(rules.key) for rules in _STAND_INS if players in rules.seat_range]
    if players > ONE_TABLE:
        suited = [usual_name(r.key) for r in _STAND_INS if 3 in r.seat_range]
    for nth in range(played, len(games)):
        if suited and games[nth] not in suited:
            games[nth] = min(suited, key=games.count)
    return games
