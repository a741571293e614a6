"""Days, as people type them: `tomorrow`, `next fri`, `22.01.`, `22-Jan-2027`."""

import re
from calendar import SUNDAY
from contextlib import suppress
from datetime import date, timedelta

from bot.services.core.typed.lengths import Unreadable, ambiguous, read_length
from bot.services.core.typed.names import month_of, months, unit_of, weekday_of, weekdays
from engine.phrases import phrase
from engine.reading import BadInput

_RELATIVE = {"yesterday": -1, "today": 0}
_RELATIVE |= dict.fromkeys(("tomorrow", "tmrw", "tmr", "tomorow", "tommorow", "tommorrow"), 1)
FILLERS = "on|the|of|this(?! tomorrow)|coming|from|until|around|about|sharp"
_WORDS = rf"[apto]|[ap]m|th|o?clock|half|past|and|at|in|next|after|weekend|{FILLERS}"
_WORDS += "|noon|midday|midnight|morning|afternoon|evening|night|tonight"
_JUST_GONE = timedelta(7)  # A date as recent as this is more likely a slip than next year's.

_BY = r"(?:[-/]|\. ?)"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DATES = (
    rf"(?P<year>\d{{4}}){_BY}(?P<month>\d\d?|[a-z]+){_BY}(?P<day>\d\d?)\.?",
    rf"(?P<day>\d\d?){_BY}(?P<month>\d\d?)(?:{_BY}{_YEAR})?\.?",
    rf"(?P<day>\d\d?)(?:th)?[-/. ]*(?P<month>[a-z]+)(?:[-/. ']*{_YEAR})?\.*",
    rf"(?P<month>[a-z]+)[-/. ]*(?P<day>\d\d?)(?:th)?(?:[-/. ']+{_YEAR})?\.*",
)


def unreadable() -> Unreadable:
    return Unreadable(
        phrase(
            "I cannot read that time. Try `20:30`, `8:30pm`, `fri 8pm`, `in 2h` or `2027-01-15 "
            "20:00`."
        )
    )


def is_time_word(word: str) -> bool:
    """Whether a word says something of a time, as opposed to a place or nothing."""
    is_day = word in _RELATIVE or weekday_of(word) is not None
    return bool(is_day or month_of(word) or unit_of(word) or re.fullmatch(_WORDS, word))


def short(day: date) -> str:
    """`15 jan`, which reads back as that day."""
    return f"{day.day} {months()[day.month - 1][:3]}"


def read_days(text: str, today: date) -> list[date]:
    """The days that the text could mean, soonest first. The first that is to come is meant."""
    words = text.split()
    for word in words:
        if (weekday := weekday_of(word)) is not None:
            return _on_a_weekday(weekday, [each for each in words if each != word], today)
    match words:
        case []:
            return [today + timedelta(n) for n in (-1, 0, 1)]  # Last night may not be over.
        case [word] if word in _RELATIVE:
            return [today + timedelta(_RELATIVE[word])]
        case ["day", "after", word] if _RELATIVE.get(word) == 1:
            return [today + timedelta(2)]
        case ["in", *rest] if not (length := read_length(" ".join(rest))).seconds:
            return [length.days_after(today)]
        case ["next", "week" | "month" | "year" | "weekend"] | ["weekend"]:
            raise BadInput(phrase("Which day? Give a date, like `15 jan`, or a weekday."))
    if found := re.fullmatch(r"(0?[1-9]|[12]\d|3[01])th", text):
        coming = (today + timedelta(n) for n in range(63))
        return [next(day for day in coming if day.day == int(found[1]))]
    return [_date(text, today)]


def _on_a_weekday(weekday: int, words: list[str], today: date) -> list[date]:
    soon = today + timedelta((weekday - today.weekday()) % 7)
    if not words:
        return [soon + timedelta(n) for n in (-7, 0, 7)]
    if words in (["next"], ["next", "week"]):
        soon += timedelta(7 if soon == today else 0)
        # All agree only if that is next week, whether a week starts on Monday or on Sunday.
        if weekday == today.weekday() or weekday < today.weekday() < SUNDAY:
            return [soon]
        typed, question = f"next {weekdays()[weekday]}", phrase("which week?")
        raise ambiguous(typed, question, short(soon), short(soon + timedelta(7)))
    text = " ".join(words)
    day = read_days(f"{text}th" if text.isdigit() else text, today)[-1]
    if day.weekday() != weekday:
        raise BadInput(
            phrase("That date is not a {named:%A}. Give the date or the day alone.", named=soon)
        )
    return [day]


def _date(text: str, today: date) -> date:
    found = next(filter(None, (re.fullmatch(pattern, text) for pattern in _DATES)), None)
    if not found or not (found["month"].isdigit() or month_of(found["month"])):
        raise unreadable()
    day, month = int(found["day"]), month_of(found["month"]) or int(found["month"])
    if found["month"].isdigit() and found.start("day") == 0:
        month, day = sorted([day, month])
        if 0 < month < day <= 12:
            answers = short(date(2000, month, day)), short(date(2000, day, month))
            raise ambiguous(text, phrase("which is the month?"), *answers)
    # Any year beyond these limits is refused anyway, and the extremes overflow.
    typed = found["year"] and min(max(int(f"20{found['year']}"[-4:]), 1972), 2400)
    for year in [typed] if typed else range(today.year - 1, today.year + 2):
        with suppress(ValueError):
            if (meant := date(year, month, day)) >= today - _JUST_GONE or typed:
                return meant
    raise BadInput(phrase("There is no such date. Try `15 jan` or `2027-01-15`."))
