import re
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.screens.core.words import duration
from bot.services.core import zones
from bot.services.core.when import (
    DAY,
    read_duration,
    read_end,
    read_moment,
    read_start,
    written,
    zone_named,
)
from engine.reading import BadInput
from tests.club import NOON
from tests.typed import anything_like

BERLIN = ZoneInfo("Europe/Berlin")  # Where NOON is 13:00 on Friday 15 January 2027.
WORDS = """in at on next fri sat jan feb may tomorrow tonight today evening night morning noon
    midnight am pm h m M min hours days months years half an a and T Z UTC EST IST rome th <t: >"""


def berlin(meant):
    return datetime.fromisoformat(f"2027-{meant}").replace(tzinfo=BERLIN).timestamp()


@pytest.mark.parametrize(
    ("meant", "texts"),
    [
        ("01-15 20:30", ["20:30", "8:30pm", "8.30 P.M.", "20h30", "20.30", "２０:３０"]),
        ("01-15 20:00", ["fri 8pm", "2027-01-15 20:00", "2027-01-15T20:00", "15 jan 8pm"]),
        ("01-15 20:00", ["Friday, January 15th at 8 pm", "tonight at 8", "15/01 20:00"]),
        ("01-15 15:00", ["in 2h", "in 120", f"<t:{NOON + 7200:.0f}:R>"]),
        ("01-16 20:00", ["tomorrow 20:00", "8pm tomorrow", "sat 20:00"]),
        ("01-16 08:30", ["08:30", "8:30am"]),
        ("01-16 00:00", ["midnight", "fri midnight", "12am", "24:00", "tonight at 12"]),
        ("01-16 00:00", ["tonight 12am", "tonight at midnight"]),
        ("01-16 01:30", ["tonight at 1:30am", "01:30 tonight"]),
        ("01-22 12:00", ["fri noon", "next friday 12pm"]),
        ("01-15 20:00", ["20h", "20 h", "20:00h", "20 hrs", "2000hrs", "fri 2000", "around 8pm"]),
        ("01-15 20:00", ["8p", "8 tonight", "tonight 08:00", "eight o'clock this evening"]),
        ("01-15 20:30", ["830pm", "20 h 30", "half past eight tonight", "8.30:00 pm"]),
        ("01-15 20:10", ["today 20.10", "fri 20.10"]),
        ("01-16 20:00", ["tomorrow evening at 8", "sat night 8", "8 in the evening tomorrow"]),
        ("01-16 08:00", ["tomorrow morning at 8", "sat 08h"]),
        ("01-16 01:00", ["friday night at 1am", "1 tonight"]),
        ("01-22 20:00", ["22.01. 20:00", "22-Jan-2027 8pm", "22/jan/27 20h", "22. 1. 2027 20:00"]),
        ("01-22 20:00", ["the 22nd at 8pm", "fri 22 8pm", "friday next week 8pm", "22.01 20.00"]),
        ("01-22 20:00", ["in a week at 8pm", "22 jan (fri) 20:00"]),
        ("01-22 10:00", ["2027-01-22 10:00", "22.01.2027 10:00"]),
        ("01-22 21:00", ["2027-01-22T20:00Z", "2027-01-22T20:00:00.000Z", "22 jan 20:00 UTC"]),
        ("01-22 21:00", ["2027-01-22T15:00-05:00", "2027-01-23 01:30:00 +0530"]),
        ("01-15 21:00", ["20:00 UTC", "8pm GMT", "10pm (UTC+2)", "3pm GMT-5", "8pm London time"]),
        (
            "01-16 02:00",
            ["8pm EST", "8pm ET", "8pm in New York", "5pm Pacific Time", "8pm EST fri"],
        ),
        ("07-02 02:00", ["1 july 8pm EST", "1 july 8pm EDT"]),
        ("02-15 13:00", ["in 1 month", "in a month", "in 1mo"]),
        ("01-15 14:30", ["in 1,5h", "in 1½ hours", "90 minutes from now", "+90m"]),
        ("01-15 13:45", ["45 min.", "in 45M"]),
        ("01-15 15:00", ["in two hours", "2 hours from now"]),
        ("01-15 13:01", ["in 1m"]),
    ],
)
def test_moments(meant, texts):
    for read in (read_moment, read_start, read_end):
        sure = [text for text in texts if read is read_moment or text not in ("in 1m",)]
        found = {text: read(text, NOON, BERLIN) for text in sure}
        assert found == dict.fromkeys(sure, berlin(meant))


@pytest.mark.parametrize(
    ("day", "texts"),
    [
        ("01-16", ["tomorrow", "saturday", "jan 16", "16/1/27", "sat 16th"]),
        ("01-31", ["31 jan", "31.01", "31.01.", "the 31st", "1/31"]),
        ("07-01", ["2027-07-01", "1 july", "1 jul 2027"]),
    ],
)
def test_a_date_alone_starts_a_season_and_is_played_to_its_end_but_is_no_time_to_meet(day, texts):
    for text in texts:
        assert read_start(text, NOON, BERLIN) == berlin(day)
        assert read_end(text, NOON, BERLIN) == berlin(day) + DAY
        with pytest.raises(BadInput, match=rf"At what time on \w+day {int(day[3:])} J"):
            read_moment(text, NOON, BERLIN)


def test_the_last_day_is_played_whatever_its_length():
    assert read_end("28 mar", NOON, BERLIN) - read_start("28 mar", NOON, BERLIN) == 23 * 3600
    assert read_end("friday", NOON, BERLIN) == berlin("01-16")


def test_a_season_starts_now_and_a_bare_length_counts_from_its_start():
    assert read_start("Now", NOON, BERLIN) == NOON
    assert read_end("1 month", NOON, BERLIN, berlin("01-31")) == berlin("02-28")
    assert read_end("in 2 days", NOON, BERLIN, berlin("01-16")) == NOON + 2 * DAY


def test_days_keep_the_hour_across_a_change_of_clocks_and_hours_do_not():
    assert read_end("2 weeks", NOON, BERLIN, berlin("10-25")) == berlin("11-08")
    assert read_moment("in 1 day", berlin("03-27 20:00"), BERLIN) == berlin("03-28 20:00")
    assert read_moment("in 24h", berlin("03-27 20:00"), BERLIN) == berlin("03-28 21:00")


@pytest.mark.parametrize(
    ("now", "text", "cause"),
    [
        ("01-02 12:00", "31 dec 8pm", "in the past"),
        ("01-15 21:00", "this evening at 8", "in the past"),
        ("01-15 21:00", "8 tonight", "in the past"),
        ("01-17 12:00", "next tuesday 8pm", "which week"),
    ],
)
def test_a_slip_is_not_taken_for_a_later_day(now, text, cause):
    with pytest.raises(BadInput, match=cause):
        read_moment(text, berlin(now), BERLIN)


def test_a_night_is_not_over_at_midnight():
    for text in ("1 tonight", "friday night at 1am"):
        assert read_moment(text, berlin("01-16 00:30"), BERLIN) == berlin("01-16 01:00")


def test_gmt_is_londons_own_time_there_and_a_question_in_its_summer():
    london = ZoneInfo("Europe/London")
    assert zone_named("8pm GMT", NOON, london) == london
    assert read_moment("1 july 8pm GMT+1", NOON, london) == berlin("07-01 21:00")
    with pytest.raises(BadInput, match=r"UTC.*Europe/London"):
        read_moment("1 july 8pm GMT", NOON, london)


def test_an_abbreviation_that_the_server_uses_is_its_own():
    india = ZoneInfo("Asia/Kolkata")
    assert read_moment("8pm IST", NOON, india) == read_moment("8pm", NOON, india)


@pytest.mark.parametrize(
    ("read", "text"),
    [
        *[
            (read_moment, text)
            for text in ("tomorrow", "21.01", "8.02", "8:30", "12:30", "in 1M", "2h")
        ],
        *[(read_moment, text) for text in ("fri 22", "20 hours", "in 3 days 20h30")],
        *[
            (read_end, text)
            for text in ("20.10", "in 1M", "in 3m", "sunday evening", "05/02", "next sat")
        ],
    ],
)
def test_each_answer_that_a_question_offers_is_read(read, text):
    with pytest.raises(BadInput) as question:
        read(text, NOON, BERLIN)
    answers = re.findall("`(.+?)`", re.split("Say|like", str(question.value), maxsplit=1)[1])
    assert len({read(answer, NOON, BERLIN) for answer in answers}) == len(answers) > 0


@pytest.mark.parametrize(
    ("cause", "texts"),
    [
        ("morning or evening", ["8:30", "8", "fri 8", "15 jan 8", "12:30", "jan 16 8"]),
        ("which is the month", ["01/02", "01/02/2027 20:00"]),
        ("which week", ["next sat 8pm", "sunday next week 8pm"]),
        ("not a Monday", ["mon 16 jan", "mon 16 jan 8pm"]),
        ("skip or repeat", ["2027-03-28 02:30", "2027-10-31 02:30"]),
        ("in the past", ["today 9am", "14 jan 8pm", "<t:5>", "0001-01-01", "yesterday"]),
        ("At what time", ["today", "tonight", "15 jan", "tomorrow evening", "fri 22nd"]),
        ("a date or a time", ["21.01", "thu 21.01", "17.03", "20.10", "20", "fri 22"]),
        ("from now, or a time", ["2h", "two hours", "20 hours", "8h30", "20 hours and 30"]),
        ("months or minutes", ["in 1M", "In 12 M"]),
        ("(?=.*Kolkata)(?=.*Dublin)(?=.*Jerusalem)", ["8pm IST"]),
        ("(?=.*Chicago)(?=.*Shanghai)", ["8pm CST"]),
        ("no such", ["24:01", "8pm UTC+15", "20:00 in the morning", "9am tonight"]),
        (
            "cannot read",
            [
                "10:00-12:00",
                "8-10pm",
                "fri 22 - 11pm",
                "8 10pm",
                "at tomorrow 8pm",
                "8pm AT",
                "8pm Seattle",
                " " * 500 + "8pm",
            ],
        ),
        ("over a year", ["2029-01-01", "9999-12-31 midnight", f"<t:{'9' * 60}>"]),
        ("no such", ["25:00", "30 feb", "13am", "2027-13-01", "0/0"]),
        ("cannot read", ["", "soon", "@everyone", "9" * 5000, "in a bit", "8pm 9pm"]),
    ],
)
def test_a_refused_moment_names_its_cause(cause, texts):
    for text in texts:
        with pytest.raises(BadInput, match=cause):
            read_moment(text, NOON, BERLIN)


@pytest.mark.parametrize(
    ("seconds", "texts"),
    [
        (1800, ["30", "30 min", "about 30 minutes", "half an hour", "0.5h", "~30m", "30M", ".5h"]),
        (5400, ["1h30", "1 hour and 30 minutes", "1:30h", "an hour and a half", "1.5 hours"]),
        (5400, ["1,5h", "1 hr. 30 min.", "one and a half hours", "1 1/2 hours", "90-minute"]),
        (2700, ["45 min.", "0.75h"]),
        (7200, ["two hours", "2 hrs"]),
        (150, ["2m30", "2.5 min"]),
        (DAY, ["1,440 minutes", "a day"]),
    ],
)
def test_durations(seconds, texts):
    assert {text: read_duration(text) for text in texts} == dict.fromkeys(texts, seconds)


def test_what_is_no_duration():
    for text in [
        "",
        "0",
        "-5",
        "1e99",
        "9" * 70,
        "30 parsecs",
        "1 2",
        "500ms",
        "13 months",
        "1.30h",
        "1:30",
    ]:
        with pytest.raises(BadInput, match="length of time"):
            read_duration(text)
    with pytest.raises(BadInput, match="separator"):
        read_duration("1.440 min")


@settings(max_examples=300)
@given(anything_like(WORDS), st.sampled_from([read_moment, read_start, read_end]))
def test_any_text_is_a_moment_within_a_year_or_is_refused(text, read):
    with suppress(BadInput):
        assert NOON <= read(text, NOON, BERLIN) <= NOON + 366 * DAY


@given(anything_like(WORDS))
def test_any_text_is_a_duration_within_a_year_or_is_refused(text):
    with suppress(BadInput):
        assert 0 < read_duration(text) <= 366 * DAY


@given(st.integers(1, 365 * DAY))
def test_a_duration_that_we_print_reads_back(seconds):
    assert read_duration(duration(seconds)) == seconds


@given(
    st.integers(1, 365 * 24 * 60),
    st.sampled_from(["UTC", "Etc/GMT+5", "Asia/Kolkata", "Asia/Ho_Chi_Minh", "America/Sao_Paulo"]),
)
def test_a_moment_that_we_print_reads_back_in_any_server(minutes, zone):
    at = NOON + 60 * minutes
    assert read_moment(written(at, ZoneInfo(zone)), NOON, BERLIN) == at


@pytest.mark.parametrize(
    ("winter", "summer", "texts"),
    [
        (1, 2, ["", "now", "8pm", "fri 8pm", "in 2h", "2 weeks", f"<t:{NOON + 60:.0f}:R>"]),
        (0, 1, ["8pm London", "fri 20:00 Europe/London"]),
        (-5, -4, ["8pm EST"]),
        (0, 0, ["20:00 UTC", "2027-01-22T20:00Z", "20:00 UTC+0"]),
        (2, 2, ["20:00 UTC+2", "8pm (GMT+2)", "2027-01-22T20:00+02:00"]),
        (5.75, 5.75, ["20:00 UTC+5:45"]),
        (-3.5, -3.5, ["20:00 UTC-3:30", "2027-01-22T20:00-03:30"]),
    ],
)
def test_the_zone_that_was_meant_loads_again_from_its_key(winter, summer, texts):
    for text in texts:
        zone = zones.load(zone_named(text, NOON, BERLIN).key)
        offsets = [zone.utcoffset(datetime(2027, month, 1)).total_seconds() for month in (1, 7)]
        assert offsets == [winter * 3600, summer * 3600], text
