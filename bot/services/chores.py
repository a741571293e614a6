"""Stored deadlines other than a table's. The sweeper meets each as it falls due."""

from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import Select, literal, union_all

from bot.services.transaction import Tx


class Chore(NamedTuple):
    name: str
    due: Select[int]
    """The ids that are due by the bound parameter `now`."""
    meet: Callable[[Tx, int], None]
    """Must lock its row, and check again that it is due."""


CHORES: list[Chore] = []

_DUE = union_all(*(chore.due.add_columns(literal(n)) for n, chore in enumerate(CHORES)))


def due(tx: Tx) -> list[tuple[Chore, int]]:
    rows = tx.run(_DUE, {"now": tx.now}).all() if CHORES else []
    return [(CHORES[kind], subject) for subject, kind in rows]
