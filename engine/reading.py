"""Reads numbers and names as people type them."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from fractions import Fraction

from engine.phrases import phrase, sentences

LONGEST_WORD = 60
LONGEST_TEXT = 500
"""Every reader refuses more than this before it does any work."""

THOUSANDS_OR_FRACTION = r"[1-9]\d{0,2}\.\d{3}"
"""`1.000` is one in some countries and a thousand in others."""

_AMOUNT = re.compile(
    r"[$€£#+]?(?P<digits>\d[\d,. _']*?) ?(?P<scale>[km])?(?: ?(?:chips?|[$€£]))?", re.ASCII
)
# By the mark that starts the fraction. The second way to group is India's.
_POINT = re.compile(r"(\d{1,3}(?:[, _']\d{3})+|\d\d?(?:,\d\d)+,\d{3}|\d+)(?:\.(\d+))?")
_COMMA = re.compile(r"([1-9]\d{0,2}(?:[. ']\d{3})+|\d+)(?:,(\d+))?")
_SCALES = {None: 1, "k": 1_000, "m": 1_000_000}


class BadInput(ValueError):
    """Input that cannot be used. The message is for whoever typed it, and says what can be."""

    @property
    def reason(self) -> str:
        """The message as a phrase, which `str` would leave in English."""
        return self.args[0] if len(self.args) == 1 else str(self)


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
    """`1,000`, `1.000.000`, `1,5k` and `40 chips` as integers. None if not, or if in doubt."""
    if text.isascii() and text.isdecimal() and len(text) <= LONGEST_WORD:
        return int(text)  # As every button sends it.
    amount = _amount(text)
    if not amount:
        return None
    digits, scale = amount["digits"], amount["scale"]
    if found := _POINT.fullmatch(digits):
        in_doubt = len(found[2] or "") == 3
    elif found := _COMMA.fullmatch(digits):
        in_doubt = found[1].isdigit()  # `10,00` may be a slip for `10,000`.
    if not found or (in_doubt and not scale):
        return None
    value = Fraction(f"{re.sub('[^0-9]', '', found[1])}.{found[2] or 0}") * _SCALES[scale]
    return int(value) if value.denominator == 1 else None


def _amount(text: str) -> re.Match[str] | None:
    if len(text) > LONGEST_TEXT or len(text := tidy(text)) > LONGEST_WORD:
        return None
    return _AMOUNT.fullmatch(text)


def separator_advice(text: str) -> str:
    """A sentence, if a separator is what keeps `text` from being a number."""
    amount = _amount(text)
    if not amount or amount["scale"] or whole_number(text) is not None:
        return ""
    digits = amount["digits"]
    if re.fullmatch(THOUSANDS_OR_FRACTION, digits):
        return phrase(
            "The dot in `{digits}` marks thousands in some countries and a fraction in others, so "
            "leave the separator out: `{plain}`.",
            digits=digits,
            plain=digits.replace(".", ""),
        )
    if re.fullmatch(r"\d+\.\d+", digits):
        return ""
    return phrase(
        "I cannot tell what the separator in `{digits}` means, so write the digits alone.",
        digits=digits,
    )


def number_between(name: str, value: str | int, least: int, most: int) -> int:
    number = whole_number(value) if isinstance(value, str) else value
    if not isinstance(number, int) or not least <= number <= most:
        rule = phrase(
            "`{name}` must be a whole number from {least:,} to {most:,}.",
            name=name,
            least=least,
            most=most,
        )
        if least == most:
            rule = phrase("`{name}` must be {least:,}.", name=name, least=least)
        raise BadInput(sentences(separator_advice(value) if isinstance(value, str) else "", rule))
    return number


def without_labels(text: str, abouts: Mapping[str, str]) -> str:
    """Leaves only the name of each `name: about`, which Discord may send in place of the name.

    Any other words after a colon stay, to be refused: they may be options that matter.
    """
    if ":" not in text or len(text) > LONGEST_TEXT:
        return text
    text = tidy(text)
    for name, about in abouts.items():
        text = text.replace(tidy(f"{name}: {about}"), name)
    names, _, rest = text.partition(":")
    cut_short = any(tidy(about).startswith(rest.strip()) for about in abouts.values())
    return names if cut_short else text


def items(kind: str, text: str) -> list[str]:
    """The parts of a list, between its commas or semicolons."""
    if len(text) > LONGEST_TEXT:
        raise BadInput(
            phrase(
                "A list of {kind} can be at most {longest_text} characters.",
                kind=kind,
                longest_text=LONGEST_TEXT,
            )
        )
    return [part.strip() for part in re.split(r"[,;、&+]|\band ", tidy(text)) if part.strip()]


def one_of(kind: str, text: str, names: Collection[str]) -> str:
    """The name that `text` spells, or a refusal that suggests the nearest."""
    by_slug = {slug(name): name for name in names}
    typed = slug(text[:LONGEST_WORD])
    if typed in by_slug:
        return by_slug[typed]
    near = get_close_matches(typed, by_slug, n=1) or [s for s in by_slug if typed and typed in s]
    hint = phrase("Did you mean `{name}`?", name=by_slug[near[0]]) if near else ""
    missing = phrase("There is no {kind} {typed}.", kind=kind, typed=echo(text))
    choices = phrase("Choose from: {names}.", names=", ".join(names))
    raise BadInput(sentences(missing, hint, choices))
