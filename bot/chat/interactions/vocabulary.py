"""Puts typed words into the English that the readers know. English itself is left as it is.

Each word's entry in a catalogue lists, between commas, all that a member may type for it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from bot.screens.core.catalogues import ENGLISH, language_of
from bot.screens.core.language import say, speaking
from bot.services.core.typed import days, names
from bot.services.core.typed.lengths import MARK, ambiguous
from engine.phrases import phrase, phrase_as

MOVES = (
    phrase_as("typed", "all-in"),
    phrase_as("typed", "all"),
    phrase_as("typed", "ante"),
    phrase_as("typed", "min"),
    phrase_as("typed", "max"),
    phrase_as("typed", "chips"),
    phrase_as("typed", "default"),
    phrase_as("typed", "fold"),
    phrase_as("typed", "check"),
    phrase_as("typed", "call"),
    phrase_as("typed", "limp"),
    phrase_as("typed", "raise"),
    phrase_as("typed", "min-raise"),
    phrase_as("typed", "triple"),
    phrase_as("typed", "bet"),
    phrase_as("typed", "pot"),
    phrase_as("typed", "pick"),
    phrase_as("typed", "ready"),
    phrase_as("typed", "stay"),
    phrase_as("typed", "drop"),
    phrase_as("typed", "deeper"),
    phrase_as("typed", "home"),
    phrase_as("typed", "zero"),
    phrase_as("typed", "even"),
    phrase_as("typed", "steady"),
    phrase_as("typed", "bold"),
    phrase_as("typed", "sly"),
    phrase_as("typed", "split"),
    phrase_as("typed", "steal"),
    phrase_as("typed", "promise"),
    phrase_as("typed", "ace"),
    phrase_as("typed", "king"),
    phrase_as("typed", "queen"),
    phrase_as("typed", "jack"),
    phrase_as("typed", "winner"),
    phrase_as("typed", "loser"),
    phrase_as("typed", "bullet"),
    phrase_as("typed", "bullets"),
    phrase_as("typed", "of"),
)
TIMES = (
    phrase_as("typed time", "now"),
    phrase_as("typed time", "none"),
    phrase_as("typed time", "today"),
    phrase_as("typed time", "tonight"),
    phrase_as("typed time", "tomorrow"),
    phrase_as("typed time", "day after tomorrow"),
    phrase_as("typed time", "next"),
    phrase_as("typed time", "this"),
    phrase_as("typed time", "in"),
    phrase_as("typed time", "at"),
    phrase_as("typed time", "on"),
    phrase_as("typed time", "of"),
    phrase_as("typed time", "and"),
    phrase_as("typed time", "noon"),
    phrase_as("typed time", "midnight"),
    phrase_as("typed time", "morning"),
    phrase_as("typed time", "afternoon"),
    phrase_as("typed time", "evening"),
    phrase_as("typed time", "night"),
    phrase_as("typed time", "half an hour"),
    phrase_as("typed time", "and a half"),
    phrase_as("typed time", "one"),
    phrase_as("typed time", "two"),
    phrase_as("typed time", "three"),
    phrase_as("typed time", "seconds"),
    phrase_as("typed time", "minutes"),
    phrase_as("typed time", "hours"),
    phrase_as("typed time", "days"),
    phrase_as("typed time", "weeks"),
    phrase_as("typed time", "months"),
)


def moves(text: str, code: str) -> str:
    return text if text.isdecimal() or language_of(code) is ENGLISH else _for_moves(code)(text)


def times(text: str, code: str) -> str:
    if language_of(code) is ENGLISH:
        return text
    english = _for_times(code)(text.partition(MARK)[0])
    for word, weekday in _also_months(code).items():
        english = _month_or_weekday(english, word, weekday, code)
    # The reader asks whether a capital M is months.
    return f"{english[:-1]}M" if re.search(r"\d ?M$", text) else english


@lru_cache(maxsize=64)
def _for_moves(code: str) -> Callable[[str], str]:
    return _replacing(dict(_listed(MOVES, code)))


@lru_cache(maxsize=64)
def _for_times(code: str) -> Callable[[str], str]:
    """A word that the readers know already stays as it is."""
    found = _calendar_words(code) | dict(_listed(TIMES, code))
    return _replacing({word: found[word] for word in found if not days.is_time_word(word)})


def _calendar_words(code: str) -> dict[str, str]:
    local, found = names.locale(code), {}
    for width in ("abbreviated", "wide"):
        for number, name in local.months["format"][width].items():
            found[names.unaccented(name).rstrip(".")] = names.months()[number - 1]
        for number, name in local.days["format"][width].items():
            name = names.unaccented(name).rstrip(".")
            spellings = name, name.partition("-")[0], name.replace("-", " ")  # `sexta-feira`
            found |= dict.fromkeys(spellings, names.weekdays()[number])
    return found


@lru_cache(maxsize=64)
def _also_months(code: str) -> dict[str, str]:
    """The weekdays whose short name is a month's too, as `mar` is in Spanish."""
    found = _calendar_words(code).items()
    return {word: day for word, day in found if day in names.weekdays() and names.month_of(word)}


def _month_or_weekday(text: str, word: str, weekday: str, code: str) -> str:
    """`2 mar` is March, `mar 20:00` and `mar 2 feb` are Tuesday, and `mar 2` could be either."""

    def settle(found: re.Match[str]) -> str:
        before, after = found.string[: found.start()], found.string[found.end() :]
        if re.search(
            r"(?<![\d:./-])(?<!\bat )(\d\d?[a-z°]{0,2}(?<![hm])|\d{4}-)[-/. ]*(of )?$", before
        ):
            return word
        day = re.match(r"[-/., ]*\d\d?(?:st|nd|rd|th)?(?![^ ,])[ ,]*(?:of )?([a-z.]*)", after)
        if day and not (names.month_of(day[1]) or re.fullmatch(r"[ap]\.?m?\.?|hs?|hours", day[1])):
            local = names.locale(code)
            as_month = local.months["format"]["wide"][names.month_of(word)]
            as_weekday = local.days["format"]["wide"][names.weekday_of(weekday)]
            raise ambiguous(word, phrase("a month or a weekday?"), as_month, as_weekday)
        return weekday

    return re.sub(rf"(?<![a-z]){word}(?![a-z])", settle, text, flags=re.IGNORECASE)


def _listed(words: Sequence[str], code: str) -> Iterator[tuple[str, str]]:
    with speaking(code):
        lists = [say(word) for word in words]
    for english, listed in zip(words, lists, strict=True):
        yield from ((names.unaccented(each), str(english)) for each in listed.split(","))


def _replacing(meanings: dict[str, str]) -> Callable[[str], str]:
    longest_first = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![^\W\d])(?:{longest_first})(?![^\W\d])")

    def in_english(text: str) -> str:
        plain = names.unaccented(text)
        replaced = pattern.sub(lambda word: meanings[word[0]], plain)
        return text if replaced == plain else replaced

    return in_english
