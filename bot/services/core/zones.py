"""Time zones as people name them: by city, country, name, offset, or the time there now."""

import re
import time
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.services.core.transaction import Refusal
from bot.services.core.typed import days, places
from bot.services.core.typed.lengths import MARK
from bot.services.core.typed.names import locale
from bot.services.core.typed.places import load as load
from engine.phrases import joined, phrase
from engine.reading import LONGEST_TEXT, LONGEST_WORD, BadInput, echo, tidy

_OFFSET = r"(?:(?:utc|gmt) ?)?(?P<sign>[-+−–]) ?(?P<hours>\d\d?)(?P<part>[:.,]?\d\d|[.,]5)?"
_MINUTES = {"00": 0, "30": 30, "45": 45, ".5": 30, ".50": 30, ".75": 45}
# Within a moment: not `10:00-12:00`, which is a span, nor the last part of a date.
_BEFORE_OFFSET = r"(?=utc|gmt|\+)|(?<=\dt\d\d:\d\d)|(?<=:\d\d:\d\d)|(?<=\.\d{3})|(?<= )(?=-\d{4})"
_MOST_NAMED = 8
_CLOCKS_DIFFER = 10  # Minutes, between the time that someone types and ours.


def read_zone(text: str, now: float | None = None) -> str:
    """The key of the one zone that `text` means. It never guesses by spelling."""
    now = time.time() if now is None else now
    found = _meant(text, now)
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(which(text, found, now))
    raise Refusal(
        phrase(
            "I do not know which time zone {typed} is. Type your country, a large city near you, "
            "or the time there now, like `India`, `Chicago` or `14:30`, and pick from the list.",
            typed=echo(text),
        )
    )


def take_from(text: str, now: float, home: ZoneInfo) -> tuple[str, ZoneInfo]:
    """A tidied moment without the zone that it names, and that zone, or else `home`."""
    if found := re.search(rf"(?:{_BEFORE_OFFSET}){_OFFSET}(?![^ )])", text):
        if not (key := _key_at(found)):
            raise BadInput(phrase("There is no such offset from UTC. Try `20:00 UTC+2`."))
        return text.replace(found[0], " "), load(key)
    words = re.finditer(r"(?<=\d)(?:st|nd|rd)\b|([^\W\d_]+)", text)
    strange = [word for word in words if word[1] and not days.is_time_word(word[1])]
    if not strange:
        return text, home
    start, end = strange[0].start(), strange[-1].end()
    name, rest = text[start:end], f"{text[:start].removesuffix('in ')} {text[end:]}"
    if name in ("local", "local time", "server time", *places.abbreviations_of(home.key)):
        return rest, home
    if not (meant := places.zones_named(name)):
        raise days.unreadable()
    if meant[1:]:
        raise BadInput(which(name.upper(), meant, now))
    return rest, load(meant[0])


def which(text: str, found: list[str], now: float) -> str:
    """The question to ask when `text` could be any of these zones."""
    named = [
        phrase("`{zone}` ({time} now)", zone=zone, time=f"{_local(zone, now):%H:%M}")
        for zone in found[:_MOST_NAMED]
    ]
    if found[_MOST_NAMED:]:
        named.append(phrase("or {count} more", count=len(found) - _MOST_NAMED))
    return phrase(
        "{typed} is ambiguous. Which time zone do you mean: {zones}?",
        typed=echo(text.replace(":", ".")),
        zones=joined(", ", named),
    )


def matching(text: str, now: float) -> list[str]:
    """What to suggest: the zones that `text` means, or else those whose names start so."""
    if found := _meant(text, now):
        return found
    typed = places.key_of(text[:LONGEST_WORD])
    if not typed:
        return places.distinct(places.inhabited())
    begun = sorted(sorted(name for name in places.index() if name.startswith(typed)), key=len)
    named = (zone for name in begun for zone in places.index()[name] if places.country_of(zone))
    by_word = (zone for zone in places.inhabited() if re.search(f"[/_]{typed}", zone.lower()))
    return list(dict.fromkeys([*named, *by_word]))


def name_of(zone: str) -> str:
    """A key as people would write it. `Etc/GMT-2` is two hours ahead, whatever its sign says."""
    fixed = re.fullmatch(r"Etc/GMT([-+]\d+)", zone)
    return f"UTC{-int(fixed[1]):+}" if fixed else zone


def label(zone: str, now: float, code: str = "en") -> str:
    """A zone with the time there now, and its country. It reads back."""
    country = locale(code).territories.get(places.country_of(zone))
    parts = name_of(zone), phrase("{time} now", time=f"{_local(zone, now):%H:%M}"), country or ""
    return joined(f" {MARK} ", parts)


def _key_at(found: re.Match[str]) -> str | None:
    """The fixed zone for a match of `_OFFSET`, if a clock could have it. `5.5` is 5:30."""
    sign, hours = "+" if found["sign"] == "+" else "-", int(found["hours"])
    part = (found["part"] or "00").replace(",", ".")
    minutes = _MINUTES.get(part, _MINUTES.get(part[-2:]))
    if minutes is None or (hours, minutes) > (14 if sign == "+" else 12, 0):
        return None
    if minutes:
        return f"UTC{sign}{hours}:{minutes}"
    return f"Etc/GMT{-int(f'{sign}{hours}'):+}" if hours else "UTC"


def _meant(text: str, now: float) -> list[str]:
    if len(text) > LONGEST_TEXT:
        return []
    text = tidy(text.partition(MARK)[0])
    text = re.sub(r"(?<=time) \(.*\)$", "", text).strip("`()")  # Eastern Time (US & Canada)
    if fixed := re.fullmatch(r"etc/gmt([-+]\d\d?)", text):
        text = f"{-int(fixed[1]):+}"
    if found := re.fullmatch(_OFFSET, text):
        return [key] if (key := _key_at(found)) else []
    if found := re.fullmatch(r"(\d\d?)(?:[:.h]?([0-5]\d))? ?(?:([ap])\.?m\.?)?", text):
        return _showing(found[1], found[2], found[3], now)
    place, _, country = text.removeprefix("etc/").partition(",")
    countries = set(map(places.country_of, places.zones_named(country)))
    return [
        z for z in places.zones_named(place) if not country or places.country_of(z) in countries
    ]


def _showing(hours: str, minutes: str | None, half: str | None, now: float) -> list[str]:
    """The zones whose clocks show about this time. `2:30` is by day or by night."""
    hour = int(hours)
    if hour > (12 if half else 24) or not (minutes or half):
        return []
    dial = 24 * 60 if half or hour > 12 or hours.startswith("0") else 12 * 60
    typed = 60 * (hour % 12 + 12 * (half == "p") if half else hour) + int(minutes or 30)
    slack = _CLOCKS_DIFFER if minutes else 30 + _CLOCKS_DIFFER

    def shows_it(zone: str) -> bool:
        local = _local(zone, now)
        return (60 * local.hour + local.minute - typed + slack) % dial <= 2 * slack

    return places.distinct(filter(shows_it, places.inhabited()))


def _local(zone: str, now: float) -> datetime:
    return datetime.fromtimestamp(now, load(zone))
