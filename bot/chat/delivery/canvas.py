"""What the painter remembers of each message. Losing any of it costs one more edit."""

import asyncio
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from bot.screens.core.screen import Screen
from bot.screens.core.wanted import Gist
from bot.services.posts.messages import Message


@dataclass
class Canvas:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    revision: int = 0
    """Plans older than this are no longer worth drawing."""
    message: Message | None = None
    """As it was stored when drawn. If that has changed, another process has edited it."""
    screen: Screen | None = None
    gist: Gist | None = None
    is_behind: bool = False
    """Whether a change that is not in the gist is waiting to share an edit."""
    picture: Hashable = None
    """The key of the one that it has."""
    picture_given_up: Hashable = None
    refuses_pictures: bool = False
    """Whether it took words that it had refused with a picture. Discord counts its refusals."""
    late_picture: asyncio.Future[Any] | None = None
    """A drawing or an upload that the words went without. They are sent again once it ends."""
    refused: tuple[int, Screen] | None = None
    """A channel, and the screen that it refused for good, which is not sent again."""
    quiet_until: float = 0
    """Until when that channel is sent nothing more but a final screen."""
    removed: set[int] = field(default_factory=set)
    """Old messages that Discord was asked to delete. No redraw asks again, and no press takes
    one back."""

    def shows(self, message: Message, screen: Screen | None) -> bool:
        return (message, screen) == (self.message, self.screen)
