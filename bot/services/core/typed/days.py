"""Days, as people type them: `tomorrow`, `next fri`, `22.01.`, `22-Jan-2027`."""

import re
from calendar import monthrange
from datetime import date, timedelta

from bot.services.core.typed.lengths import DAY, Unreadable, read_length, unit_of
from bot.services.core.typed.names import months, place_among, weekdays
from engine.phrases import phrase
from engine.reading import BadInput

RELATIVE = {"yesterday": -1, "today": 0}
RELATIVE |= dict.fromkeys(("tomorrow", "tmrw", "tmr", "tmw", "tomorow", "tommorow", "tommorrow"), 1)
FILLERS = ("at", "on", "the", "of", "this", "coming", "from", "until", "around", "about", "sharp")
_WORDS = re.compile(
    r"[apto]|[ap]m|hs|st|nd|rd|th|o?clock|half|quarter|past|in|next|after|weekend"
    r"|noon|midday|midnight|morning|afternoon|evening|night|tonight"
)

_BY = r"(?:[-/]|\. ?)"
_YEAR_FIRST = re.compile(rf"(\d{{4}}){_BY}(\d\d?){_BY}(\d\d?)\.?")
_NUMBERS = re.compile(rf"(\d\d?){_BY}(\d\d?)(?:{_BY}((?:\d\d)?\d\d))?\.?")
_NAMED = re.compile(
    r"(?:(\d{4})[-/. ]+)?(?:(\d\d?)[-/. ]*([a-z]+)|([a-z]+)[-/. ]*(\d\d?)(?!\d))"
    r"(?:[-/. ]*(\d{4})|[-/. ]*'?(\d\d))?\.*"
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
    named = place_among(word, months() + weekdays()) is not None
    return named or word in (*FILLERS, *RELATIVE) or bool(_WORDS.fullmatch(word) or unit_of(word))


def short(day: date) -> str:
    """`15 jan`, which reads back as that day."""
    return f"{day.day} {months()[day.month - 1][:3]}"


def months_later(day: date, count: int) -> date:
    """The same day of a later month, or its last day if it is shorter."""
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def read_days(words: list[str], today: date) -> list[date]:
    """The days that the words could mean, soonest first."""
    match words:
        case []:
            return [today, today + timedelta(1)]
        case [word] if word in RELATIVE:
            return [today + timedelta(RELATIVE[word])]
        case ["day", "after", word] if RELATIVE.get(word) == 1:
            return [today + timedelta(2)]
        case ["in", *rest]:
            length = read_length(" ".join(rest))
            if length.beyond_months % DAY:
                raise unreadable()
            return [months_later(today, length.months) + timedelta(seconds=length.beyond_months)]
        case ["next", "week" | "month" | "year" | "weekend"] | ["weekend"]:
            raise BadInput(phrase("Which day? Give a date, like `15 jan`, or a weekday."))
        case [word, "next", "week"] | ["next", "week", word] if (
            weekday := place_among(word, weekdays())
        ) is not None:
            return [today + timedelta(7 - today.weekday() + weekday)]
        case ["next", word] if (weekday := place_among(word, weekdays())) is not None:
            soon = today + timedelta((weekday - today.weekday() - 1) % 7 + 1)
            if weekday <= today.weekday():  # The coming one is also next week's, so all agree.
                return [soon]
            typed, later = f"next {weekdays()[weekday]}", soon + timedelta(7)
            raise BadInput(
                phrase(
                    "`{typed}` is ambiguous: `{soon}` or `{later}`? Give the date.",
                    typed=typed,
                    soon=soon,
                    later=later,
                )
            )
        case [word, *rest] if (weekday := place_among(word, weekdays())) is not None:
            return _on_a_weekday(weekday, rest, today)
        case [*rest, word] if (weekday := place_among(word, weekdays())) is not None:
            return _on_a_weekday(weekday, rest, today)
    return _dates(" ".join(words), today)


def _on_a_weekday(weekday: int, words: list[str], today: date) -> list[date]:
    if not words:
        soon = today + timedelta((weekday - today.weekday()) % 7)
        return [soon, soon + timedelta(7)]
    text = " ".join(words)
    dates = _dates(f"{text}th" if text.isdigit() else text, today)
    if days := [day for day in dates if day.weekday() == weekday]:
        return days
    named = today + timedelta(weekday - today.weekday())
    raise BadInput(
        phrase("That date is not a {named:%A}. Give the date or the day alone.", named=named)
    )


def _dates(text: str, today: date) -> list[date]:
    if found := re.fullmatch(r"([1-9]|[12]\d|3[01])th", text):
        coming = (today + timedelta(n) for n in range(63))
        return [next(day for day in coming if day.day == int(found[1]))]
    text = re.sub(r"(?<=\d)th\b", "", text)
    year: str | None
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day = found[1], int(found[2]), int(found[3])
    elif found := _NUMBERS.fullmatch(text):
        year = found[3]
        month, day = sorted([int(found[1]), int(found[2])])
        if 0 < month < day <= 12:
            first, second = short(date(2000, month, day)), short(date(2000, day, month))
            raise BadInput(
                phrase(
                    "`{text}` is ambiguous: which is the month? Say `{first}` or `{second}`.",
                    text=text,
                    first=first,
                    second=second,
                )
            )
    elif (found := _NAMED.fullmatch(text)) and (
        named := place_among(found[3] or found[4], months())
    ) is not None:
        year, month, day = found[1] or found[6] or found[7], named + 1, int(found[2] or found[5])
    else:
        raise unreadable()
    try:
        if year:
            # Any year beyond these is refused anyway, and the extremes overflow.
            return [date(min(max(int(year) + 2000 * (len(year) == 2), 1972), 2400), month, day)]
        # A date that has only just gone is more likely a slip than a plan.
        gone = date(today.year, month, 1) + timedelta(day + 6) < today
        return [date(today.year + gone, month, day)]
    except ValueError:
        raise BadInput(phrase("There is no such date. Try `15 jan` or `2027-01-15`.")) from None
