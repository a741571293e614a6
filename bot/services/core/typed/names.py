"""What Babel calls months, weekdays and units of time. It is loaded when first asked."""

import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from engine.reading import tidy

if TYPE_CHECKING:
    from babel import Locale

_UNITS = ("second", "minute", "hour", "day", "week", "fortnight", "month", "year")


@cache
def locale(code: str = "en") -> "Locale":
    """From a code such as `pt-BR`. English, if Babel does not know it."""
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(code.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return Locale("en")


def unaccented(text: str) -> str:
    """Tidy, and as typed on a keyboard that has no accents."""
    letters = unicodedata.normalize("NFD", tidy(text)).replace("ı", "i")
    return unicodedata.normalize(
        "NFC", "".join(c for c in letters if not "\u0300" <= c <= "\u036f")
    )


@cache
def months() -> list[str]:
    return [locale().months["format"]["wide"][n].lower() for n in range(1, 13)]


@cache
def weekdays() -> list[str]:
    return [locale().days["format"]["wide"][n].lower() for n in range(7)]


def place_among(word: str, names: list[str]) -> int | None:
    """Which name begins with `word`, of three letters or more."""
    word = word.rstrip(".")
    return next((n for n, name in enumerate(names) if word[2:] and name.startswith(word)), None)


@cache
def units() -> dict[str, str]:
    """Each unit by the words for it. Where two share a word, as `m`, the smaller has it."""
    from babel.units import format_unit

    found: dict[str, str] = {}
    for unit in _UNITS:
        for length in ("long", "short", "narrow"):
            for count in (1, 2):
                text = format_unit(count, f"duration-{unit}", length, locale=locale())
                found.setdefault(tidy(text.replace(str(count), "")), unit)
    return found
