"""The names of months, weekdays and units of time. Babel is loaded when first asked."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from engine.reading import tidy

if TYPE_CHECKING:
    from babel import Locale

_UNITS = {
    "second": "s|sec(ond)?s?",
    "minute": "mn?|min(ute)?s?",
    "hour": "h|h(ou)?rs?|hs",
    "day": "d|days?",
    "week": "w|w(ee)?ks?",
    "month": "mos?|m(on)?ths?",
    "year": "y(ea)?rs?",
}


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


def month_of(word: str) -> int | None:
    """From 1, for a month's name or at least its first three letters."""
    return next((n for n, name in enumerate(months(), 1) if _begins(name, word)), None)


def weekday_of(word: str) -> int | None:
    """From 0 for Monday, as `date.weekday` counts."""
    return next((n for n, name in enumerate(weekdays()) if _begins(name, word)), None)


def unit_of(word: str) -> str:
    """The unit of time that a word names, or else an empty string."""
    return next((unit for unit, words in _UNITS.items() if re.fullmatch(words, word)), "")


def _begins(name: str, word: str) -> bool:
    word = word.rstrip(".")
    return len(word) >= 3 and name.startswith(word)
