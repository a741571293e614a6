"""Calendar days in a server's time zone."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

DAY = 86_400
"""In seconds. Daylight saving makes some calendar days longer or shorter."""


def start_of(day: date, zone: ZoneInfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()
