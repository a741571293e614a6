"""Days, moments and durations, and reading them as people type them."""

import re
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from engine.reading import BadInput, tidy

DAY = 86_400
"""In seconds. Daylight saving makes some calendar days longer or shorter."""
FURTHEST = 366 * DAY
_LONGEST_TEXT = 80
_NIGHT_ENDS = 5  # The hour.

# Spelt out, since `calendar` follows the machine's locale.
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_MONTHS = (  # noqa: SIM905
    "january february march april may june july august september october november december"
).split()
_UNITS = {
    name: seconds
    for seconds, names in {
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3_600: "h hr hrs hour hours",
        DAY: "d day days",
        7 * DAY: "w wk wks week weeks",
    }.items()
    for name in names.split()
}
_PHRASES = {
    r"^(about|around|roughly|approx\.?|~) ?": "",
    r"\b(a )?half( an)? hour\b": "30m",
    r"\b(a )?quarter (of an )?hour\b": "15m",
    r"\b(an?|one) (?=hour|minute|day|week)": "1",
    r"(?<=\d) and a half": ".5",
    r"\b(\d+) ?hours? and a half": r"\1.5h",
    r"^(\d+):([0-5]\d)$": r"\1h\2",
    r", | and ": " ",
}
_AMOUNT = r"(\d+(?:\.\d+)?) ?([a-z]*)"
_CLOCK = re.compile(
    r"(?<![\d:./-])(\d{1,2})(?:(?:[:.h](\d\d)(?::00)?)? ?([ap])\.?m?\.?|[:h](\d\d)(?::00)?)(?!\S)"
)


def start_of(day: date, zone: ZoneInfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def read_duration(text: str) -> int:
    """Reads a length of time, as seconds. A bare number is minutes."""
    rest = _short(text)
    for phrase, meaning in _PHRASES.items():
        rest = re.sub(phrase, meaning, rest)
    parts = re.findall(_AMOUNT, rest)
    if parts and not parts[-1][1] and (len(parts) == 1 or _UNITS.get(parts[-2][1]) == 3_600):
        parts[-1] = (parts[-1][0], "m")
    if not parts or re.sub(_AMOUNT, "", rest).strip() or any(u not in _UNITS for _, u in parts):
        raise BadInput("I cannot read that length of time. Try `30 min`, `1h30` or `2 hours`.")
    seconds = round(sum(float(amount) * _UNITS[unit] for amount, unit in parts))
    if not 0 < seconds <= FURTHEST:
        raise BadInput("A length of time must be more than nothing, and at most a year.")
    return seconds


def read_moment(text: str, now: float, zone: ZoneInfo) -> float:
    """Reads a moment to come. A time alone is its next occurrence, and a date alone its start."""
    text = _short(text)
    if stamp := re.fullmatch(r"<t:(-?\d+)(?::[a-z])?>", text):
        at = float(stamp[1])
    elif text.startswith("in "):
        at = now + read_duration(text[3:])
    else:
        at = _on_the_calendar(text, now, zone)
    if at <= now:
        raise BadInput(f"That is in the past: it is now {_local(now, zone)}. Give a later time.")
    if at > now + FURTHEST:
        raise BadInput("That is over a year away. Give a date within the next year.")
    return at


def _short(text: str) -> str:
    text = tidy(text)
    return text if len(text) <= _LONGEST_TEXT else ""


def _local(at: float, zone: ZoneInfo) -> str:
    return f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M} in {zone.key}"


def _unreadable() -> BadInput:
    return BadInput(
        "I cannot read that time. Try `20:30`, `8:30pm`, `fri 8pm`, `in 2h` or `2027-01-15 20:00`."
    )


def _on_the_calendar(text: str, now: float, zone: ZoneInfo) -> float:
    text = re.sub(r"(?<=\d)t(?=\d)|,|\b(at|on|the|of|this)\b", " ", text)
    text = re.sub(r"\b(noon|midday)\b", "12pm", text)
    text = " ".join(re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text).split())
    local = datetime.fromtimestamp(now, zone)
    clock, late = None, timedelta()
    if "midnight" in text:  # "Friday midnight" is the end of Friday.
        text, clock, late = text.replace("midnight", ""), time(), timedelta(1)
    elif found := _CLOCK.search(text):
        clock = _clock(found[1], found[2] or found[4], found[3], "tonight" in text)
        text = f"{text[: found.start()]} {text[found.end() :]}"
    elif found := re.fullmatch(r"(?:(.+) )?(\d\d?)(?:\.(\d\d))?", text):
        day = found[1] or ""
        # After a month with no day yet, the number is the day and not an hour.
        if re.search(r"\d", day) or _named(day.rpartition(" ")[2], _MONTHS) is None:
            clock, text = _clock(found[2], found[3], None, day == "tonight"), day
    if clock is None and not text:
        raise _unreadable()
    if text.split() == ["tonight"] and clock is not None and clock.hour < _NIGHT_ENDS:
        text = ""  # The small hours of tonight are mostly on tomorrow's date.
    days = _days(text.split(), local.date())
    walls = [datetime.combine(day, clock or time()) + late for day in days]
    # The later fold, so that an hour which is about to repeat is not taken for tomorrow's.
    wall = next((each for each in walls if max(_folds(each, zone)) > now), walls[-1])
    first, second = _folds(wall, zone)
    if first != second and clock is not None and max(first, second) > now:
        cause = "happens twice, as the clocks go back"
        if first > second:
            cause = "does not exist, as the clocks go forward"
        raise BadInput(
            f"{wall:%Y-%m-%d %H:%M} in {zone.key} {cause} for daylight saving. "
            "Give a time an hour away, or one like `in 2h`."
        )
    return first


def _folds(wall: datetime, zone: ZoneInfo) -> tuple[float, float]:
    return wall.replace(tzinfo=zone).timestamp(), wall.replace(tzinfo=zone, fold=1).timestamp()


def _clock(hours: str, minutes: str | None, half: str | None, tonight: bool) -> time:
    hour, minute = int(hours), int(minutes or 0)
    if hour > 23 or minute > 59 or (half == "a" and hour > 12) or (half == "p" and hour == 0):
        raise BadInput("There is no such time of day. Try `20:30` or `8:30pm`.")
    if half:
        return time(hour % 12 + 12 * (half == "p"), minute)
    if hours.startswith("0") or hour > 12:
        return time(hour, minute)
    if tonight and _NIGHT_ENDS <= hour < 12:
        return time(hour + 12, minute)
    typed = f"{hour}:{minute:02}" if minutes else str(hour)
    raise BadInput(f"`{typed}` is ambiguous: morning or evening? Say `{typed}am` or `{typed}pm`.")


def _named(word: str, names: list[str]) -> int | None:
    word = word.rstrip(".")
    return next((n for n, name in enumerate(names) if word[2:] and name.startswith(word)), None)


def _days(words: list[str], today: date) -> list[date]:
    """The days that the words could mean, soonest first."""
    match words:
        case []:
            return [today, today + timedelta(1)]
        case ["today" | "tonight"]:
            return [today]
        case ["tomorrow" | "tmrw"]:
            return [today + timedelta(1)]
        case ["next", word] if (weekday := _named(word, _WEEKDAYS)) is not None:
            soon = today + timedelta((weekday - today.weekday() - 1) % 7 + 1)
            if weekday <= today.weekday():  # The coming one is also next week's, so all agree.
                return [soon]
            raise BadInput(
                f"`next {word}` is ambiguous: `{soon}` or `{soon + timedelta(7)}`? Give the date."
            )
        case [word, *rest] if (weekday := _named(word, _WEEKDAYS)) is not None:
            if not rest:
                soon = today + timedelta((weekday - today.weekday()) % 7)
                return [soon, soon + timedelta(7)]
            days = [day for day in _dates(rest, today) if day.weekday() == weekday]
            if not days:
                name = _WEEKDAYS[weekday].title()
                raise BadInput(f"That date is not a {name}. Give the date or the day alone.")
            return days
    return _dates(words, today)


def _dates(words: list[str], today: date) -> list[date]:
    text = " ".join(words)
    year: str | None
    if found := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
        year, month, day = found[1], int(found[2]), int(found[3])
    elif found := re.fullmatch(r"(\d\d?)[-/.](\d\d?)(?:[-/.]((?:\d\d)?\d\d))?", text):
        year = f"20{found[3]}" if len(found[3] or "") == 2 else found[3]
        month, day = sorted([int(found[1]), int(found[2])])
        if 0 < month < day <= 12:
            raise BadInput(
                f"`{text}` is ambiguous: which is the month? "
                f"Say `{day} {_MONTHS[month - 1][:3]}` or `{month} {_MONTHS[day - 1][:3]}`."
            )
    elif found := re.fullmatch(r"(?:(\d\d?) ?([a-z.]+)|([a-z.]+) ?(\d\d?))(?: (\d{4}))?", text):
        named = _named(found[2] or found[3], _MONTHS)
        if named is None:
            raise _unreadable()
        year, month, day = found[5], named + 1, int(found[1] or found[4])
    else:
        raise _unreadable()
    years = [int(year)] if year else [today.year]
    try:
        # Without a year, a date that has only just gone is more likely a slip than a plan.
        if not year and date(today.year, month, 1) + timedelta(day + 6) < today:
            years = [today.year + 1]
        # Any year beyond these is refused anyway, and the extremes overflow.
        return [date(each, month, day).replace(min(max(each, 1972), 2400)) for each in years]
    except ValueError:
        raise BadInput("There is no such date. Try `15 jan` or `2027-01-15`.") from None
