"""Days, moments and durations, and reading them as people type them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import Enum, auto
from zoneinfo import ZoneInfo

from bot.services.core import zones
from bot.services.core.typed import days, places
from bot.services.core.typed.clocks import read_clock
from bot.services.core.typed.lengths import DAY as DAY
from bot.services.core.typed.lengths import FURTHEST, Unreadable, read_length, tidied
from bot.services.core.typed.names import place_among, weekdays
from engine.phrases import figure, joined, phrase, plural, sentences
from engine.reading import LONGEST_TEXT, BadInput

_SOON = timedelta(60)
_FILLERS = rf"(?<=\d)t(?=\d)|[,@()]|(?<!\S)[-–](?!\S)|\b({'|'.join(days.FILLERS)})\b"


class _Use(Enum):
    """What a moment is for, which settles what a date with no hour means."""

    MEETING = auto()
    START = auto()
    END = auto()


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
        return _take_zone(tidied(text).strip('`"“”').removesuffix("!"), now, home)[1]
    return home


def read_duration(text: str) -> int:
    """Reads a length of time, as seconds. A bare number is minutes."""
    return read_length(text).seconds


def read_moment(text: str, now: float, zone: ZoneInfo) -> float:
    """Reads a moment to meet at. A time alone is its next occurrence; a date needs its hour."""
    return _read(text, now, zone, _Use.MEETING, now)


def read_start(text: str, now: float, zone: ZoneInfo) -> float:
    """Reads when a period starts. A date alone is the start of that day."""
    return now if tidied(text) == "now" else _read(text, now, zone, _Use.START, now)


def read_end(text: str, now: float, zone: ZoneInfo, starts_at: float | None = None) -> float:
    """Reads when a period ends. A date alone is included, and `2 weeks` counts from the start."""
    return _read(text, now, zone, _Use.END, starts_at or now)


def written(at: float, zone: tzinfo) -> str:
    """A moment in full, such that it reads back: `Fri 2027-01-15 20:00 Europe/Berlin`."""
    local = datetime.fromtimestamp(at, zone)
    hour = f"{local:%Y-%m-%d %H:%M}"
    return joined(" ", [figure(local.date(), "%a"), hour, zones.name_of(str(zone))])


def _read(typed: str, now: float, zone: ZoneInfo, use: _Use, since: float) -> float:
    text = tidied(typed).strip('`"“”')
    _check_months_or_minutes(typed, use)
    if stamp := re.fullmatch(r"<t:(-?\d+)(?::[a-z])?>", text):
        at = float(stamp[1])
    else:
        at = _by_length_or_calendar(text, now, zone, use, since)
    _check_range(at, now, zone)
    return at


def _check_range(at: float, now: float, zone: tzinfo) -> None:
    if at <= now:
        raise BadInput(
            phrase(
                "That is in the past: it is now {time}. Give a later time.", time=written(now, zone)
            )
        )
    if at > now + FURTHEST:
        raise BadInput(phrase("That is over a year away. Give a date within the next year."))


def _check_months_or_minutes(typed: str, use: _Use) -> None:
    """A capital M is often months, and so is any where a few minutes would make no sense."""
    letters = "mM" if use == _Use.END else "M"
    found = re.fullmatch(rf"(?:[iI]n|\+)? *(\d\d?) ?[{letters}]", typed[:LONGEST_TEXT].strip())
    if found and 1 <= (count := int(found[1])) <= 12:
        raise BadInput(
            plural(
                "`{n}M` is ambiguous: months or minutes? Say `in {n} month` or `in {n} min`.",
                "`{n}M` is ambiguous: months or minutes? Say `in {n} months` or `in {n} min`.",
                count,
            )
        )


def _by_length_or_calendar(text: str, now: float, zone: ZoneInfo, use: _Use, since: float) -> float:
    if ahead := re.fullmatch(r"(?:in |in(?=\d)|\+)(.+)|(.+) (?:from now|later)", text):
        with suppress(Unreadable):
            return _after(ahead[1] or ahead[2], now, zone)
    try:
        return _on_the_calendar(text, now, zone, use)
    except Unreadable:
        if re.search("[a-z]", text):  # A bare number is an hour or nothing.
            with suppress(Unreadable):
                return _after(text, since, zone)
        raise days.unreadable() from None


def _after(text: str, since: float, zone: ZoneInfo) -> float:
    length, local = read_length(text), datetime.fromtimestamp(since, zone)
    if not length.months:
        return since + length.seconds
    later = datetime.combine(days.months_later(local.date(), length.months), local.timetz())
    return later.timestamp() + length.beyond_months


def _on_the_calendar(text: str, now: float, home: ZoneInfo, use: _Use) -> float:
    names_utc = re.search(r"utc|gmt|\+", text)
    text, zone = _take_zone(text.removesuffix("!"), now, home)
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "th", re.sub(_FILLERS, " ", text))
    text = " ".join(text.split())
    today = datetime.fromtimestamp(now, zone).date()
    _check_date_or_time(text, today, use)
    if re.fullmatch(r"([1-9]|1[0-2]) ?h ?(\d\d)?", text):
        raise BadInput(
            phrase(
                "`{text}` is ambiguous: morning or evening, or from now? Say `in {text}`, or a "
                "time like `8pm`.",
                text=text,
            )
        )
    # Whoever writes the year first, dots in a date, or UTC, uses the 24-hour clock.
    formal = names_utc or re.search(r"\d{4}[-/.]\d|\d\.\d\d?\.", text)
    clock = read_clock(text, twenty_four=bool(formal))
    if clock.after_midnight is None and not clock.day:
        raise days.unreadable()
    starts = [datetime.combine(day, time()) for day in days.read_days(clock.day.split(), today)]
    if clock.after_midnight is not None:
        return _first_to_come([start + clock.after_midnight for start in starts], now, zone, True)
    if use == _Use.START and not clock.needs_hour:
        return _first_to_come(starts, now, zone)
    ends_at = _first_to_come([start + timedelta(1) for start in starts], now, zone)
    if use == _Use.END and not clock.needs_hour:
        return ends_at
    _check_range(ends_at, now, home)
    day = datetime.fromtimestamp(ends_at - 1, zone).date()
    raise BadInput(
        phrase(
            "At what time on {weekday:%A} {date}? Add the hour, like `{example} 8pm`.",
            weekday=day,
            date=days.short(day).title(),
            example=days.short(day),
        )
    )


def _take_zone(text: str, now: float, home: ZoneInfo) -> tuple[str, ZoneInfo]:
    """The text without the zone that it names, and that zone, or else `home`."""
    # Not `10:00-12:00`, which is a span, nor the last part of a date.
    after_time = r"(?=utc|gmt|\+)|(?<=\dt\d\d:\d\d)|(?<=:\d\d:\d\d)|(?<=\.\d{3})|(?<=:\d\d )(?=.\d)"
    if found := re.search(rf"(?:{after_time}){zones.OFFSET}(?![^ )])", text):
        if (offset := zones.offset_in(found)) is None:
            raise BadInput(phrase("There is no such offset from UTC. Try `20:00 UTC+2`."))
        return f"{text[: found.start()]} {text[found.end() :]}", zones.load(zones.key_at(offset))
    strange = [w for w in re.finditer(r"[^\W\d_]+", text) if not days.is_time_word(w[0])]
    if not strange:
        return text, home
    start, end = strange[0].start(), strange[-1].end()
    name, rest = text[start:end], f"{text[:start].removesuffix('in ')} {text[end:]}"
    if name.upper() in places.abbreviations_of(home.key) - {"GMT"} or name in (
        "local",
        "server time",
    ):
        return rest, home
    match places.zones_named(name):
        case []:
            raise days.unreadable()
        case [only]:
            return rest, zones.load(only)
        case several:
            raise BadInput(zones.which(name.upper(), several, now))


def _check_date_or_time(text: str, today: date, use: _Use) -> None:
    """`21.01` is both. Only a round time to meet at, on a date far off, is surely the time."""
    found = re.fullmatch(r"(?:([a-z]+)\.? )?(\d\d?)\.(0[1-9]|1[0-2])", text)
    if not found or not 1 <= (number := int(found[2])) <= 23:
        return
    day = date(today.year, int(found[3]), number)
    day = day.replace(today.year + (day < today))
    if found[1] and place_among(found[1], weekdays()) != day.weekday():
        return
    if use != _Use.MEETING or day.month % 5 or day - today <= _SOON:
        typed, as_date = f"{found[2]}.{found[3]}", days.short(day) + " 8pm" * (use == _Use.MEETING)
        as_time = f"{found[2]}:{found[3]}{'pm' * (number <= 12)}"
        raise BadInput(
            phrase(
                "`{typed}` is ambiguous: a date or a time? Say `{as_date}` or `{as_time}`.",
                typed=typed,
                as_date=as_date,
                as_time=as_time,
            )
        )


def _first_to_come(walls: list[datetime], now: float, zone: tzinfo, exact: bool = False) -> float:
    """`exact` is for a time that was typed: it is refused if the clocks skip or repeat it."""
    # The later fold, so that an hour which is about to repeat is not taken for tomorrow's.
    wall = next((each for each in walls if max(_folds(each, zone)) > now), walls[-1])
    first, second = _folds(wall, zone)
    if exact and first != second and max(first, second) > now:
        hour = f"{wall:%Y-%m-%d %H:%M}"
        raise BadInput(
            sentences(
                phrase(
                    "{hour} in {zone} does not exist, as the clocks go forward for daylight "
                    "saving.",
                    hour=hour,
                    zone=zone,
                )
                if first > second
                else phrase(
                    "{hour} in {zone} happens twice, as the clocks go back for daylight saving.",
                    hour=hour,
                    zone=zone,
                ),
                phrase("Give a time an hour away, or one like `in 2h`."),
            )
        )
    return first


def _folds(wall: datetime, zone: tzinfo) -> tuple[float, float]:
    return wall.replace(tzinfo=zone).timestamp(), wall.replace(tzinfo=zone, fold=1).timestamp()
