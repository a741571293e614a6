"""Stored deadlines other than a table's. The sweeper meets each as it falls due."""

from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import Select, literal, union_all

from bot.services import contests, daily_number, match_queue, nights, retention, season_calendar
from bot.services.transaction import Tx


class Chore(NamedTuple):
    name: str
    due: Select[int]
    """The ids that are due by the bound parameter `now`."""
    meet: Callable[[Tx, int], None]
    """Must lock its row, and check again that it is due."""


CHORES: list[Chore] = [
    Chore("The daily number", daily_number.DUE, daily_number.close),
    Chore("The season of server", season_calendar.DUE, season_calendar.meet),
    Chore("Night", nights.DUE, nights.meet),
    Chore("Contest", contests.FINISHED, nights.score_contest),
    Chore("The queue of server", match_queue.DUE, match_queue.meet),
    Chore("The data of server", retention.DUE, retention.meet),
]

_DUE = union_all(*(chore.due.add_columns(literal(n)) for n, chore in enumerate(CHORES)))


def due(tx: Tx) -> list[tuple[Chore, int]]:
    rows = tx.run(_DUE, {"now": tx.now}).all() if CHORES else []
    return [(CHORES[kind], subject) for subject, kind in rows]
