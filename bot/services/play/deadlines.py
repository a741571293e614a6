"""A table's deadlines: which have passed, and what happens then."""

from sqlalchemy import Double, bindparam, select

from bot.services.core.transaction import Tx
from bot.services.play import dealer, tables
from bot.services.play.tables import Ending, Phase
from bot.storage import schema

_TABLES = schema.tables.c
DUE = select(_TABLES.id, _TABLES.guild_id).where(
    _TABLES.due_at <= bindparam("now"),
    (_TABLES.phase != Phase.HAND) | (_TABLES.due_at <= bindparam("hands_due_by", type_=Double)),
)
TIME_IS_SHORT = select(_TABLES.id, _TABLES.guild_id).where(_TABLES.nudge_at <= bindparam("now"))


def enforce(tx: Tx, table_id: int) -> None:
    with tables.locked(tx, table_id) as table:
        if table.nudge_at is not None and table.nudge_at <= tx.now:
            table.nudge_at = None  # Delivery pings whoever a step still waits for.
        if table.due_at is None or table.due_at > tx.now:
            return
        if table.phase == Phase.HAND:
            dealer.play_on(tx, table, dealer.current_hand(tx, table), late=True)
        elif table.phase == Phase.PAUSE:
            dealer.deal(tx, table)
        else:
            dealer.close(tx, table, Ending.EXPIRED)
