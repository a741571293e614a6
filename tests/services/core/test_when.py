from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.services.core.when import read_duration, read_moment
from engine.reading import BadInput
from tests.club import NOON

BERLIN = ZoneInfo("Europe/Berlin")  # Where NOON is 13:00 on Friday 15 January 2027.


@pytest.mark.parametrize(
    ("meant", "texts"),
    [
        ("01-15 20:30", ["20:30", "8:30pm", "8.30 P.M.", "20h30", "20.30", "２０:３０"]),
        ("01-15 20:00", ["fri 8pm", "2027-01-15 20:00", "2027-01-15T20:00", "15 jan 8pm", "20"]),
        ("01-15 20:00", ["Friday, January 15th at 8 pm", "tonight at 8", "15/01 20:00"]),
        ("01-15 15:00", ["in 2h", "in 120", f"<t:{NOON + 7200:.0f}:R>"]),
        ("01-16 20:00", ["tomorrow 20:00", "8pm tomorrow", "sat 20:00"]),
        ("01-16 08:30", ["08:30", "8:30am"]),
        ("01-16 00:00", ["midnight", "fri midnight", "12am", "tomorrow", "jan 16", "16/1/27"]),
        ("01-16 00:00", ["tonight 12am", "tonight at midnight"]),
        ("01-16 01:30", ["tonight at 1:30am", "01:30 tonight"]),
        ("01-22 12:00", ["fri noon", "next friday 12pm"]),
        ("07-01 00:00", ["2027-07-01", "1 july", "1 jul 2027"]),
    ],
)
def test_moments(meant, texts):
    at = datetime.fromisoformat(f"2027-{meant}").replace(tzinfo=BERLIN).timestamp()
    assert {text: read_moment(text, NOON, BERLIN) for text in texts} == dict.fromkeys(texts, at)


@pytest.mark.parametrize(
    ("cause", "texts"),
    [
        ("morning or evening", ["8:30", "8", "fri 8", "15 jan 8", "12:30", "jan 16 8"]),
        ("which is the month", ["01/02", "01/02/2027 20:00"]),
        ("Give the date", ["next sat 8pm", "mon 16 jan"]),
        ("does not exist", ["2027-03-28 02:30"]),
        ("happens twice", ["2027-10-31 02:30"]),
        ("in the past", ["today 9am", "14 jan 8pm", "<t:5>", "0001-01-01", "today"]),
        ("over a year", ["2029-01-01", "9999-12-31 midnight", f"<t:{'9' * 60}>"]),
        ("no such", ["25:00", "30 feb", "13am", "2027-13-01", "0/0"]),
        ("cannot read", ["", "soon", "@everyone", "9" * 5000, "in a bit", "8pm 9pm"]),
    ],
)
def test_a_refused_moment_names_its_cause(cause, texts):
    for text in texts:
        with pytest.raises(BadInput, match=cause):
            read_moment(text, NOON, BERLIN)


def test_durations():
    for text in ["30", "30 min", "about 30 minutes", "half an hour", "0.5h", "~30m"]:
        assert read_duration(text) == 1800
    for text in ["1h30", "1 hour and 30 minutes", "1:30", "an hour and a half", "1.5 hours"]:
        assert read_duration(text) == 5400
    for text in ["", "0", "-5", "1e99", "9" * 70, "30 parsecs", "1 2"]:
        with pytest.raises(BadInput):
            read_duration(text)
