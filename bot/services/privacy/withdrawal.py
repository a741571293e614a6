"""Takes a member out of whatever they have entered but not yet played."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, Row, delete, select, union

from bot.services.competitions import champions, corrections
from bot.services.core.transaction import Tx
from bot.services.nights import advancing, contests, nights, titles
from bot.services.people.members import Caller
from bot.services.play import seating, tables
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.rounds import announcing
from bot.services.rounds.open_rounds import Status
from bot.storage.schema import members, people
from bot.storage.schema.contests import night_players
from bot.storage.schema.contests import nights as night_rows
from bot.storage.schema.rounds import entries, open_rounds


def withdraw(tx: Tx, member_id: int) -> None:
    """Out of everything, as for an erasure."""
    unsealed = select(open_rounds.c.id).where(open_rounds.c.due_at.is_not(None))
    unsealed = unsealed.filter_by(status=Status.OPEN)
    tx.run(delete(entries).filter_by(member_id=member_id).where(entries.c.round_id.in_(unsealed)))
    from_events(tx, member_id)


def from_events(tx: Tx, member_id: int, until: float | None = None) -> None:
    """Out of all nights, or those that start before `until`.

    An entry in an open round stays, and counts if they are back by the close.
    """
    night = night_rows.c
    theirs = has_joined(member_id, present=True) | (night.host_id == member_id)
    if until:
        theirs &= night.starts_at < until
    here = select(members.c.guild_id).filter_by(id=member_id).scalar_subquery()
    unfinished = select(night.id).where(night.guild_id == here, night.due_at.is_not(None))
    unfinished = unfinished.where(theirs).order_by(night.id)
    for night_id in tx.run(unfinished).scalars().all():
        _leave_night(tx, night_id, member_id)


def from_night(tx: Tx, night_id: int, member_id: int) -> None:
    """Out of one night, if it is not over, and out of their seat at it."""
    if nights.load(tx, night_id).is_over:
        return
    with nights.locked(tx, night_id) as night:
        nights.sign_off(tx, night, member_id)
        advancing.hurry_if_all_ready(tx, night)
    user = tx.run(select(people.c.user).join(members).where(members.c.id == member_id)).scalar()
    table_id = tables.table_of(tx, user or "")
    if table_id and contests.night_of(tx, tables.load(tx, table_id).contest_id) == night_id:
        seating.leave(tx, Caller(user or "", "", None, ""), table_id)


@contextmanager
def reconsidering(tx: Tx, guild_id: int, member_id: int) -> Iterator[None]:
    """Around a change in whether a member may win: brings the latest results up to date."""
    latest = titles.finished(guild_id).limit(1)
    before = titles.with_winners(tx, guild_id, latest)
    with champions.watching(tx, guild_id, member_id):
        yield
    announcing.reconsider(tx, guild_id, member_id)
    for was, now in zip(before, titles.with_winners(tx, guild_id, latest), strict=True):
        if was.winners.keys() != now.winners.keys():
            corrections.mark(tx, now.id)
    for row in uncounted_nights(tx, guild_id, member_id):
        outbox.post(tx, Topic.SCOREBOARD, row.id, row.guild_id, row.channel_id)


def has_joined(member_id: int, **columns: bool) -> ColumnElement[bool]:
    """For a query on a few nights. A join would go through all of the member's past ones."""
    theirs = select(night_players.c.night_id).filter_by(member_id=member_id, **columns)
    return theirs.where(night_players.c.night_id == night_rows.c.id).exists()


def uncounted_nights(tx: Tx, guild_id: int, member_id: int) -> list[Row[Any]]:
    """The nights that a member has joined, and whose places are not yet stored."""
    theirs = select(night_rows).filter_by(guild_id=guild_id).where(has_joined(member_id))
    unfinished = theirs.where(night_rows.c.due_at.is_not(None))
    return list(tx.run(union(unfinished, theirs.where(night_rows.c.is_uncounted))))


def _leave_night(tx: Tx, night_id: int, member_id: int) -> None:
    with nights.locked(tx, night_id) as night:
        nights.sign_off(tx, night, member_id)
        if night.host_id == member_id and not night.finalists:
            nights.replace_host(tx, night)
        advancing.hurry_if_all_ready(tx, night)
