"""Lengths of time, as people type them."""

import re
from typing import NamedTuple

from bot.services.core.typed import names
from engine.phrases import phrase
from engine.reading import LONGEST_TEXT, THOUSANDS_OR_FRACTION, BadInput, separator_advice, tidy

DAY = 86_400
"""In seconds. Daylight saving makes some calendar days longer or shorter."""
FURTHEST = 366 * DAY
LONGEST_PHRASE = 80
MARK = "·"
"""In a label that we offer, it divides the value from what we understood by it."""

_SECONDS = {"second": 1, "minute": 60, "hour": 3_600, "day": DAY, "week": 7 * DAY}
_SECONDS |= {"fortnight": 14 * DAY, "month": 30 * DAY, "year": 365 * DAY}
_MONTHS = {"month": 1, "year": 12}
_AFTER = {"hour": "minute", "minute": "second"}

# Babel spells no numbers.
_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_NUMBERS = {
    word: n for n, word in enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen".split(), 1)
}
_TENS = {
    word: 10 * n
    for n, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)  # noqa: SIM905
}
_SPELT = re.compile(
    rf"\b(?:({'|'.join(_TENS)})(?:[ -]({'|'.join([*_NUMBERS][:9])}))?|({'|'.join(_NUMBERS)}))\b"
)
_PHRASES = {
    r"^(about|around|roughly|approx\.?|for|~) ?": "",
    r"(?<=[a-z])\.(?!\d)": " ",
    r"\b(a )?half([ -]an)?[ -]hour\b": "30m",
    r"\b3 quarters of an hour\b": "45m",
    r"\b(a )?quarter (of an )?hour\b": "15m",
    r"^half an? ": "0.5",
    r"\b(a )?couple( of)? ": "2",
    r"\ban? (?!half)": "1",
    r"(?<=\d)( and a half| 1/2)": ".5",
    r"\b(\d+) ?([a-z]+) and a half": r"\1.5\2",
    r"^(\d+):([0-5]\d)(?: ?h[a-z]*)?$": r"\1h\2",
    r"^(\d+):([0-5]\d):([0-5]\d)$": r"\1h\2m\3",
    r"(?<=\d),(?=\d{3}(?!\d))": "",
    r"(?<=\d),(?=\d)": ".",
    r",| and |(?<=\d)-(?=[a-z])": " ",
}
_AMOUNT = r"(\d+(?:\.\d+)?|(?<!\S)\.\d+) ?([a-z]*)"


class Unreadable(BadInput):
    """Not this kind of thing at all, so that another reader may try."""


class Length(NamedTuple):
    seconds: int
    """In all, with 30 days to a month and 365 to a year."""
    months: int
    """How many whole months those include, for a reader that has a calendar."""
    beyond_months: int
    """The seconds that are left without them."""


def tidied(text: str) -> str:
    """Tidy, with its numbers in digits, and without the rest of a label. Empty if too long."""
    if len(text) > LONGEST_TEXT:
        return ""
    text = tidy(re.sub(r"(?<=\d) ?½", ".5", text.partition(MARK)[0]).replace("½", "0.5"))
    if len(text) > LONGEST_PHRASE:
        return ""
    return _SPELT.sub(lambda n: str(_TENS.get(n[1], 0) + _NUMBERS.get(n[2] or n[3], 0)), text)


def unit_of(word: str) -> str | None:
    known = names.units() | {"mo": "month", "mn": "minute"}
    return known.get(word) or (known.get(word.removesuffix("s")) if word[2:] else None)


def read_length(text: str) -> Length:
    """A bare number is minutes, or after a unit the next one down, as in `1h30`."""
    rest = tidied(text)
    for pattern, meaning in _PHRASES.items():
        rest = re.sub(pattern, meaning, rest)
    found = re.findall(_AMOUNT, rest)
    units = [unit_of(word) for _, word in found]
    if found and not found[-1][1]:
        units[-1] = _AFTER.get(units[-2] or "") if found[1:] else "minute"
    if not found or re.sub(_AMOUNT, "", rest).strip() or None in units:
        raise Unreadable(
            phrase("I cannot read that length of time. Try `30 min`, `1h30` or `2 hours`.")
        )
    seconds, months, in_months = 0.0, 0, 0
    for (amount, _), unit in zip(found, filter(None, units), strict=True):
        if _SECONDS[unit] <= 60 and re.fullmatch(THOUSANDS_OR_FRACTION, amount):
            raise BadInput(separator_advice(amount))
        seconds += float(amount) * _SECONDS[unit]
        if unit in _MONTHS and amount.isdigit():
            months += int(amount) * _MONTHS[unit]
            in_months += int(amount) * _SECONDS[unit]
    if not 0 < round(seconds) <= FURTHEST:
        raise BadInput(phrase("A length of time must be more than nothing, and at most a year."))
    return Length(round(seconds), months, round(seconds) - in_months)
