"""Takes a member out of whatever they have entered but not yet played."""

from sqlalchemy import delete, select

from bot.services.core import outbox
from bot.services.core.outbox import Topic
from bot.services.core.transaction import Tx
from bot.services.events import nights
from bot.services.rounds.open_rounds import Status
from bot.storage.schema import bulletins
from bot.storage.schema.contests import night_players, queue, queue_calls
from bot.storage.schema.contests import nights as night_rows
from bot.storage.schema.rounds import entries, open_rounds


def withdraw(tx: Tx, member_id: int) -> None:
    """Out of everything, as for an erasure."""
    unsealed = select(open_rounds.c.id).where(open_rounds.c.due_at.is_not(None))
    unsealed = unsealed.filter_by(status=Status.OPEN)
    tx.run(delete(entries).filter_by(member_id=member_id).where(entries.c.round_id.in_(unsealed)))
    from_events(tx, member_id)


def from_events(tx: Tx, member_id: int, until: float | None = None) -> None:
    """Out of the queue, and of all nights or those that start before `until`.

    An entry in an open round stays, and counts if they are back by the close.
    """
    for table in (queue, queue_calls):
        tx.run(delete(table).filter_by(member_id=member_id))
    signed_up = select(night_players.c.night_id).filter_by(member_id=member_id, present=True)
    night = night_rows.c
    theirs = night.id.in_(signed_up) | (night.host_id == member_id)
    if until:
        theirs &= night.starts_at < until
    unfinished = select(night.id).where(theirs, night.due_at.is_not(None)).order_by(night.id)
    for night_id in tx.run(unfinished).scalars().all():
        _leave_night(tx, night_id, member_id)


def redraw_scoreboards(tx: Tx, member_id: int) -> None:
    """After a member's standing has changed: those of their nights that have had no podium yet."""
    night, post = night_rows.c, bulletins.c
    unsent = select(post.subject).filter_by(kind=Topic.PODIUM, shown_revision=0)
    theirs = select(night_rows).join(night_players).where(night_players.c.member_id == member_id)
    for row in tx.run(theirs.where(night.due_at.is_not(None) | night.id.in_(unsent))).all():
        outbox.post(tx, Topic.SCOREBOARD, row.id, row.guild_id, row.channel_id)


def _leave_night(tx: Tx, night_id: int, member_id: int) -> None:
    with nights.locked(tx, night_id) as night:
        nights.sign_off(tx, night, member_id)
        if night.host_id == member_id:
            nights.replace_host(tx, night)
        nights.hurry_if_all_ready(tx, night)
