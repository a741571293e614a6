"""The list of games."""

from collections.abc import Mapping

from engine import options
from engine.game import AnyGame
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
from engine.phrases import phrase
from engine.reading import items, one_of, without_labels

_LISTED: tuple[type[AnyGame], ...] = (
    SealedPoker,
    SmallestNumber,
    Blinds,
    Clairvoyant,
    Clock,
    Duel,
    UniqueBid,
    TwoThirds,
    SplitOrSteal,
    Cave,
    Castles,
)
GAMES = {rules.key: rules for rules in _LISTED}
PRESETS = {name: rules for rules in _LISTED for name in rules.presets}
DEFAULT_GAME = SealedPoker.key
FIRST_GAME = "Thirteen cards"
"""What a table deals when nobody names a game: a card is easier to read than a decimal."""


def usual_name(key: str) -> str:
    """The name under which a game is played when nobody has chosen its options."""
    return FIRST_GAME if key == DEFAULT_GAME else key


def abouts() -> dict[str, str]:
    """A line on each game and preset, by name."""
    presets = {
        name: phrase("{game} with {options}", game=rules.title, options=rules.presets[name])
        for name, rules in PRESETS.items()
    }
    return {key: rules.pitch for key, rules in GAMES.items()} | presets


def titles() -> dict[str, str]:
    """What each game and preset is called on screen, by name."""
    return {key: rules.title for key, rules in GAMES.items()} | {name: name for name in PRESETS}


def read_games(text: str) -> list[str]:
    """The games and presets in a list. Spaces will do for commas between games' keys."""
    names = []
    for item in items(phrase("games"), without_labels(text, abouts())):
        words = item.split()
        names += words if set(words) <= GAMES.keys() else [item]
    return [one_of(phrase("game"), name, [*GAMES, *PRESETS]) for name in names]


def make_game(name: str, given: str | Mapping[str, object] = "") -> AnyGame:
    """A game that a table can play."""
    game = read_game(name, given)
    game.check_table()
    return game


def read_game(name: str, given: str | Mapping[str, object] = "") -> AnyGame:
    """A game from its key or a preset's name, and its options, as a person would type them."""
    known = abouts()
    name = one_of(phrase("game"), without_labels(name, known), known)
    rules = GAMES.get(name) or PRESETS[name]
    preset = options.split(rules.presets.get(name, ""))
    return options.configure(
        rules, {**preset, **(options.split(given) if isinstance(given, str) else given)}
    )
