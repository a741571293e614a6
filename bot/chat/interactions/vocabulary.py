"""Puts typed words into the English that the readers know. English itself is left as it is.

Each word's entry in a catalogue lists, between commas, all that a member may type for it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from bot.screens.core.catalogues import ENGLISH, language_of
from bot.screens.core.language import say, speaking
from bot.services.core.typed import days, names
from bot.services.core.typed.lengths import MARK
from engine.phrases import phrase_as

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
    phrase_as("typed", "zero"),
    phrase_as("typed", "steady"),
    phrase_as("typed", "bold"),
    phrase_as("typed", "sly"),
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
    return text if language_of(code) is ENGLISH else _for_times(code)(text.partition(MARK)[0])


@lru_cache(maxsize=64)
def _for_moves(code: str) -> Callable[[str], str]:
    return _replacing(dict(_listed(MOVES, code)))


@lru_cache(maxsize=64)
def _for_times(code: str) -> Callable[[str], str]:
    """Months and weekdays come from Babel. `mar` stays March, though it is Spanish for Tuesday."""
    local, found = names.locale(code), {}
    for width in ("abbreviated", "wide"):
        for number, name in local.months["format"][width].items():
            found[names.unaccented(name).rstrip(".")] = names.months()[number - 1]
        for number, name in local.days["format"][width].items():
            name = names.unaccented(name).rstrip(".")
            found[name] = found[name.partition("-")[0]] = names.weekdays()[number]
    found |= dict(_listed(TIMES, code))
    return _replacing({word: found[word] for word in found if not days.is_time_word(word)})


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
