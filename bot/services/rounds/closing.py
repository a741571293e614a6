"""Closes an open round once: seals it, scores it in short steps, and announces it."""

from collections.abc import Callable

from sqlalchemy import bindparam, delete, select, update

from bot.services.core.transaction import Tx, lengthy
from bot.services.people import standing
from bot.services.rounds import crowd_rounds, daily_card, daily_number, open_rounds, showdowns
from bot.services.rounds.open_rounds import Kind, OpenRound, Status
from bot.storage.schema.rounds import entries
from bot.storage.schema.rounds import open_rounds as rows

_IS_DUE = rows.c.due_at <= bindparam("now")
DUE = select(rows.c.id, rows.c.guild_id).where(_IS_DUE, rows.c.day.is_not(None))
CROWDS_DUE = select(rows.c.id, rows.c.guild_id).where(_IS_DUE, rows.c.day.is_(None))

Scorer = Callable[[Tx, OpenRound], bool | None]
"""Scores a sealed round, or its next block. Returns True if there is more to do."""

SCORERS: dict[Kind, Scorer] = {
    Kind.NUMBER: daily_number.score,
    Kind.SHOWDOWN: showdowns.score,
    Kind.CROWD: crowd_rounds.score,
}


@lengthy
def advance(tx: Tx, round_id: int) -> bool:
    """Takes the next step. Returns whether there is another."""
    locking = update(rows).filter_by(id=round_id).where(_IS_DUE).values(kind=rows.c.kind)
    row = tx.run(locking.returning(rows), {"now": tx.now}).first()
    if row is None:
        return False
    found = open_rounds.of_row(row)
    if found.status == Status.OPEN:
        if tx.now < found.closes_at:  # A crowd has grown.
            crowd_rounds.show(tx, open_rounds.change(tx, found, due_at=found.closes_at))
            return False
        if _follows_an_open_day(tx, found):
            return False
        out = entries.c.member_id.in_(standing.excluded(found.guild_id))
        tx.run(delete(entries).filter_by(round_id=found.id).where(out))
        found = open_rounds.change(tx, found, status=Status.SCORING)
    if SCORERS[found.kind](tx, found):
        return True
    open_rounds.change(tx, found, status=Status.CLOSED, due_at=None)
    if found.day and found.status == Status.SCORING:  # A recount is not announced.
        daily_card.announce(tx, found)
    return False


def _follows_an_open_day(tx: Tx, found: OpenRound) -> bool:
    """After downtime, days close in order, so that each lands in its own league."""
    earlier = select(rows.c.id).filter_by(guild_id=found.guild_id, kind=found.kind)
    unfinished = earlier.where(rows.c.status != Status.CLOSED, rows.c.day < (found.day or 0))
    return tx.run(unfinished.where(_IS_DUE), {"now": tx.now}).first() is not None
