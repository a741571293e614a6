"""Time zones as people name them: by city, country, name, offset, or the time there now."""

import re
import time
from datetime import datetime, timedelta

from bot.services.core.transaction import Refusal
from bot.services.core.typed import places
from bot.services.core.typed.lengths import MARK
from bot.services.core.typed.names import locale
from bot.services.core.typed.places import load as load
from engine.phrases import joined, phrase
from engine.reading import LONGEST_TEXT, LONGEST_WORD, echo, tidy

OFFSET = r"(?:(?:utc|gmt) ?)?(?P<sign>[-+−–]) ?(?P<hours>\d\d?)(?:(?P<by>[:.,]?)(?P<part>\d\d|5))?"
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
    named = [zone for name in begun for zone in places.index()[name]]
    present = [zone if zone == "UTC" else places.canonical(zone) for zone in named]
    by_word = (zone for zone in places.inhabited() if re.search(f"[/_]{typed}", zone.lower()))
    return list(dict.fromkeys([*present, *by_word]))


def name_of(zone: str) -> str:
    """A key as people would write it. `Etc/GMT-2` is two hours ahead, whatever its sign says."""
    fixed = re.fullmatch(r"Etc/GMT([-+]\d+)", zone)
    return f"UTC{-int(fixed[1]):+}" if fixed else zone


def label(zone: str, now: float, code: str = "en") -> str:
    """A zone with the time there now, and its country. It reads back."""
    country = locale(code).territories.get(places.country_of(zone) or "")
    parts = name_of(zone), phrase("{time} now", time=f"{_local(zone, now):%H:%M}"), country or ""
    return joined(f" {MARK} ", parts)


def offset_in(found: re.Match[str]) -> timedelta | None:
    """Of a match of `OFFSET`, if any clock could have it. `5.5` and `5.30` are both 5:30."""
    part = found["part"] or "0"
    is_fraction = found["by"] in (".", ",") and part in ("5", "50", "75")
    minutes = float(f"0.{part}") * 60 if is_fraction else int(part)
    offset = timedelta(hours=int(found["hours"]), minutes=minutes)
    offset = offset if found["sign"] == "+" else -offset
    possible = minutes in (0, 30, 45) and timedelta(hours=-12) <= offset <= timedelta(hours=14)
    return offset if possible else None


def key_at(offset: timedelta) -> str:
    """The key of the zone that is always this far from UTC."""
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    if minutes:
        return f"UTC{'-' if offset < timedelta() else '+'}{hours}:{minutes}"
    return f"Etc/GMT{-offset // timedelta(hours=1):+}" if hours else "UTC"


def _meant(text: str, now: float) -> list[str]:
    if len(text) > LONGEST_TEXT:
        return []
    text = tidy(text.partition(MARK)[0])
    text = re.sub(r"(?<=time) \(.*\)$", "", text).strip("`()")  # Eastern Time (US & Canada)
    if fixed := re.fullmatch(r"etc/gmt([-+]\d\d?)", text):
        text = f"{-int(fixed[1]):+}"
    if found := re.fullmatch(OFFSET, text):
        return _at_offset(offset_in(found))
    if found := re.fullmatch(r"(\d\d?)(?:[:.h]?([0-5]\d))? ?(?:([ap])\.?m\.?)?", text):
        return _showing(found[1], found[2], found[3], now)
    if named := places.zones_named(text.removeprefix("etc/")):
        return named
    city, _, country = text.rpartition(",")
    in_country = places.zones_named(country) if city else []
    countries = set(map(places.country_of, in_country))
    return [z for z in places.zones_named(city) if places.country_of(z) in countries] or (
        in_country if places.is_country(country) else []
    )


def _at_offset(offset: timedelta | None) -> list[str]:
    if offset is None:
        return []
    if not offset % timedelta(hours=1):
        return [key_at(offset)]
    # The database has fixed zones only for whole hours, so a place must stand in.
    ever = [zone for zone in places.inhabited() if offset in places.offsets_of(zone)]
    always = [zone for zone in ever if set(places.offsets_of(zone)) == {offset}]
    return places.distinct(always or ever)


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
