"""Stored deadlines other than a table's. The sweeper meets each as it falls due."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sqlalchemy import Select, literal, union_all

from bot.services.core.shards import EVERY_SERVER, Shards
from bot.services.core.transaction import Tx
from bot.services.events import contests, daily_number, match_queue, nights
from bot.services.privacy import retention
from bot.services.seasons import calendar
from bot.storage.prepared import Prepared


class Chore(NamedTuple):
    name: str
    due: Select[*tuple[Any, ...]]
    """The id, first, and the `guild_id` of all that is due by the bound parameter `now`."""
    meet: Callable[[Tx, int], None]
    """Must lock its row, and check again that it is due."""


CHORES: list[Chore] = [
    Chore("The daily number", daily_number.DUE, daily_number.close),
    Chore("The season of server", calendar.DUE, calendar.meet),
    Chore("Night", nights.DUE, nights.meet),
    Chore("Contest", contests.FINISHED, nights.score_contest),
    Chore("The queue of server", match_queue.DUE, match_queue.meet),
    Chore("The data of server", retention.DUE, retention.meet),
]


def _tagged(kind: int, due: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    columns = due.selected_columns
    return due.with_only_columns(literal(kind), columns[0].label("subject"), columns.guild_id)


_DUE = Prepared(union_all(*(_tagged(kind, chore.due) for kind, chore in enumerate(CHORES))))


def due(tx: Tx, shards: Shards = EVERY_SERVER) -> list[tuple[Chore, int]]:
    rows = tx.rows(_DUE, {"now": tx.now})
    return [(CHORES[kind], subject) for kind, subject, guild_id in rows if shards.hold(guild_id)]
