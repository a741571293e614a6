"""Erasing a person. Their results stay under a placeholder, since others played in them too."""

import re
from contextlib import ExitStack

from sqlalchemy import Select, delete, exists, select, update

from bot.services.core.transaction import Refusal, Tx, lengthy
from bot.services.people import erasures
from bot.services.people.members import Caller
from bot.services.play import dealer, seating, tables
from bot.services.play.hands import HandStatus
from bot.services.play.tables import Ending, Phase
from bot.services.privacy import strays, withdrawal
from bot.storage import schema
from bot.storage.database import leave_no_trace
from bot.storage.schema import hand_seats, hands, members, people
from bot.storage.schema.rounds import reminders
from bot.storage.schema.servers import audit_log
from engine.phrases import phrase

_DROPPED = (
    schema.messages,
    schema.contacts,
    schema.bulletins,
    schema.awards,
    schema.promises,
    reminders,
)


def check_erasable(tx: Tx, caller: Caller) -> int:
    """Refuses someone who is unknown or still playing. Returns their person's id."""
    person_id: int | None = tx.run(select(people.c.id).filter_by(user=caller.user)).scalar()
    if person_id is None:
        raise Refusal(
            phrase("There is nothing to erase: I hold neither your name nor your Discord id.")
        )
    if tables.table_of(tx, caller.user) is not None:
        raise Refusal(
            phrase("You are at a table. Use `/table leave`, and erase once the hand is over.")
        )
    if tx.run(_tables_in_play(caller.user)).first():
        raise Refusal(phrase("A hand that you were dealt is still in play. Erase once it is over."))
    return person_id


@lengthy
def erase(tx: Tx, caller: Caller) -> None:
    """Erases the caller in every server at once."""
    tx.run(select(people.c.id).filter_by(user=caller.user).with_for_update()).all()
    person_id = check_erasable(tx, caller)
    unnamed = update(members).filter_by(person_id=person_id)
    unnamed = unnamed.values(name=erasures.PLACEHOLDER, username=None, name_key=None, seen_at=0)
    theirs = tx.run(unnamed.returning(members.c.id, members.c.guild_id)).all()
    with ExitStack() as results:
        for member_id, guild_id in theirs:
            results.enter_context(withdrawal.reconsidering(tx, guild_id, member_id))
        erasures.unlink(tx, person_id, caller.user)
    for member_id, guild_id in theirs:
        withdrawal.withdraw(tx, member_id)
        for table in _DROPPED:
            tx.run(delete(table).filter_by(member_id=member_id))
        tx.run(delete(schema.reads).filter_by(guild_id=guild_id, subject=f"member:{member_id}"))
        tx.run(update(schema.sitters).filter_by(member_id=member_id).values(remark=None))
        # A lesson can be held in a DM, and that channel's id would identify them.
        lessons = update(schema.tables).where(schema.tables.c.lesson.is_not(None))
        tx.run(lessons.filter_by(host_id=member_id).values(channel_id=None))
        _unmention(tx, guild_id, caller.user)
    tx.run(delete(schema.lessons).filter_by(person_id=person_id))
    strays.forget(tx, [person_id])
    leave_no_trace(tx.connection)


@lengthy
def erase_again(tx: Tx, user: str) -> None:
    """Erases someone whom a backup has brought back, even if it caught them in mid-hand."""
    caller = Caller(user, erasures.PLACEHOLDER, guild_id=None, request_id="restore")
    for table_id in tx.run(_tables_in_play(user)).scalars().all():
        dealer.refund_and_close(tx, table_id, Ending.FAULT)
    if tables.table_of(tx, user) is not None:
        seating.leave(tx, caller)
    erase(tx, caller)


def _tables_in_play(user: str) -> Select[int]:
    """The tables at which they were dealt a hand that is not over."""
    theirs = select(members.c.id).join(people).where(people.c.user == user)
    table, unclosed = schema.tables.c, [phase for phase in Phase if phase != Phase.CLOSED]
    in_play = select(table.id).where(table.phase.in_(unclosed))
    in_play = in_play.where(table.guild_id.in_(theirs.with_only_columns(members.c.guild_id)))
    is_dealt_in = exists().where(
        hand_seats.c.hand_id == hands.c.id, hand_seats.c.member_id.in_(theirs)
    )
    open_hands = select(hands.c.table_id).filter_by(status=HandStatus.OPEN)
    return open_hands.where(hands.c.table_id.in_(in_play), is_dealt_in)


def _unmention(tx: Tx, guild_id: int, user: str) -> None:
    """Takes a user's id out of the reasons that moderators typed, where a mention puts it."""
    mention = re.compile(rf"<@!?{re.escape(user)}>|\b{re.escape(user)}\b")
    log = select(audit_log.c.id, audit_log.c.reason).filter_by(guild_id=guild_id)
    for entry_id, reason in tx.run(log.where(audit_log.c.reason.contains(user))).all():
        blanked = mention.sub(erasures.PLACEHOLDER, reason)
        tx.run(update(audit_log).filter_by(id=entry_id).values(reason=blanked))
