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
# Each region knows the abbreviations of its own zones only.
_ABBREVIATING = ("en", "en-GB", "en-AU", "en-SG", "pt")
# As in `Brazil/East`: alone, they name no place.
_NOT_CITIES = {"east", "west", "north", "south", "center", "general", "continental"}

Named = Iterator[tuple[str, list[str]]]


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
    for kind in (_keys, _cities, _countries, _regions, _abbreviations, _other_names):
        named: dict[str, list[str]] = defaultdict(list)
        for name, zones in kind():
            named[key_of(name)] += zones
        found = {key: distinct(zones) for key, zones in named.items() if key and zones} | found
    return found


def distinct(zones: Iterable[str]) -> list[str]:
    """The best known of each set of zones that keep the same time."""
    zones = list(zones)
    return [alike[0] for alike in _by_clock(zones)] if zones[1:] else zones


@cache
def inhabited() -> list[str]:
    """The zones of all countries, each under its present name, the best known first."""
    zones = (zone for zone in _available() if country_of(zone) and canonical(zone) == zone)
    return sorted(zones, key=_fame)


@cache
def load(key: str) -> ZoneInfo:
    """A zone from its stored key, which is the zone database's or one like `UTC+5:30`."""
    if not (fixed := re.fullmatch(r"UTC([-+])(\d+):(\d\d)", key)):
        return ZoneInfo(key)
    # The database has fixed zones only for whole hours. This is a TZif file with one offset.
    seconds = int(f"{fixed[1]}60") * (60 * int(fixed[2]) + int(fixed[3]))
    file = struct.pack(">4s32x3l3x", b"TZif", 1, 1, seconds)
    return ZoneInfo.from_file(BytesIO(file), key)


def is_country(name: str) -> bool:
    return key_of(name) in _country_keys()


def canonical(zone: str) -> str:
    present: str = _babel("zone_aliases").get(zone, zone)
    return present if present in _available() else zone


def country_of(zone: str) -> str | None:
    """Its code."""
    code: str = _babel("zone_territories").get(canonical(zone), "ZZ")
    return None if code in ("ZZ", "001") or "/" not in zone else code


def abbreviations_of(zone: str) -> set[str]:
    return {name for _, name in _year_in(zone) if name.isalpha()}


def offsets_of(zone: str) -> tuple[timedelta | None, ...]:
    """Through the coming year."""
    return tuple(offset for offset, _ in _year_in(zone))


@cache
def region_zone(region: str) -> list[str]:
    """The zone that is meant by one of Babel's regions, such as `America_Pacific`, if any is."""
    members = [zone for zone in inhabited() if _babel("meta_zones").get(zone) == region]
    name = locale().meta_zones.get(region, {}).get("long", {}).get("standard")
    usual = canonical(_babel("windows_zone_mapping").get(name, ""))
    if usual in members and usual in _table("zonenow.tab"):
        return [usual]
    return max(_by_clock(members), key=lambda alike: (usual in alike, len(alike)), default=[])[:1]


def _keys() -> Named:
    for name in ("UTC", "GMT", "Z", "Zulu", "Coordinated Universal Time", "Greenwich Mean Time"):
        yield name, ["UTC"]
    yield from ((zone, [zone]) for zone in _places())


def _cities() -> Named:
    """`Eastern` is left to the regions, since both `US` and `Canada` have one."""
    taken = {key_of(name) for name, _ in _regions()} | _country_keys()
    by_city = defaultdict(list)
    for zone in _places():
        by_city[key_of(zone.rpartition("/")[2])].append(zone)
    for city, zones in by_city.items():
        if len(city) > 3 and city not in _NOT_CITIES and not (zones[1:] and city in taken):
            yield city, zones


def _countries() -> Named:
    by_country = defaultdict(list)
    for zone in inhabited():
        by_country[country_of(zone) or ""].append(zone)
    for code, zones in by_country.items():
        name = locale().territories.get(code, "")
        for each in {
            name,
            *re.split(r" \(| SAR| - ", name)[:1],
            *_NICKNAMES.get(code, "").split(","),
        }:
            yield each, zones


@cache
def _country_keys() -> set[str]:
    return {key_of(name) for name, _ in _countries()}


def _regions() -> Named:
    for region, names in locale().meta_zones.items():
        for name in names.get("long", {}).values():
            yield name, region_zone(region)
            yield name.replace("Standard", ""), region_zone(region)


def _abbreviations() -> Named:
    """`EST` is New York's time all year, which is what people mean by it."""
    usual: dict[str, list[str]] = defaultdict(list)
    for code in _ABBREVIATING:
        for region, names in locale(code).meta_zones.items():
            for name in names.get("short", {}).values():
                usual[name] += region_zone(region)
    meanings = defaultdict(list)
    for zone in inhabited():
        for offset, name in set(_year_in(zone)):
            if name.isalpha():
                meanings[name, offset].append(zone)
    yield from usual.items()
    for (name, offset), zones in meanings.items():
        covered = any(offset in offsets_of(zone) for zone in usual[name])
        # One city does not put the usual meaning in doubt: `PST` is Manila's too.
        if not covered and (zones[1:] or not usual[name]):
            yield name, zones[:1]


def _other_names() -> Named:
    """Short cities, old names such as `Turkey`, and what Windows calls its zones."""
    for zone in inhabited():
        yield zone.rpartition("/")[2], [zone]
        yield locale().time_zones.get(zone, {}).get("city", ""), [zone]
    for name, zone in [*((z, z) for z in _available()), *_babel("windows_zone_mapping").items()]:
        if country_of(canonical(zone)) and canonical(zone) in _available():
            yield name, [canonical(zone)]


def _places() -> list[str]:
    named = (zone for zone in _available() if "/" in zone and zone[0].isupper())
    return sorted(zone for zone in named if not zone.startswith("Etc/"))


def _by_clock(zones: Iterable[str]) -> list[list[str]]:
    alike = defaultdict(list)
    for zone in sorted(zones, key=_fame):
        alike[offsets_of(zone)].append(zone)
    return list(alike.values())


@cache
def _fame(zone: str) -> tuple[bool, bool, bool, int, str]:
    """Sorts the best known first. The tables have no populations, but they hint at them."""
    largest, in_country = _table("zonenow.tab"), _table("zone.tab")
    about, names = largest.get(zone, (0, ""))[1], abbreviations_of(zone)
    lends_name = bool(names) and all(name in about for name in names)
    line = in_country.get(zone, (len(in_country), ""))[0]
    # The largest city on a clock with a name, or on any clock; then the one that Windows lists.
    return not lends_name, zone not in largest, zone not in _listed(), line, zone


@cache
def _table(name: str) -> dict[str, tuple[int, str]]:
    """Each zone's line and comment, in one of the zone database's tables."""
    lines = resources.files("tzdata").joinpath(f"zoneinfo/{name}").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {row[2]: (n, "".join(row[3:])) for n, row in enumerate(rows)}


@cache
def _listed() -> set[str]:
    return set(map(canonical, _babel("windows_zone_mapping").values()))


@cache
def _year_in(zone: str) -> list[tuple[timedelta | None, str]]:
    return [(load(zone).utcoffset(day), load(zone).tzname(day) or "") for day in _sample_days()]


@cache
def _sample_days() -> list[datetime]:
    today = datetime.now(UTC).replace(tzinfo=None)
    return [today + timedelta(days) for days in range(0, 366, 14)]


_available = cache(available_timezones)


@cache
def _babel(table: Any) -> Any:
    from babel import core

    return core.get_global(table)
