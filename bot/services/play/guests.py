"""Who has been challenged to a table."""

from sqlalchemy import bindparam, select

from bot.services.core.transaction import Tx
from bot.storage.prepared import Prepared
from bot.storage.schema import challenges, people

_GUEST = Prepared(
    select(people.c.user).join(challenges).where(challenges.c.table_id == bindparam("table"))
)


def guest_of(tx: Tx, table_id: int) -> str | None:
    """Their user id, which is empty once they are erased. None if the table is no challenge."""
    return next((user or "" for (user,) in tx.rows(_GUEST, {"table": table_id})), None)
