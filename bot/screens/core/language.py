"""Says things in the reader's language. Whoever asks for a screen chooses it, with `speaking`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from bot.screens.core.catalogues import ENGLISH, Language, language_of
from engine.phrases import Phrase

SPOKEN: ContextVar[Language] = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(code: str | None) -> Iterator[None]:
    token = SPOKEN.set(language_of(code))
    try:
        yield
    finally:
        SPOKEN.reset(token)


def say(text: str, /, **values: Any) -> str:
    """A literal template, or a phrase from a lower floor. A user's text is only ever a value."""
    if type(text) is Phrase:
        return SPOKEN.get().translate(text)
    return SPOKEN.get().word(text, values, "", "")


def say_as(context: str, text: str, /, **values: Any) -> str:
    return SPOKEN.get().word(text, values, "", context)


def say_plural(one: str, many: str, n: float, /, **values: Any) -> str:
    return SPOKEN.get().word(one, {"n": n, **values}, many, "")


def figure(value: float, form: str = ",") -> str:
    """In one of Python's formats, with the locale's separators."""
    return SPOKEN.get().number(value, form)
