"""Time zones as people name them."""

from difflib import get_close_matches
from functools import cache
from zoneinfo import available_timezones

from bot.services.core.transaction import Refusal
from engine.reading import LONGEST_WORD, echo, slug


@cache
def _by_slug() -> dict[str, str]:
    """The zones named for places. `EST` ignores daylight saving, and `Etc/GMT+5` is behind UTC."""
    places = (name for name in available_timezones() if "/" in name and name[0].isupper())
    return {slug(name): name for name in ["UTC", *sorted(places)] if not name.startswith("Etc/")}


def matching(text: str) -> list[str]:
    typed = slug(text[:LONGEST_WORD])
    return [name for key, name in _by_slug().items() if typed in key]


def read_zone(text: str) -> str:
    """Reads a zone's name, such as `Europe/London` or just `london`."""
    typed = slug(text[:LONGEST_WORD])
    if typed in _by_slug():
        return _by_slug()[typed]
    near = matching(text) if len(typed) > 3 else []
    cities = [name for name in near if slug(name.rpartition("/")[2]) == typed]
    if len(cities) == 1:
        return cities[0]
    near = cities or near or [_by_slug()[key] for key in get_close_matches(typed, _by_slug(), 1)]
    hint = f" Did you mean `{'` or `'.join(near[:3])}`?" if near else ""
    raise Refusal(
        f"I cannot tell which time zone {echo(text)} is.{hint} Type a large city near you and "
        "pick from the list, like `America/Chicago`."
    )
