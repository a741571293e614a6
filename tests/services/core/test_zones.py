from contextlib import suppress
from datetime import datetime, timedelta
from importlib.resources import files

import pytest
from hypothesis import given

from bot.services.core.zones import label, load, matching, read_zone
from engine.reading import BadInput
from tests.club import NOON
from tests.typed import anything_like


@pytest.mark.parametrize(
    ("zone", "texts"),
    [
        ("Asia/Kolkata", ["India", "india standard time", "17:32"]),
        ("UTC+5:30", ["UTC+5:30", "+0530", "GMT+5.5", "utc+5,30"]),
        ("America/Los_Angeles", ["Pacific Time", "pacific", "PST", "PDT", "PT"]),
        ("America/New_York", [" new york", "america/new_york", "EST", "Eastern", "New York, USA"]),
        ("America/New_York", ["Eastern Time (US & Canada)"]),
        ("America/Chicago", ["Central Time", "CDT"]),
        ("America/Denver", ["Mountain Standard Time", "MST"]),
        ("Europe/Zurich", ["Zürich", "Switzerland"]),
        ("America/Sao_Paulo", ["São Paulo", "Sao Paulo", "BRT"]),
        ("Europe/London", ["london", "UK", "the United Kingdom", "England", "BST"]),
        ("Europe/Berlin", ["Germany", "Berlin, Germany"]),
        ("Europe/Paris", ["CET", "Central European Summer Time"]),
        ("Europe/Istanbul", ["Turkey", "Türkiye", "İstanbul"]),
        ("Australia/Sydney", ["AEST"]),
        ("US/Arizona", ["US/Arizona"]),
        ("America/Phoenix", ["arizona"]),
        ("America/Santiago", ["Chile Standard Time"]),
        ("UTC", ["utc", "GMT", "UTC+0", "Etc/UTC"]),
    ],
)
def test_zones_as_people_type_them(zone, texts):
    assert {text: read_zone(text, NOON) for text in texts} == dict.fromkeys(texts, zone)
    assert {text: matching(text, NOON)[0] for text in texts} == dict.fromkeys(texts, zone)


@pytest.mark.parametrize(
    ("text", "hours"), [("UTC+2", 2), ("gmt −5", -5), ("+09:30", 9.5), ("UTC-3:30", -3.5)]
)
def test_an_offset_is_kept_all_year(text, hours):
    zone = load(read_zone(text))
    assert {zone.utcoffset(datetime(2027, m, 1)) for m in (1, 7)} == {timedelta(hours=hours)}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("IST", ["`Asia/Kolkata` (17:30 now)", "`Europe/Dublin` (12:00 now)", "Jerusalem"]),
        ("USA", ["New_York", "Chicago", "Denver", "Los_Angeles", "Phoenix"]),
        ("Georgia", ["Tbilisi", "New_York"]),
        ("Spain", ["Madrid", "Canary"]),
        ("13:00", ["Paris", "Lagos"]),
    ],
)
def test_a_name_for_several_clocks_is_a_question(text, named):
    with pytest.raises(BadInput, match="ambiguous") as question:
        read_zone(text, NOON)
    assert [each for each in named if each not in str(question.value)] == []


@pytest.mark.parametrize(
    "text",
    ["Seattle", "Londno", "London, Ontario", "Atlanta, Georgia", "UTC+25", "../../etc", "x" * 5000],
    ids=len,
)
def test_an_unknown_place_is_never_guessed(text):
    with pytest.raises(BadInput, match=r"country.* the time there") as refusal:
        read_zone(text, NOON)
    assert "/" not in str(refusal.value)
    assert matching(text, NOON) == []


def test_a_label_shows_the_time_there():
    assert label("Asia/Kolkata", NOON) == "Asia/Kolkata · 17:30 now · India"
    assert label(read_zone("UTC+2"), NOON) == "UTC+2 · 14:00 now"


def test_every_place_in_the_database_reads_back_by_its_key_and_its_label():
    listed = (files("tzdata") / "zones").read_text().split()  # A system's folder has stray files.
    zones = [zone for zone in listed if "/" in zone and not zone.startswith("Etc/")]
    assert [read_zone(zone) for zone in zones] == zones
    assert [read_zone(label(zone, NOON)) for zone in zones] == zones


@given(anything_like("UTC GMT Etc/GMT am pm India USA Europe/ new time st a"))
def test_any_text_is_a_zone_or_is_refused_and_what_is_offered_reads_back(text):
    with suppress(BadInput):
        assert load(read_zone(text, NOON))
    for zone in matching(text, NOON)[:25]:
        assert read_zone(zone, NOON) == read_zone(label(zone, NOON), NOON) == zone
