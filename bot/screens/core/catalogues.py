"""The languages that there are catalogues for, and how each one words a phrase."""

import gettext
import re
from collections.abc import Callable, Mapping
from datetime import date
from functools import cache, cached_property, lru_cache
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, Any

from bot.services.core.typed.lengths import MARK
from bot.services.core.typed.names import locale, unaccented
from engine.phrases import AND, OR, Phrase, Template, phrase
from engine.reading import LONGEST_WORD, BadInput, echo, slug

if TYPE_CHECKING:
    from babel import Locale

FOLDER = Path(__file__).parents[1] / "locales"
CATALOGUES = {path.stem.replace("_", "-"): path for path in sorted(FOLDER.glob("*.po"))}
"""By code. Each also serves the other locales of its language."""

_LISTS = {AND: "standard", OR: "or"}
_PATTERNS = {"%A": "EEEE", "%a": "E"}
"""Babel's, for the formats that phrases give dates. The only other is a month and its year."""


class Language:
    """English, which the templates are written in."""

    code = "en"

    @cached_property
    def locale(self) -> "Locale":
        return locale("en-GB")

    def word(self, text: str, values: Mapping[str, Any], plural: str, context: str) -> str:
        if not values:
            return text
        return (plural if plural and values["n"] != 1 else text).format_map(values)

    def translate(self, text: Phrase) -> str:
        return text

    def number(self, value: float, form: str) -> str:
        return format(value, form)


class Translated(Language):
    """Whatever its catalogue lacks stays in English."""

    def __init__(self, code: str, path: Path) -> None:
        from babel.numbers import get_decimal_symbol, get_group_symbol

        self.code, self.locale = code, locale(code)
        self._entries, self._plural_form = _read(path)
        marks = {",": get_group_symbol(self.locale), ".": get_decimal_symbol(self.locale)}
        self._marks = str.maketrans(marks)

    def word(self, text: str, values: Mapping[str, Any], plural: str, context: str) -> str:
        if forms := self._entries.get((context, text)):
            text = forms[self._plural_form(_as_counted(values["n"])) if plural else 0]
        elif plural and values["n"] != 1:
            text = plural
        if not values:
            return text
        said = ""
        for words, name, form in _parts(text):
            said += words + self._value(values[name], form) if name else words
        return said

    def translate(self, text: Phrase) -> str:
        if isinstance(source := text.source, Template):
            return self.word(*source)
        parts = [self._value(each, "") for each in source.parts]
        if source.joint in _LISTS and parts[1:]:
            from babel.lists import format_list

            return format_list(parts, _LISTS[source.joint], self.locale)  # type: ignore[arg-type]
        said = source.joint.join(parts)
        return said[:1].upper() + said[1:] if source.is_opening else said

    def number(self, value: float, form: str) -> str:
        return format(value, form).translate(self._marks)

    def _value(self, value: Any, form: str) -> str:
        if not form:
            return self.translate(value) if type(value) is Phrase else str(value)
        if isinstance(value, date):
            from babel.dates import format_date

            pattern = _PATTERNS.get(form) or self.locale.datetime_skeletons["yMMMM"]
            return format_date(value, pattern, self.locale)
        return self.number(value, form)


ENGLISH = Language()


def catalogue_for(code: str | None) -> str | None:
    """The code of the catalogue that serves a locale, such as `es` for `es-419`."""
    alike = (each for each in CATALOGUES if each[:2] == (code or "")[:2])
    return code if code in CATALOGUES else next(alike, None)


def name_of(code: str) -> str:
    """As its own speakers call it."""
    return locale(code).get_display_name() or code


def read_language(text: str) -> str:
    """The locale that a moderator means, by code or by name. Empty for `default`."""
    typed = slug(unaccented(text[:LONGEST_WORD].partition(MARK)[0]))
    if typed in ("default", "auto"):
        return ""
    for code in ("en", *CATALOGUES):
        names = (
            code,
            name_of(code),
            locale(code).language_name,
            locale(code).get_language_name("en"),
        )
        if typed in (slug(unaccented(name or "")) for name in (*names, code[:2])):
            return code
    code = text.strip().replace("_", "-")
    if re.fullmatch(r"[a-zA-Z]{2}-(?:[a-zA-Z]{2}|\d{3})", code):
        code = f"{code[:2].lower()}-{code[3:].upper()}"
        if code.startswith("en") or catalogue_for(code):
            return code
    raise BadInput(
        phrase(
            "I do not speak {typed}. Choose from: {names}, or `default` for the server's own.",
            typed=echo(text),
            names=", ".join(f"`{code}`" for code in ("en", *CATALOGUES)),
        )
    )


@lru_cache(maxsize=64)
def language_of(code: str | None) -> Language:
    """From one of Discord's locales. One with no catalogue gets English."""
    found = catalogue_for(code)
    return Translated(code, CATALOGUES[found]) if code and found else ENGLISH


@cache
def _read(path: Path) -> tuple[dict[tuple[str, str], tuple[str, ...]], Callable[[int], int]]:
    """Each entry's forms by its context and its English, and which form a count takes."""
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        catalogue = read_po(file, ignore_obsolete=True)
    entries = {}
    for each in catalogue:
        english = each.id if isinstance(each.id, str) else each.id[0]
        forms = (each.string,) if isinstance(each.string, str) else tuple(each.string or [""])
        if english and all(forms) and not each.fuzzy:
            entries[each.context or "", english] = forms
    return entries, gettext.c2py(catalogue.plural_expr)


def _as_counted(number: float) -> int:
    """gettext counts only whole things. A fraction takes the form that two does."""
    return int(number) if number == int(number) else 2


@lru_cache(maxsize=4_096)
def _parts(text: str) -> list[tuple[str, str | None, str]]:
    return [(words, name, form or "") for words, name, form, _ in Formatter().parse(text)]
