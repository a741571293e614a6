"""Deadlines are columns. These find and meet them, and make up for time that the bot was down."""

from sqlalchemy import select, union, update

from bot.services import dealer, nights, notes, tables
from bot.services.members import TERMINAL_GUILD
from bot.services.tables import Ending, Phase
from bot.services.transaction import Tx
from bot.storage import schema

HEARTBEAT_SECONDS = 5
OUTAGE_SECONDS = 15
GRACE_SECONDS = 60

_TABLES = schema.tables.c


def due_tables(tx: Tx) -> list[int]:
    due = [select(_TABLES.id).where(at <= tx.now) for at in (_TABLES.due_at, _TABLES.nudge_at)]
    return list(tx.run(union(*due)).scalars())


def meet(tx: Tx, table_id: int) -> None:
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
            dealer.close(table, Ending.EXPIRED)


def heartbeat(tx: Tx, just_started: bool) -> None:
    """Notes that players could reach us. After a silence, gives them back the time it took."""
    last = notes.get(tx, "heartbeat")
    notes.put(tx, "heartbeat", str(tx.now))
    silence = max(0, tx.now - float(last or tx.now))
    if not just_started and silence < OUTAGE_SECONDS:
        return
    nights.extend_check_ins(tx)
    waiting = select(_TABLES.id).where(
        _TABLES.due_at.is_not(None),
        _TABLES.phase != Phase.PAUSE,
        _TABLES.guild_id != TERMINAL_GUILD,
    )
    for table_id in tx.run(waiting.order_by(_TABLES.id)).scalars().all():
        _give_back(tx, table_id, silence)


def _give_back(tx: Tx, table_id: int, seconds: float) -> None:
    """Reads neither the game nor its options, so that a broken table cannot stop the others."""
    revision = tables.touch(tx, table_id)
    row = tx.run(select(schema.tables).filter_by(id=table_id)).one()
    if row.due_at is None:
        return
    # Someone with two seconds left cannot be expected to be watching for our return.
    allowed = row.timer if row.phase == Phase.HAND else dealer.IDLE_SECONDS
    due_at = max(
        row.due_at, tx.now + min(max(row.due_at + seconds - tx.now, GRACE_SECONDS), allowed)
    )
    changes = {"due_at": due_at, "nudge_at": row.nudge_at and row.nudge_at + due_at - row.due_at}
    if row.pace:  # It starts again, at the same price, once it has been shown again.
        changes = {"due_at": tx.now + dealer.IDLE_SECONDS, "paced_from": revision}
    tx.run(update(schema.tables).filter_by(id=table_id).values(changes))
