"""Times of day, as people type them: `20:30`, `8pm`, `20h`, `half past 8 in the evening`."""

import re
from datetime import timedelta

from bot.services.core.typed.lengths import ambiguous
from engine.phrases import phrase
from engine.reading import BadInput

PERIOD = r"\b(?:in |at )?(morning|afternoon|evening|night|tonight)\b"
_DUSK, _DAWN = 5, 7  # `5 tonight` is 17:00, and `6am tonight` is tomorrow.
_HALVES = {"a": range(13), "p": range(1, 24)}  # People do write `0:30am` and `20:00pm`.
_HOUR = r"(?<!\S)([01]?\d|2[0-3])"
# In order, these leave each time that is marked as one in the form of `_MARKED`.
_PHRASES = {
    r"(?<=\d) ?([ap])\.? ?m\b\.?": r"\1m",
    r"(?<=\d)p\b": "pm",
    r"\b(12(:00)? ?)?(noon|midday)\b": "12pm",
    r"\b(12(:00)? ?)?midnight\b": "24:00",
    r"\bhalf past (\d\d?)|\b(\d\d?) and a half": r"\1\2:30",
    r"\b(\d\d?) ?o'? ?clock\b": r"\1:00",
    r"(?<!\S)(\d\d?)([0-5]\d[ap]m)\b": r"\1:\2",
    r"^(\D*)([01]\d|2[0-3])([0-5][05]) ?(?:hr?s?\b)?(\D*)$": r"\1\2:\3 \4",
    rf"{_HOUR}[:.](\d\d) ?h(?:r?s?|ours)\b": r"\1:\2",
    rf"{_HOUR} ?hs?(?: (?=\d\d$))?(\d\d)(?:m|min)?\b": r"\1:\2",
    rf"{_HOUR} ?h(?:r?s?|ours)\b\.?": r"\1:00",
    rf"^(?=\d\d? {PERIOD})": "at ",
}
_MARKED = re.compile(
    r"(?<!\S)(?:at |(?=\d\d?:|[\d.:]+[ap]m))(?P<hour>\d\d?)"
    r"(?:[:.](?P<minute>\d\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?)?(?:(?P<half>[ap])m)?(?!\S)"
)
_BARE = re.compile(r"(?<!\S)(?P<hour>[01]?\d|2[0-3])(?:\.(?P<minute>\d\d))?(?!\S)")


def splits(text: str) -> list[tuple[re.Match[str], str]]:
    """Each part of the text that could be its time of day, with the words that are left."""
    for pattern, meaning in _PHRASES.items():
        text = re.sub(pattern, meaning, text)
    text = " ".join(re.sub(PERIOD, "", text).split())
    # A bare number could be part of a date, so it is a time only after one, or with none.
    found = [*_MARKED.finditer(text)] or [
        each
        for each in _BARE.finditer(text)
        if each.end() == len(text) or len(re.findall(r"[\d.]+", text)) == 1
    ]
    return [(each, f"{text[: each.start()]} {text[each.end() :]}".strip()) for each in found]


def after_midnight(clock: re.Match[str], period: str, twenty_four: bool) -> timedelta:
    """From the start of the day that is named, so `friday night at 1am` is 25 hours.

    `twenty_four` says that the writer uses that clock, so that `10:00` is in the morning.
    """
    parts = clock.groupdict("")
    hour, minute, half = int(parts["hour"]), int(parts["minute"] or 0), parts.get("half")
    if (hour, minute) > (24, 0) or minute > 59 or (half and hour not in _HALVES[half]):
        raise _no_such_time()
    if half:
        hour = hour % 12 + 12 * (half == "p")
    elif 1 <= hour <= 12 and period.endswith("night"):
        hour = hour % 12 + 12 * (hour % 12 >= _DUSK)
    elif 1 <= hour <= 12 and period and (hour < 12 or period == "afternoon"):
        hour = hour % 12 + 12 * (period != "morning")
    elif 1 <= hour <= 12 and not re.fullmatch(r"\d\d" if twenty_four else r"0\d", parts["hour"]):
        typed = f"{hour}:{minute:02}" if minute else str(hour)
        raise ambiguous(typed, phrase("morning or evening?"), f"{typed}am", f"{typed}pm")
    if period in ("evening", "night", "tonight") and hour < _DAWN:
        hour += 24
    if period and (period == "morning") != (hour < 12):
        raise _no_such_time()
    return timedelta(hours=hour, minutes=minute, seconds=int(parts.get("second") or 0))


def _no_such_time() -> BadInput:
    return BadInput(phrase("There is no such time of day. Try `20:30` or `8:30pm`."))
