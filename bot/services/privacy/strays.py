"""People who belong to no server, such as someone who has only changed `/settings`."""

from collections.abc import Collection

from sqlalchemy import Integer, bindparam, delete, exists, literal_column, select, update

from bot.services.core.transaction import Tx, lengthy
from bot.storage.database import leave_no_trace
from bot.storage.schema import members, people
from bot.storage.schema.links import links_to

PEOPLE_A_STEP = 200

_IS_STRAY = ~exists().where(members.c.person_id == people.c.id)
_EXPIRED = people.c.expires_at <= bindparam("now")

# They are no server's, so this falls to whichever process has shard 0.
DUE = select(literal_column("0", Integer).label("guild_id")).where(exists().where(_EXPIRED))


def start_clocks(tx: Tx, seconds: float) -> None:
    untimed = update(people).where(people.c.expires_at.is_(None), _IS_STRAY)
    tx.run(untimed.values(expires_at=tx.now + seconds))


@lengthy
def expire(tx: Tx, _: int) -> bool:
    """Forgets some whose time is up. Returns whether there may be more."""
    some = select(people.c.id).where(_EXPIRED).limit(PEOPLE_A_STEP)
    person_ids = tx.run(some, {"now": tx.now}).scalars().all()
    forget(tx, person_ids)
    tx.run(update(people).where(people.c.id.in_(person_ids)).values(expires_at=None))
    leave_no_trace(tx.connection)
    return len(person_ids) == PEOPLE_A_STEP


def forget(tx: Tx, person_ids: Collection[int]) -> None:
    """Deletes those of these people who belong to no server."""
    these = select(people.c.id).where(people.c.id.in_(person_ids))
    # Locked first, so that the next statement sees any server that one was joining just then.
    tx.run(these.order_by(people.c.id).with_for_update()).all()
    if gone := tx.run(these.where(_IS_STRAY)).scalars().all():
        for column in (*links_to(people), people.c.id):
            tx.run(delete(column.table).where(column.in_(gone)))
