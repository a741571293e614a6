"""Lengths of time, as people type them."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple, TypeVar

from bot.services.core.typed import names
from engine.phrases import phrase
from engine.reading import LONGEST_TEXT, THOUSANDS_OR_FRACTION, BadInput, separator_advice, tidy

DAY = 86_400
"""In seconds. Daylight saving makes some calendar days longer or shorter."""
FURTHEST = 366 * DAY
LONGEST_PHRASE = 80
MARK = "·"
"""In a label that we offer, it divides the value from what we understood by it."""

_Day = TypeVar("_Day", bound=date)
_UNITS = {"second": ("seconds", 1), "minute": ("seconds", 60), "hour": ("seconds", 3_600)}
_UNITS |= {"day": ("days", 1), "week": ("days", 7), "month": ("months", 1), "year": ("months", 12)}
_NEXT_DOWN = {"hour": "minute", "minute": "second"}

_SMALL = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: n for n, word in enumerate(_SMALL.split(), 1)}
_PHRASES = {
    r"^(about|around|for|~) ?": "",
    r"(?<=[a-z])\.(?!\d)": " ",
    r"\b(a )?half([ -]an)?[ -]hour\b": "30m",
    r"\ban? (?!half|\d)": "1",
    r"(?<=\d)( and a half| 1/2)": ".5",
    r"\b(\d+) ?([a-z]+) and a half": r"\1.5\2",
    r"^(\d+):([0-5]\d) ?h[a-z]*$": r"\1h\2",
    r"(?<=\d),(?=\d{3}(?!\d))": "",
    r"(?<=\d),(?=\d)": ".",
    r",| and |(?<=\d)-(?=[a-z])": " ",
}
_AMOUNT = r"(\d+(?:\.\d+)?|(?<!\S)\.\d+) ?([a-z]*)"
_MINUTES_OR_FRACTION = r"\.(?!00|25|50)[0-5]\d ?h"  # `1.30h` is 90 minutes, or 78.


class Unreadable(BadInput):
    """Not this kind of thing at all, so that another reader may try."""


def ambiguous(typed: str, question: str, first: object, second: object) -> BadInput:
    """Asks which of two things was meant. Both answers must be text that reads."""
    return BadInput(
        phrase(
            "`{typed}` is ambiguous: {question} Say `{first}` or `{second}`.",
            typed=typed,
            question=question,
            first=first,
            second=second,
        )
    )


class Length(NamedTuple):
    """Months and days are kept apart from seconds, since their length depends on the date."""

    months: int
    days: int
    seconds: int

    def in_seconds(self) -> int:
        return (30 * self.months + self.days) * DAY + self.seconds

    def days_after(self, day: _Day) -> _Day:
        """Adds the months and days. The 31st becomes the last day of a shorter month."""
        year, month = divmod(day.year * 12 + day.month - 1 + self.months, 12)
        last = monthrange(year, month + 1)[1]
        return day.replace(year, month + 1, min(day.day, last)) + timedelta(self.days)


def tidied(text: str) -> str:
    """Tidy, with small numbers in digits, and without the rest of a label. Empty if too long."""
    if len(text) > LONGEST_TEXT:
        return ""
    text = tidy(re.sub(r"(?:(?<=\d) )?½", ".5", text.partition(MARK)[0])).strip('`"“”!')
    text = re.sub(r"\b[a-z]+\b", lambda word: str(_NUMBERS.get(word[0], word[0])), text)
    return text if len(text) <= LONGEST_PHRASE else ""


def read_length(text: str) -> Length:
    """A bare number is minutes, or after a unit the next one down, as in `1h30`."""
    rest = tidied(text)
    for pattern, meaning in _PHRASES.items():
        rest = re.sub(pattern, meaning, rest)
    found = re.findall(_AMOUNT, rest)
    units = [names.unit_of(word) for _, word in found]
    if found and not found[-1][1]:
        units[-1] = _NEXT_DOWN.get(units[-2], "") if found[1:] else "minute"
    is_whole = found and all(units) and not re.sub(_AMOUNT, "", rest).strip()
    if not is_whole or re.search(_MINUTES_OR_FRACTION, rest):
        raise Unreadable(
            phrase("I cannot read that length of time. Try `30 min`, `1h30` or `2 hours`.")
        )
    sums = dict.fromkeys(Length._fields, 0.0)
    for (amount, _), unit in zip(found, units, strict=True):
        if re.fullmatch(THOUSANDS_OR_FRACTION, amount):
            raise BadInput(separator_advice(amount))
        field, size = _UNITS[unit]
        sums[field] += float(amount) * size
    days = sums["days"] + sums["months"] % 1 * 30
    length = Length(int(sums["months"]), int(days), round(sums["seconds"] + days % 1 * DAY))
    if not 0 < length.in_seconds() <= FURTHEST:
        raise BadInput(phrase("A length of time must be more than nothing, and at most a year."))
    return length
