"""Settles by a member's locale what the readers would otherwise have to ask.

Only text that is in doubt or unknown changes, since many write English whatever their locale.
"""

import re
from functools import cache

from bot.services.core.typed import places
from bot.services.core.typed.lengths import MARK
from bot.services.core.typed.names import locale, months
from engine.reading import THOUSANDS_OR_FRACTION, tidy

_THOUSANDS = re.compile(rf"(?<![\d.])(?<!\d,){THOUSANDS_OR_FRACTION}(?![.,]?\d| ?[km%](?![a-z]))")
_SMALL = "0?[1-9]|1[0-2]"
# Not the end of `2027. 5. 2.`, nor `8-10 pm`, nor the half of `1 1/2 hours`.
_EITHER_ORDER = re.compile(
    rf"(?<!\S)(?<!\d{{4}}\. )(?P<first>{_SMALL})(?P<by>[-/]|\. ?)(?P<second>{_SMALL})"
    r"(?P<year>[-/.](?:\d\d){1,2})?(?P<dot>\.)?(?![^ ,])(?! ?(?:[ap]\.?m|h|day|week))"
)


def plain_numbers(text: str, code: str) -> str:
    """Where a comma starts a fraction, `1.000` is a thousand.

    Elsewhere the reader asks, since English is also the locale of those who never chose one.
    """
    if _THOUSANDS.search(tidy(text)) and locale(code).number_symbols["latn"]["decimal"] == ",":
        return _THOUSANDS.sub(lambda number: number[0].replace(".", ""), tidy(text))
    return text


def plain_date(text: str, code: str) -> str:
    """Names the month of a date like `05/02`, in any locale but Discord's default."""
    found = _EITHER_ORDER.search(plain := tidy(text.partition(MARK)[0]))
    if not found or code == "en-US":
        return text
    pattern = locale(code).datetime_skeletons["Md"].pattern
    day_first = pattern.index("d") < pattern.index("M")
    could_be_a_time = "." in found["by"] and not (found["year"] or found["dot"] or ":" in plain)
    if could_be_a_time or (found["year"] and not day_first):  # Or the year could be first.
        return text
    day, month = found.group("first", "second")[:: 1 if day_first else -1]
    date = f"{day}{found['by'][0]}{months()[int(month) - 1]}{found['year'] or found['dot'] or ''}"
    return f"{plain[: found.start()]}{date}{plain[found.end() :]}"


def plain_place(text: str, code: str) -> str:
    """`Deutschland` as `Germany`, and `Wien` as `Europe/Vienna`."""
    return text if places.zones_named(text) else _places(code).get(places.key_of(text), text)


@cache
def _places(code: str) -> dict[str, str]:
    local, english = locale(code), locale().territories
    found = {about["city"]: zone for zone, about in local.time_zones.items() if "city" in about}
    found |= dict(places.regions(code))
    found |= {name: english[each] for each, name in local.territories.items() if each in english}
    return {key: meaning for name, meaning in found.items() if (key := places.key_of(name))}
