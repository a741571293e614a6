"""Reads numbers and names as people type them."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches
from fractions import Fraction

LONGEST_WORD = 60

_NUMBER = re.compile(
    r"[$#+]?(?P<whole>\d{1,3}(?:[, _']\d{3})+|\d+)(?P<part>\.\d+)? ?(?P<scale>[km])?(?: ?chips?)?",
    re.ASCII,
)
_SCALES = {None: 1, "k": 1_000, "m": 1_000_000}


class BadInput(ValueError):
    """Input that cannot be used. The message is for whoever typed it, and says what can be."""


def tidy(text: str) -> str:
    """Lower case, ordinary digits and single spaces, with no invisible characters."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    shown = (
        str(unicodedata.decimal(letter, letter))
        for letter in folded
        if unicodedata.category(letter) != "Cf"
    )
    return " ".join("".join(shown).split())


def slug(text: str) -> str:
    """Only the letters and digits, so that `All In!`, `all_in` and `all-in` come out the same."""
    return "".join(letter for letter in tidy(text) if letter.isalnum())


def echo(text: str) -> str:
    """A short quotation that is inert in Markdown and in a terminal."""
    safe = "".join(c if c.isalnum() or c in " -." else " " for c in text[:24])
    return f"“{' '.join(safe.split())}”"


def whole_number(text: str) -> int | None:
    """`1,000`, `1k` and `40 chips` as integers; None for anything else."""
    text = tidy(text)
    match = _NUMBER.fullmatch(text) if len(text) <= LONGEST_WORD else None
    if not match:
        return None
    part = match["part"] or ""
    if len(part) == len(".000") and not match["scale"]:
        return None  # "1.000" is one in some countries and a thousand in others.
    value = Fraction(re.sub(r"\D", "", match["whole"]) + part) * _SCALES[match["scale"]]
    return int(value) if value.denominator == 1 else None


def number_between(name: str, value: str | int, least: int, most: int) -> int:
    number = whole_number(value) if isinstance(value, str) else value
    if not isinstance(number, int) or not least <= number <= most:
        allowed = f"{least:,}" if least == most else f"a whole number from {least:,} to {most:,}"
        raise BadInput(f"`{name}` must be {allowed}.")
    return number


def one_of(kind: str, text: str, names: Collection[str]) -> str:
    """The name that `text` spells, or a refusal that suggests the nearest."""
    by_slug = {slug(name): name for name in names}
    typed = slug(text[:LONGEST_WORD])
    if typed in by_slug:
        return by_slug[typed]
    near = get_close_matches(typed, by_slug, n=1) or [s for s in by_slug if typed and typed in s]
    hint = f" Did you mean `{by_slug[near[0]]}`?" if near else ""
    raise BadInput(f"There is no {kind} {echo(text)}.{hint} Choose from: {', '.join(names)}.")
