"""Games from other packages: listing one, and standing in for one that has been uninstalled."""

import re
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any, NoReturn

from engine import options
from engine.game import AnyGame, Game
from engine.games import GAMES, PRESETS, make_game
from engine.phrases import phrase
from engine.reading import BadInput, slug

_NEEDED = ("key", "title", "pitch", "seat_range", "default_seats", "unit_name")


def register(rules: Any) -> None:
    """Adds a game to the list. Raises an error, and adds nothing, if it could not be offered."""
    if not (isinstance(rules, type) and issubclass(rules, Game)):
        raise TypeError("it is not a subclass of engine.game.Game")
    if missing := [name for name in _NEEDED if not hasattr(rules, name)]:
        raise TypeError(f"it has no {', '.join(missing)}")
    if not re.fullmatch(r"[^\W_][\w.-]{0,31}", rules.key):
        raise ValueError("a key is up to 32 letters, digits and hyphens")
    taken = {slug(name) for name in [*GAMES, *PRESETS, "all"]}  # Boards call every game `all`.
    for name in (rules.key, *rules.presets):
        if slug(name) in taken:
            raise ValueError(f"the name {name} is taken")
    game = options.configure(rules, options.values(rules()))
    hash(game)  # Caches are keyed by game, so its dataclass must be frozen.
    game.check_seats(rules.default_seats)
    if rules.family:
        resolve_name(rules.family)
    GAMES[rules.key] = rules
    PRESETS.update(dict.fromkeys(rules.presets, rules))
    stored_game.cache_clear()


class Uninstalled(Game[None]):
    """Has a stored game's name, so that its tables and results can still be shown."""

    pitch = phrase("This game is no longer installed.")
    seat_range, default_seats, unit_name, unit = range(1, 2), 1, "chip", 1
    rules_version = -1  # No stored hand has this, so none is ever replayed.

    def refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise BadInput(phrase("`{game}` is no longer installed here.", game=self.key))

    deal = next_step = advance = view = verdict = example = refuse

    def most_at_stake(self) -> int:
        return 0

    def rules(self) -> tuple[str, str, str]:
        return self.pitch, phrase("Any hand in play was refunded."), phrase("Its results are kept.")


@lru_cache(maxsize=256)
def stored_game(name: str, chosen: str = "") -> AnyGame:
    """From a key or a preset's name and the options' text, as the database has them."""
    if name in GAMES or name in PRESETS:
        return make_game(name, chosen)
    game: AnyGame = type("Uninstalled", (Uninstalled,), {"key": name, "title": name})()
    return game


def is_installed(game: AnyGame) -> bool:
    return not isinstance(game, Uninstalled)


def check_installed(game: AnyGame) -> None:
    if isinstance(game, Uninstalled):
        game.refuse()
