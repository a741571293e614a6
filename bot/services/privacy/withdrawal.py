"""Takes a barred or erased member out of whatever they have entered but not yet played."""

from sqlalchemy import delete, select

from bot.services.core.transaction import Tx
from bot.services.events import nights
from bot.storage.schema.contests import night_players, queue
from bot.storage.schema.contests import nights as night_rows
from bot.storage.schema.daily import number_picks, number_rounds


def withdraw(tx: Tx, member_id: int) -> None:
    tx.run(delete(queue).filter_by(member_id=member_id))
    undrawn = select(number_rounds.c.id).where(number_rounds.c.counts.is_(None))
    picks = delete(number_picks).filter_by(member_id=member_id)
    tx.run(picks.where(number_picks.c.round_id.in_(undrawn)))
    signed_up = select(night_players.c.night_id).filter_by(member_id=member_id, present=True)
    night = night_rows.c
    theirs = night.id.in_(signed_up) | (night.host_id == member_id)
    unfinished = select(night.id).where(theirs, night.due_at.is_not(None)).order_by(night.id)
    for night_id in tx.run(unfinished).scalars().all():
        _leave_night(tx, night_id, member_id)


def _leave_night(tx: Tx, night_id: int, member_id: int) -> None:
    with nights.locked(tx, night_id) as night:
        nights.sign_off(tx, night, member_id)
        if night.host_id == member_id:
            nights.replace_host(tx, night)
        nights.hurry_if_all_ready(tx, night)
