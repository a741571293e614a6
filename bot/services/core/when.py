"""Days, moments and durations, and reading them as people type them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from bot.services.core import zones
from bot.services.core.typed import clocks, days
from bot.services.core.typed.lengths import DAY as DAY
from bot.services.core.typed.lengths import FURTHEST, Unreadable, ambiguous, read_length, tidied
from bot.services.core.typed.names import weekday_of
from engine.phrases import figure, joined, phrase, plural
from engine.reading import LONGEST_TEXT, BadInput

_Use = Literal["meeting", "start", "end"]
"""What a moment is for, which settles what a date with no hour means."""

_PHRASES = {
    r"(?<=\d)(st|nd|rd|th|o|°)(?![\w']| clock)": "th",
    r"^(?!in )(.*)\bdays? (?=\d)": r"\1on ",  # `dia 22`, in English.
    r"\b(?:on|the) (\d\d?)(?![^ ,]| [ap]\.?m| h)": r"\1th",
    r"\bthis (?=morning|afternoon|evening)": "today ",
    # A dash stays after a lone number, since `fri 8 - 10pm` is a span.
    rf"(?<=\d)t(?=\d)|[,@()]|(?<! \d)(?<! \d\d) [-–] |\b({days.FILLERS})\b": " ",
}
_HOURS_OR_CLOCK = r"((\d|1[0-2]) ?h[a-z]*|(1\d|2[0-3]) hours)( (and )?)?(\d\d? ?(m|min[a-z]*)?)?"
# Whoever writes the year first, dots in a date, or UTC, uses the 24-hour clock.
_TWENTY_FOUR = r"\d{4}[-/.]\d|\d\.\w+\.|utc|gmt"


def start_of(day: date, zone: ZoneInfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def day_of(at: float, zone: ZoneInfo) -> int:
    """The ordinal of a moment's date."""
    return datetime.fromtimestamp(at, zone).toordinal()


def end_of(day: int, zone: ZoneInfo) -> float:
    """When the date with that ordinal ends."""
    return start_of(date.fromordinal(day + 1), zone)


def iso(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")


def zone_named(text: str, now: float, home: ZoneInfo) -> ZoneInfo:
    """The zone in which a typed moment is meant: the one that it names, or else `home`.

    `zones.load` gives it again from its key.
    """
    with suppress(BadInput):
        return zones.take_from(tidied(text), now, home)[1]
    return home


def read_duration(text: str) -> int:
    """Reads a length of time, as seconds. A bare number is minutes."""
    return read_length(text).in_seconds()


def read_moment(text: str, now: float, zone: ZoneInfo) -> float:
    """Reads a moment to meet at. A time alone is its next occurrence; a date needs its hour."""
    return _read(text, now, zone, "meeting", now)


def read_start(text: str, now: float, zone: ZoneInfo) -> float:
    """Reads when a period starts. A date alone is the start of that day."""
    return now if tidied(text) == "now" else _read(text, now, zone, "start", now)


def read_end(text: str, now: float, zone: ZoneInfo, starts_at: float | None = None) -> float:
    """Reads when a period ends. A date alone is included, and `2 weeks` counts from the start."""
    return _read(text, now, zone, "end", starts_at or now)


def written(at: float, zone: tzinfo) -> str:
    """A moment in full, such that it reads back: `Fri 2027-01-15 20:00 Europe/Berlin`."""
    local = datetime.fromtimestamp(at, zone)
    hour = f"{local:%Y-%m-%d %H:%M}"
    return joined(" ", [figure(local.date(), "%a"), hour, zones.name_of(str(zone))])


def _read(typed: str, now: float, zone: ZoneInfo, use: _Use, since: float) -> float:
    _check_lengths(typed, use)
    at = _moment(tidied(typed), now, zone, use, since)
    _check_range(at, now, zone)
    local = datetime.fromtimestamp(at, zone_named(typed, now, zone))
    if re.search(r"gmt(?! ?[-+−–])", tidied(typed)) and local.utcoffset():  # In a British summer.
        raise BadInput(zones.which("GMT", ["UTC", zone.key], now))
    return at


def _check_range(at: float, now: float, zone: ZoneInfo) -> None:
    if at <= now:
        raise BadInput(
            phrase(
                "That is in the past: it is now {time}. Give a later time.", time=written(now, zone)
            )
        )
    if at > now + FURTHEST:
        raise BadInput(phrase("That is over a year away. Give a date within the next year."))


def _check_lengths(typed: str, use: _Use) -> None:
    """Asks about `2h`, `in 3 days 20h` and `1M`. For an end, `1m` too is more likely a month."""
    if re.fullmatch(_HOURS_OR_CLOCK, text := tidied(typed)):
        later = phrase("in {length}", length=text)
        raise ambiguous(text, phrase("from now, or a time of day?"), later, phrase("8pm"))
    if found := re.fullmatch(r"(in .+ (?:day|week)s?) (1[3-9]|2[0-3])h(\d\d)?", text):
        hour = f"{found[1]} {found[2]}:{found[3] or '00'}"
        later = f"{found[1]} {found[2]} hours {found[3] or ''}".strip()
        raise ambiguous(text, phrase("from now, or a time of day?"), later, hour)
    letters = "mM" if use == "end" else "M"
    if found := re.fullmatch(rf"\D*([1-9]|1[0-2]) ?[{letters}]", typed[:LONGEST_TEXT].strip()):
        months = plural("in {n} month", "in {n} months", int(found[1]))
        minutes = phrase("in {length}", length=f"{found[1]} min")
        raise ambiguous(f"{found[1]}M", phrase("months or minutes?"), months, minutes)


def _moment(text: str, now: float, zone: ZoneInfo, use: _Use, since: float) -> float:
    if stamp := re.fullmatch(r"<t:(-?\d+)(?::[a-z])?>", text):
        return float(stamp[1])
    if ahead := re.fullmatch(r"(?:in |in(?=\d)|\+)(.+)|(.+) (?:from now|later)", text):
        with suppress(Unreadable):
            return _after(ahead[1] or ahead[2], now, zone)
    with suppress(Unreadable):
        return _on_the_calendar(text, now, zone, use)
    if re.search("[a-z]", text):  # A bare number is no length here.
        with suppress(Unreadable):
            return _after(text, since, zone)
    raise days.unreadable()


def _after(text: str, since: float, zone: ZoneInfo) -> float:
    """Days keep the hour on the clock, whatever daylight saving does meanwhile."""
    length = read_length(text)
    if length.months or length.days:
        since = length.days_after(datetime.fromtimestamp(since, zone)).timestamp()
    return since + length.seconds


def _on_the_calendar(typed: str, now: float, home: ZoneInfo, use: _Use) -> float:
    text, zone = zones.take_from(typed, now, home)
    for pattern, meaning in _PHRASES.items():
        text = " ".join(re.sub(pattern, meaning, text).split())
    today = datetime.fromtimestamp(now, zone).date()
    period = named[1] if (named := re.search(clocks.PERIOD, text)) else ""
    _check_date_or_time(text, today, use)
    for clock, rest in clocks.splits(text):
        with suppress(Unreadable):
            dates = days.read_days(rest, today)
            hour = clocks.after_midnight(clock, period, bool(re.search(_TWENTY_FOUR, typed)))
            if period == "tonight" and not rest:
                dates = [today - timedelta(1), today]
            return _first_to_come([datetime.combine(d, time()) + hour for d in dates], now, zone)
    if not text:
        raise days.unreadable()
    dates = days.read_days(re.sub(clocks.PERIOD, "", text).strip() or "today", today)
    gap = timedelta(0 if use == "start" else 1)
    day = next((each for each in dates if each + gap > today), dates[-1])
    if use != "meeting" and not period:
        return start_of(day + gap, zone)
    _check_range(start_of(day + timedelta(1), zone), now, home)
    raise BadInput(
        phrase(
            "At what time on {weekday:%A} {date}? Add the hour, like `{example} 8pm`.",
            weekday=day,
            date=days.short(day).title(),
            example=days.short(day),
        )
    )


def _check_date_or_time(text: str, today: date, use: _Use) -> None:
    """Asks about `21.01` and `20`, unless a weekday before them rules out the date."""
    found = re.fullmatch(r"(?:([a-z]+)\.? )?((1[3-9]|2[0-3]|\d\d?(?=\.))(?:\.(\d\d))?)", text)
    if not found or (hour := int(found[3])) > 23:
        return
    for day in (today + timedelta(n) for n in range(366 if found[4] else 62)):
        is_that_date = (day.day, day.month) == (hour, int(found[4] or day.month))
        if is_that_date and (not found[1] or weekday_of(found[1]) == day.weekday()):
            as_time = f"{found[1] or ''} {hour}:{found[4] or '00'}{'pm' if hour <= 12 else ''}"
            as_date = days.short(day) + (" 8pm" if use == "meeting" else "")
            raise ambiguous(found[2], phrase("a date or a time?"), as_date, as_time.strip())


def _first_to_come(walls: list[datetime], now: float, zone: ZoneInfo) -> float:
    """A time that the clocks skip or repeat is refused, so long as either meaning is to come."""
    for wall in walls:
        first, second = (wall.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1))
        if max(first, second) > now:
            break
    if first == second or max(first, second) <= now:
        return first
    raise BadInput(
        phrase(
            "The clocks skip or repeat {hour} for daylight saving. Give a time an hour away.",
            hour=f"{wall:%Y-%m-%d %H:%M} {zone}",
        )
    )
