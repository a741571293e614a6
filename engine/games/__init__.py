"""The list of games."""

from collections.abc import Mapping

from engine import options
from engine.game import AnyGame
from engine.games.sealed_poker import SealedPoker
from engine.games.smallest_number import SmallestNumber
from engine.reading import one_of

_LISTED: tuple[type[AnyGame], ...] = (SealedPoker, SmallestNumber)
GAMES = {rules.key: rules for rules in _LISTED}
DEFAULT_GAME = SealedPoker.key


def make_game(name: str, given: str | Mapping[str, object] = "") -> AnyGame:
    """A game from its key and its options, both as a person would type them."""
    rules = GAMES[one_of("game", name, GAMES)]
    return options.configure(rules, options.split(given) if isinstance(given, str) else given)
