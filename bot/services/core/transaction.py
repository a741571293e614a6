"""What every service is given, and how it refuses a request."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, CursorResult, Executable, Table

from bot.config import ChipsConfig
from bot.services.core.policies import Policies
from bot.services.core.roster import Roster
from bot.storage.database import upsert
from bot.storage.prepared import Prepared
from engine.family import Bot
from engine.reading import BadInput

F = TypeVar("F", bound=Callable[..., Any])

GuestBots = Mapping[tuple[str | None, int], Bot]
"""The terminal's bots, by name and by number from 1. Some may have come from files."""

LENGTHY: dict[Callable[..., Any], Callable[..., bool] | None] = {}
"""Each such service, with any test of whether one call of it will take long."""


class Refusal(BadInput):
    """A request that cannot be met. Raising it undoes the transaction, so nothing is lost."""


class Change(NamedTuple):
    """A table has reached a new revision."""

    table_id: int
    guild_id: int
    revision: int
    is_minor: bool = False
    """Whether it is news only to its maker, who is answered, and to onlookers."""
    snapshot: Any = None
    """The table at that revision, if its maker has read it. The redraw need not read it again."""


@dataclass
class Tx:
    """One open transaction, at one moment."""

    connection: Connection
    now: float
    chips: ChipsConfig
    policies: Policies
    roster: Roster = field(default_factory=lambda: Roster(time.time))
    asked_at: float = 0
    """When the service was called. `now` is later if it has been run again."""
    guest_bots: GuestBots = field(default_factory=dict)
    changed_tables: dict[int, Change] = field(default_factory=dict)
    """The latest of each, by table."""

    def mark_minor(self, table_id: int) -> None:
        self.changed_tables[table_id] = self.changed_tables[table_id]._replace(is_minor=True)

    def run(self, statement: Executable, parameters: Any = None) -> CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(statement, parameters)

    def put(self, table: Table, changes: Mapping[str, Any], **row: Any) -> None:
        """Inserts `row` with `changes`. If its key is there already, makes only the changes."""
        add = upsert(self.connection, table).values({**changes, **row})
        self.run(add.on_conflict_do_update(index_elements=table.primary_key, set_=dict(changes)))

    def add_if_new(self, table: Table, **row: Any) -> bool:
        add = upsert(self.connection, table).values(row).on_conflict_do_nothing()
        return self.run(add.returning(*table.primary_key)).first() is not None

    def rows(self, statement: Prepared, *parameter_sets: Mapping[str, Any]) -> list[Any]:
        return statement.run(self.connection, parameter_sets)


def lengthy(service: F) -> F:
    """Marks a service whose time grows with a server's size, so that it is run off the loop."""
    LENGTHY[service] = None
    return service


def lengthy_if(test: Callable[..., bool]) -> Callable[[F], F]:
    """`lengthy`, but a call stays on the loop unless `test`, given the same arguments, is true.

    Beside a busy loop, a thread waits for Python's lock at every row, so small jobs crawl there.
    """

    def mark(service: F) -> F:
        LENGTHY[service] = test
        return service

    return mark


def moment(seconds: float, style: str = "R") -> str:
    """A time as Discord markup, which each reader sees in their own zone."""
    return f"<t:{round(seconds)}:{style}>"
