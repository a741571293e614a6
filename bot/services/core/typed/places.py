"""Every name for a time zone, from Babel and the zone database. It is built when first asked."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib import resources
from io import BytesIO
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from bot.services.core.typed.names import locale, unaccented
from engine.reading import slug

# Babel keeps only one name for each country.
_NICKNAMES = {
    "US": "US, USA, America, United States of America",
    "GB": "UK, Britain, Great Britain, England, Scotland, Wales, Northern Ireland",
    "NL": "Holland",
    "KR": "Korea",
    "AE": "UAE",
    "CZ": "Czech Republic",
    "CI": "Ivory Coast",
}
# Each locale knows the abbreviations of its own regions only.
_ABBREVIATING = ("en", "en-GB", "en-AU", "en-SG", "pt")
# As in `Brazil/East` and `US/Pacific`: alone, they name no city.
_NOT_CITIES = r"east(ern)?|west|north|south|cent(er|ral)|general|continental|pacific|mountain"
_TODAY = datetime.now(UTC).replace(tzinfo=None)

_Named = Iterator[tuple[str, str]]
"""Names, each with a zone that it may mean."""


@cache
def load(key: str) -> ZoneInfo:
    """A zone from its stored key, which is the zone database's or one like `UTC+5:30`."""
    if not (fixed := re.fullmatch(r"UTC([-+])(\d+):(\d\d)", key)):
        return ZoneInfo(key)
    # The database has fixed zones only for whole hours. This is a TZif file with one offset.
    seconds = int(f"{fixed[1]}60") * (60 * int(fixed[2]) + int(fixed[3]))
    file = struct.pack(">4s32x3l3x", b"TZif", 1, 1, seconds)
    return ZoneInfo.from_file(BytesIO(file), key)


def key_of(name: str) -> str:
    """The same for `São Paulo` and `sao_paulo`, and for `Pacific` and `Pacific Time`."""
    spaced = re.sub(r"[_/]", " ", unaccented(name))
    return slug(re.sub(r"^the |\b(and|time|zone|timezone)\b", "", spaced).replace("saint ", "st "))


def zones_named(name: str) -> list[str]:
    """One zone for each different clock that `name` could mean, the best known first."""
    return index().get(key_of(name), [])


@cache
def index() -> dict[str, list[str]]:
    """Zones by `key_of` their name. Of two kinds of name that are spelt alike, the first wins."""
    found: dict[str, list[str]] = {}
    for kind in (_keys(), _countries(), _cities(), regions("en"), _abbreviations()):
        named = defaultdict(list)
        for name, zone in kind:
            named[key_of(name)].append(zone)
        found = {key: distinct(zones) for key, zones in named.items() if key} | found
    return found


def distinct(zones: Iterable[str]) -> list[str]:
    """The best known of each set of zones that keep the same time."""
    best: dict[object, str] = {}
    for zone in sorted(zones, key=_fame):
        best.setdefault(tuple(offset for offset, _ in _year_in(zone)), zone)
    return list(best.values())


@cache
def inhabited() -> list[str]:
    """The zones of all countries, the best known first."""
    return sorted(_table("zone.tab"), key=_fame)


def country_of(zone: str) -> str:
    """Its code, or an empty string."""
    return _table("zone.tab").get(zone, (0, ""))[1]


def abbreviations_of(zone: str) -> set[str]:
    return {name.lower() for _, name in _year_in(zone) if name.isalpha()}


def regions(code: str, width: str = "long") -> _Named:
    """A locale's names for regions, such as `Pacific Time`, each with its best known zone."""
    best = {_babel("meta_zones").get(zone): zone for zone in reversed(inhabited())}
    for region, names in locale(code).meta_zones.items():
        for name in names.get(width, {}).values() if region in best else ():
            yield from ((each, best[region]) for each in (name, name.replace("Standard", "")))


def _keys() -> _Named:
    for name in ("UTC", "GMT", "Z", "Zulu", "Coordinated Universal Time", "Greenwich Mean Time"):
        yield name, "UTC"
    yield from (
        (zone, zone) for zone in available_timezones() if re.match(r"(?!Etc)[A-Z]\w+/", zone)
    )


def _countries() -> _Named:
    for zone in inhabited():
        name = locale().territories.get(code := country_of(zone), "")
        short = re.split(r" \(| SAR| - ", name)[0]
        yield from ((each, zone) for each in {name, short, *_NICKNAMES.get(code, "").split(",")})
    yield "Georgia", "America/New_York"  # The state.


def _cities() -> _Named:
    """Also the database's old names, such as `Turkey` and `Calcutta`."""
    for key in available_timezones():
        zone = key if country_of(key) else _babel("zone_aliases").get(key, key)
        city = key.rpartition("/")[2]
        if country_of(zone) and not (city.isupper() or re.fullmatch(_NOT_CITIES, city.lower())):
            yield city, zone
            yield locale().time_zones.get(key, {}).get("city", ""), zone


def _abbreviations() -> _Named:
    """`EST` is New York's time all year, which is what people mean by it."""
    meanings = defaultdict(list)
    for zone in inhabited():
        for offset, name in set(_year_in(zone)):
            meanings[name, offset].append(zone)
    usual = {each for code in _ABBREVIATING for each in regions(code, "short")}
    yield from usual
    for (name, _), zones in meanings.items():
        # One city does not put the usual meaning in doubt: `PST` is Manila's too.
        is_rare = len(zones) == 1 and name in dict(usual)
        if name.isalpha() and not is_rare and all((name, zone) not in usual for zone in zones):
            yield name, zones[0]


@cache
def _fame(zone: str) -> tuple[int, ...]:
    """Sorts the best known first. The tables have no populations, but they hint at them."""
    largest = _table("zonenow.tab")  # Of the cities on each clock.
    about, names = largest.get(zone, (0, "", ""))[2].lower(), abbreviations_of(zone)
    lends_name = bool(names) and all(name in about for name in names)
    has_summer_time = len(set(_year_in(zone))) > 1
    in_windows = zone in _babel("windows_zone_mapping").values()
    line = _table("zone.tab").get(zone, (0,))[0]
    return -lends_name, -(zone in largest), -has_summer_time, -in_windows, line


def _babel(table: Any) -> Any:
    import babel

    return babel.core.get_global(table)


@cache
def _table(name: str) -> dict[str, tuple[int, str, str]]:
    """Each zone's line, country and comment, in one of the zone database's tables."""
    lines = resources.files("tzdata").joinpath(f"zoneinfo/{name}").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {row[2]: (n, row[0], "".join(row[3:])) for n, row in enumerate(rows)}


@cache
def _year_in(zone: str) -> list[tuple[timedelta | None, str]]:
    days = (_TODAY + timedelta(n) for n in range(0, 366, 14))
    return [(load(zone).utcoffset(day), load(zone).tzname(day) or "") for day in days]
