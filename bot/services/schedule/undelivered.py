"""What follows when a message cannot be delivered, and when its channel is tried again."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, update

from bot.services.admin import deletions
from bot.services.core.transaction import Tx
from bot.services.core.wording import stored
from bot.services.nights import night_threads
from bot.services.people import moderator_log
from bot.services.people.moderator_log import Deed
from bot.services.play import dealer, tables
from bot.services.play.tables import Ending, Phase
from bot.services.posts import messages, outbox
from bot.services.posts.messages import PUBLIC, Outcome, Place, Source, Subject
from bot.services.posts.outbox import Topic
from bot.services.views import dms
from bot.storage import schema
from engine.phrases import phrase

# Each wait is as long as all before it, since Discord counts its refusals against the bot.
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 2, 3_600
GIVE_UP_SECONDS = 7 * 86_400

_MESSAGES = schema.messages.c
_GUILD = func.coalesce(schema.tables.c.guild_id, schema.bulletins.c.guild_id)
_WITH_SERVER = select(_MESSAGES.id, _GUILD.label("guild_id")).select_from(
    schema.messages.outerjoin(schema.tables).outerjoin(schema.bulletins)
)
DUE = _WITH_SERVER.where(_MESSAGES.retry_at <= bindparam("now"))
_NAMES = {
    Topic.SCOREBOARD: phrase("a game night's scoreboard"),
    Topic.ROUND: phrase("the result of a game night's round"),
    Topic.PODIUM: phrase("a game night's recap"),
    Topic.DAILY_CARD: phrase("the daily"),
    Topic.CROWD_ROUND: phrase("a `/round`"),
    Topic.SEASON_CLOSED: phrase("a season's result"),
}


class Refused(NamedTuple):
    """A channel's answer to one message."""

    subject: Subject
    place: Place
    guild_id: int
    channel_id: int
    outcome: Outcome
    lacking: str
    """What a moderator could do about it."""


def by_dm(tx: Tx, subject: Subject, person_id: int) -> int:
    """Stops a person's DMs for now, so that the channel is used. Returns the new revision."""
    revision = messages.touch(tx, subject)
    dms.close_dms(tx, person_id)
    return revision


def channel_gone(tx: Tx, refused: Refused, others: Sequence[int]) -> None:
    if refused.subject.source == Source.BULLETIN:
        deletions.channel_gone(tx, refused.guild_id, refused.channel_id, others)
    elif (table := tables.load(tx, refused.subject.id)).contest_id:
        night_threads.leave_thread(tx, table)  # It goes on, so that its scores are whole.
    elif table.phase != Phase.CLOSED:
        dealer.refund_and_close(tx, table.id, Ending.FAULT)


def in_channel(tx: Tx, refused: Refused) -> int | None:
    """Tells the host and the moderators. If the message is held, returns the new revision."""
    subject, place = refused.subject, refused.place
    if subject.source == Source.TABLE and not place.is_replaced:
        _tell_the_host(tx, subject.id, refused.lacking)
    message = messages.placed(tx, subject).get(place)
    if message is None or place.is_ping:
        return None
    since = message.refused_at or tx.now
    tries_again = refused.outcome == Outcome.BARRED and tx.now < since + GIVE_UP_SECONDS
    wait = min(max(tx.now - since, FIRST_WAIT_SECONDS), LONGEST_WAIT_SECONDS)
    revision = messages.touch(tx, subject) if tries_again else None
    this = update(schema.messages).filter_by(**subject.key, **place._asdict())
    tx.run(this.values(refused_at=since, retry_at=tx.now + wait if tries_again else None))
    if place == PUBLIC and (message.refused_at is None or tx.now >= since + GIVE_UP_SECONDS):
        _log_refusal(tx, refused, tries_again)
    return revision


def channel_works(tx: Tx, subject: Subject, guild_id: int) -> None:
    """After a refusal, the subject's post has got through."""
    messages.touch(tx, subject)
    this = update(schema.messages).filter_by(**subject.key, **PUBLIC._asdict())
    tx.run(this.values(refused_at=None, retry_at=None))
    if subject.source == Source.TABLE:
        tx.run(update(schema.tables).filter_by(id=subject.id).values(missing_permissions=None))
    detail = phrase("posted {what} after all", what=_name(tx, subject))
    moderator_log.record_own(tx, guild_id, Deed.REPAIR, detail)


def try_again(tx: Tx, message_id: int) -> None:
    for row in tx.run(select(schema.messages).filter_by(id=message_id)).all():
        messages.touch(tx, messages.subject_of(row))
        tx.run(update(schema.messages).filter_by(id=message_id).values(retry_at=None))


def held_in(tx: Tx, guild_id: int) -> list[int]:
    """A server's messages that wait for another try."""
    held = _WITH_SERVER.where(_MESSAGES.retry_at.is_not(None), _GUILD.in_([guild_id]))
    return list(tx.run(held).scalars())


def _tell_the_host(tx: Tx, table_id: int, lacking: str) -> None:
    """Play goes on in private, where the host is told what to ask for."""
    if tables.load(tx, table_id).missing_permissions is None:
        with tables.locked(tx, table_id) as table:
            table.missing_permissions = stored(lacking)


def _name(tx: Tx, subject: Subject) -> str:
    if subject.source == Source.TABLE:
        return phrase("table {number}", number=subject.id)
    bulletin = outbox.load(tx, subject.id)
    return (bulletin and _NAMES.get(bulletin.kind)) or phrase("a notice")


def _log_refusal(tx: Tx, refused: Refused, tries_again: bool) -> None:
    what = _name(tx, refused.subject)
    facts = {"what": what, "channel_id": refused.channel_id, "lacking": refused.lacking}
    detail = (
        phrase(
            "could not post {what} in <#{channel_id}>, and will keep trying for a week. "
            "I need: {lacking}",
            **facts,
        )
        if tries_again
        else phrase("gave up posting {what} in <#{channel_id}>. I need: {lacking}", **facts)
    )
    moderator_log.record_own(tx, refused.guild_id, Deed.UNSENT, detail)
