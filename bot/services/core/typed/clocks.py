"""Times of day, as people type them: `20:30`, `8pm`, `20h`, `half past 8 in the evening`."""

import re
from datetime import timedelta
from typing import NamedTuple

from bot.services.core.typed.lengths import unit_of
from bot.services.core.typed.names import months, place_among
from engine.phrases import phrase
from engine.reading import BadInput

_NIGHT_ENDS = 5  # The hour.
_PERIOD = re.compile(r"\b(?:in )?(morning|afternoon|evening|night|tonight)\b")
_START = r"(?<![\d:./-])"  # Not within a date, or another time.
_PHRASES = {
    r"\b(12(:00)? ?)?(noon|midday)\b": "12pm",
    r"\b(12(:00)? ?)?midnight": "24:00",
    r"\bhalf past (\d\d?)": r"\1:30",
    r"\b(?:a )?quarter past (\d\d?)": r"\1:15",
    rf"{_START}(\d\d?) ?o'? ?clock\b": r"\1:00",
    rf"{_START}(\d\d?)([0-5]\d) ?([ap]m)\b": r"\1:\2\3",
    rf"{_START}(\d\d?)[:.](\d\d) ?h(?:r?s?)(?!\S)": r"\1:\2",
    rf"{_START}([01]\d|2[0-3])([0-5]\d) ?h(?:r?s?)(?!\S)": r"\1:\2",
    rf"{_START}([01]?\d|2[0-3]) ?hs?(?: (?=\d\d$)|(?=\d\d))(\d\d)(?:m|min)?(?!\S)": r"\1:\2",
    rf"{_START}([01]?\d|2[0-3]) ?hs?(?!\S)": r"\1:00",
    rf"{_START}(1[3-9]|2[0-3]) ?hrs(?!\S)": r"\1:00",
}
_MARKED = re.compile(
    _START + r"(?P<hour>\d\d?)(?=[:h]\d\d|(?:\.\d\d(?::00)?)? ?[ap])"
    r"(?:[:.h](?P<minute>\d\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?)?"
    r"(?: ?(?P<half>[ap])\.? ?m?\.?)?(?!\S)"
)
_BARE = r"(?P<hour>\d\d?)(?:\.(?P<minute>\d\d))?"


class Clock(NamedTuple):
    after_midnight: timedelta | None
    """From the start of the day that is named, so `fri midnight` is 24 hours. None if not given."""
    day: str
    """The rest of the text."""
    needs_hour: bool = False
    """A part of the day is named, and no hour in it."""


def read_clock(text: str, twenty_four: bool) -> Clock:
    """`twenty_four` says that the writer uses that clock, so that `10:00` is in the morning."""
    period = named[1] if (named := _PERIOD.search(text)) else ""
    text = _PERIOD.sub("", text, count=1)
    for pattern, meaning in _PHRASES.items():
        text = re.sub(pattern, meaning, text)
    text = " ".join(text.split())
    found = _MARKED.search(text) or _unmarked(text)
    day = f"{text[: found.start()]} {text[found.end() :]}".strip() if found else text
    if not found:
        return Clock(None, day or "today" * bool(period), bool(period))
    parts = found.groupdict()
    minute = int(parts["minute"] or 0)
    hour = _hour(parts["hour"], parts["minute"], parts.get("half"), period, twenty_four)
    if hour < _NIGHT_ENDS and period in ("night", "evening") and day:
        hour += 24  # The small hours of Friday night are on Saturday.
    elif period == "tonight" and _NIGHT_ENDS <= hour < 24:
        day = day or "today"
    return Clock(timedelta(hours=hour, minutes=minute, seconds=int(parts.get("second") or 0)), day)


def _unmarked(text: str) -> re.Match[str] | None:
    """A number that can only be an hour by where it stands."""
    words = text.split()
    has_month = any(place_among(word, months()) is not None for word in words)
    if found := re.search(rf"(?<!\S){_BARE}$", text):
        before = text[: found.start()]
        if re.search(r"\d", before):  # After a date, unless that lacks its last part: `22. 1`.
            unfinished = re.fullmatch(r"\D*(\d{4}\. ?)?\d\d?\. ", before) and not has_month
            return None if unfinished else found
        is_date = int(found["hour"]) > 23 and 1 <= int(found["minute"] or 0) <= 12
        return None if has_month or is_date else found
    if has_month or len(re.findall(r"[\d.]+", text)) != 1 or any(map(unit_of, words)):
        return None
    military = r"(?<!\S)(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5][05])(?!\S)"
    return re.match(rf"{_BARE}(?= )", text) or re.search(military, text)


def _hour(
    digits: str, minutes: str | None, half: str | None, period: str, twenty_four: bool
) -> int:
    hour, minute = int(digits), int(minutes or 0)
    if (
        (hour, minute) > (24, 0)
        or minute > 59
        or (half == "a" and hour > 12)
        or (half == "p" and hour in (0, 24))
    ):
        raise BadInput(phrase("There is no such time of day. Try `20:30` or `8:30pm`."))
    if half:
        return hour % 12 + 12 * (half == "p")
    if hour == 0 or hour > 12:
        return hour
    if period in ("night", "tonight"):
        return hour % 12 + 12 * (_NIGHT_ENDS <= hour < 12)
    if period and (hour < 12 or period == "afternoon"):
        return hour % 12 + 12 * (period != "morning")
    if digits.startswith("0") or (twenty_four and len(digits) == 2):
        return hour
    typed = f"{hour}:{minutes}" if minutes else str(hour)
    raise BadInput(
        phrase(
            "`{typed}` is ambiguous: morning or evening? Say `{typed}am` or `{typed}pm`.",
            typed=typed,
        )
    )
