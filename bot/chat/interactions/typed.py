"""What a member meant by an option or a field, given their locale and the labels we offer."""

from collections.abc import Callable

from bot.services.core.typed import languages, places
from engine.games import abouts
from engine.reading import LONGEST_TEXT, without_labels

_NUMBERS = "amount number move starting daily stake_limit options length timer"

_BY_NAME: dict[str, Callable[[str, str], str]] = {
    **dict.fromkeys(_NUMBERS.split(), languages.plain_numbers),
    **dict.fromkeys(("when", "starts", "ends"), languages.plain_date),
    "timezone": languages.plain_place,
    "game": lambda text, _: without_labels(text, abouts()),  # Other labels are their readers' job.
}


def as_meant(name: str, text: str, locale: str) -> str:
    """The text as its reader takes it. Free text, such as a `reason`, is left alone."""
    plain = _BY_NAME.get(name)
    return plain(text, locale) if plain and len(text) <= LONGEST_TEXT else text


def prepare() -> None:
    """Loads the names of zones. Call it on a thread, so that nobody's command waits for them."""
    places.index()
