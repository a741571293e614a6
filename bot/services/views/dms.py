"""Who can be sent a DM."""

from sqlalchemy import select, update

from bot.services.core.transaction import Tx
from bot.services.people.members import Caller, person_of
from bot.services.play import tables
from bot.storage.schema import people

# Refused DMs count toward Discord's limit on failed requests, so we stop trying for a while.
DM_RETRY_SECONDS = 3_600


def takes_dms(wants_dms: bool, failed_at: float | None, now: float) -> bool:
    return wants_dms and not (failed_at and now < failed_at + DM_RETRY_SECONDS)


def close_dms(tx: Tx, person_id: int) -> None:
    tx.run(update(people).where(people.c.id == person_id).values(dms_failed_at=tx.now))


def dm_preference(tx: Tx, caller: Caller, wanted: bool | None = None) -> bool:
    """Reads the setting, or changes it. Turning DMs on also tries closed ones again."""
    if wanted is None:  # Only looking must leave no record of them.
        stored = tx.run(select(people.c.wants_dms).filter_by(user=caller.user)).scalar()
        return stored is not False
    this_person = update(people).filter_by(id=person_of(tx, caller.user))
    tx.run(this_person.values(wants_dms=wanted, dms_failed_at=None, expires_at=None))
    if table_id := tables.table_of(tx, caller.user):
        tables.touch(tx, table_id)
    return wanted
