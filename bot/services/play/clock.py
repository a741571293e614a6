"""A step's timer. It counts from when the prompts were delivered, so our delays cost no move."""

from sqlalchemy import bindparam, select, update

from bot.services.core.transaction import Tx
from bot.services.play import tables
from bot.services.play.tables import Phase, Table
from bot.storage import schema
from bot.storage.prepared import Prepared
from engine.game import Step

LONGEST_DELIVERY_SECONDS = 60
"""After this the timer runs anyway, so that one unreachable player cannot stall a table."""
RESTATE_SHARE = 0.2  # Of the timer. A shorter delay is not worth an edit of every message.
LAST_CALL_SECONDS = 10
LIVE_TIMER_SECONDS = 120
READING_SECONDS = 4  # Added to the step that comes with a reveal.
LAG_SECONDS = 1  # Added to a paced step, for a press that is still on its way.

_TABLES = schema.tables.c
_BY_ID = _TABLES.id == bindparam("table")
_UNSTARTED = Prepared(
    select(_TABLES.step_seconds, _TABLES.due_at, _TABLES.nudge_at, _TABLES.stated_due_at)
    .where(_BY_ID, _TABLES.timed_from <= bindparam("shown"))
    .with_for_update()
)
_SAVE = Prepared(update(schema.tables).where(_BY_ID))


def is_live(timer: int | None) -> bool:
    """Whether a table's players are expected to be watching it."""
    return (timer or 0) <= LIVE_TIMER_SECONDS


def wait(tx: Tx, table: Table, phase: Phase, seconds: float) -> None:
    """Enters a phase that ends at a fixed time. A table with no timer waits for good."""
    table.phase = phase
    table.nudge_at = table.step_seconds = table.timed_from = table.stated_due_at = None
    table.due_at = tx.now + seconds if table.terms.timer else None


def open_step(tx: Tx, table: Table, step: Step, follows_a_reveal: bool) -> None:
    seconds = step.pace + LAG_SECONDS if step.pace else table.terms.timer or 0
    if follows_a_reveal:
        seconds += READING_SECONDS
    wait(tx, table, Phase.HAND, seconds + LONGEST_DELIVERY_SECONDS)
    if table.due_at is not None:
        table.step_seconds, table.timed_from = seconds, table.revision
        if not step.pace:
            table.stated_due_at = tx.now + seconds
            table.nudge_at = table.due_at - warning_seconds(table.terms.timer or 0)


def warning_seconds(timer: float) -> float:
    """How long before the deadline a player is nudged."""
    return max(5, timer / 3)


def start(tx: Tx, table_id: int, shown_revision: int) -> None:
    """Starts the timer, now that the prompts of that revision have been delivered."""
    for seconds, bound, nudge_at, stated in tx.rows(
        _UNSTARTED, {"table": table_id, "shown": shown_revision}
    ):
        due_at = min(bound, tx.now + seconds)
        if stated and due_at > stated + RESTATE_SHARE * seconds:
            stated = due_at
            tables.touch(tx, table_id)
        times = {"due_at": due_at, "nudge_at": nudge_at and nudge_at + due_at - bound}
        tx.rows(_SAVE, {"table": table_id, "timed_from": None, "stated_due_at": stated, **times})


def last_call(tx: Tx, table: Table) -> None:
    """Shortens a leaver's deadline. Defaults at once would let a host bet, kick and win."""
    soon = tx.now + LAST_CALL_SECONDS
    if is_live(table.terms.timer) and table.due_at and (table.stated_due_at or table.due_at) > soon:
        table.step_seconds, table.stated_due_at = LAST_CALL_SECONDS, soon
        table.due_at = soon + (LONGEST_DELIVERY_SECONDS if table.timed_from else 0)
        table.nudge_at = table.nudge_at and tx.now
