"""What every service is given, and how it says no."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, CursorResult, Executable

from bot.config import ChipsConfig
from bot.services.policies import Policies
from engine.reading import BadInput


class Refusal(BadInput):
    """A request that cannot be met. Raising it undoes the transaction, so nothing is lost."""


@dataclass
class Tx:
    """One open transaction, at one moment."""

    connection: Connection
    now: float
    chips: ChipsConfig
    policies: Policies
    changed_tables: set[int] = field(default_factory=set)

    def run(self, statement: Executable, parameters: Any = None) -> CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(statement, parameters)


def moment(seconds: float, style: str = "R") -> str:
    """A time as Discord markup, which each reader sees in their own zone."""
    return f"<t:{round(seconds)}:{style}>"
