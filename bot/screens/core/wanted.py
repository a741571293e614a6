"""What one message should show now, and how it may be sent."""

from typing import NamedTuple

from bot.screens.core.screen import Screen
from bot.services.posts.messages import Message


class Gist(NamedTuple):
    """All of a screen that matters. While that is the same, an edit can wait or be left out."""

    facts: object
    patience: float
    """The most seconds that the rest waits for other news, on a crowded bot."""


class Wanted(NamedTuple):
    screen: Screen | None
    """None: any message that is there stays as it is."""
    final: bool = False
    """Once drawn, it is left as it is for good."""
    is_prompt: bool = False
    """The step's timer waits for it."""
    edition: int = 0
    """A message of an earlier one is replaced, since chat may have scrolled past it."""
    by_dm: bool = False
    carriers: tuple[Message, ...] = ()
    """Their tokens can bring a new message, as a follow-up."""
    gist: Gist | None = None
