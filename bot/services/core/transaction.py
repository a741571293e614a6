"""What every service is given, and how it says no."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import Connection, CursorResult, Executable

from bot.config import ChipsConfig
from bot.services.core.policies import Policies
from bot.storage.prepared import Prepared
from engine.family import Bot
from engine.reading import BadInput

F = TypeVar("F", bound=Callable[..., Any])

GuestBots = Mapping[tuple[str | None, int], Bot]
"""The terminal's bots, by name and by number from 1. Some may have come from files."""

LENGTHY: set[Callable[..., Any]] = set()


class Refusal(BadInput):
    """A request that cannot be met. Raising it undoes the transaction, so nothing is lost."""


@dataclass
class Tx:
    """One open transaction, at one moment."""

    connection: Connection
    now: float
    chips: ChipsConfig
    policies: Policies
    guest_bots: GuestBots = field(default_factory=dict)
    changed_tables: dict[int, int] = field(default_factory=dict)
    """With the server of each."""

    def run(self, statement: Executable, parameters: Any = None) -> CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(statement, parameters)

    def rows(self, statement: Prepared, *parameter_sets: Mapping[str, Any]) -> list[Any]:
        return statement.run(self.connection, parameter_sets)


def lengthy(service: F) -> F:
    """Marks a service whose time grows with a server's size, so that it is run off the loop."""
    LENGTHY.add(service)
    return service


def moment(seconds: float, style: str = "R") -> str:
    """A time as Discord markup, which each reader sees in their own zone."""
    return f"<t:{round(seconds)}:{style}>"
