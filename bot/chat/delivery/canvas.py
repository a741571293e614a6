"""What the painter remembers of each of a table's messages."""

import asyncio
from dataclasses import dataclass, field, replace

from bot.screens.core.screen import Screen
from bot.services.views.messages import Message
from bot.services.views.snapshots import TableView


@dataclass
class Canvas:
    """What we believe one message shows. Only a cache: losing it costs one more edit."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    screen: Screen | None = None
    message: Message | None = None
    """As it was stored when drawn. If that has changed, another process has edited it."""
    table: TableView | None = None
    """What the screen was drawn from."""
    revision: int = 0
    """Snapshots older than this are no longer worth drawing."""
    refused: Screen | None = None
    """The latest screen that its channel refused for good, which is not sent again."""
    removed: Message | None = None
    """The latest that Discord was asked to delete. Redraws overlap, and each would ask."""
    barred_until: float = 0
    last_tries: int = 0
    """How often its channel has refused it since the table closed, or it was replaced."""


def essentials(table: TableView | None) -> object:
    """Leaves out who has moved, and a clock's price where it is only for onlookers."""
    if table is None or table.hand is None:
        return table
    if table.hand.paced and not table.terms.in_room:
        return table.hand_number, table.sitters, table.ending
    return replace(table, hand=replace(table.hand, moved=frozenset(), waiting=frozenset()))
