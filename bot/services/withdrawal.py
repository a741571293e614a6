"""Takes a barred or erased member out of whatever they have entered but not yet played."""

from sqlalchemy import delete, select, update

from bot.services import nights
from bot.services.transaction import Tx
from bot.storage.schema.contests import night_players, queue
from bot.storage.schema.contests import nights as night_rows
from bot.storage.schema.daily import number_picks, number_rounds


def withdraw(tx: Tx, member_id: int) -> None:
    tx.run(delete(queue).filter_by(member_id=member_id))
    undrawn = select(number_rounds.c.id).where(number_rounds.c.counts.is_(None))
    picks = delete(number_picks).filter_by(member_id=member_id)
    tx.run(picks.where(number_picks.c.round_id.in_(undrawn)))
    signed_up = select(night_players.c.night_id).filter_by(member_id=member_id, present=True)
    unfinished = signed_up.join(night_rows).where(night_rows.c.due_at.is_not(None))
    for night_id in tx.run(unfinished).scalars().all():
        with nights.locked(tx, night_id) as night:
            this = update(night_players).filter_by(night_id=night_id, member_id=member_id)
            tx.run(this.values(present=False, ready=False))
            nights.hurry_if_all_ready(tx, night)
