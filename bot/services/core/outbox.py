"""Messages that belong to no table. A service posts one in its own transaction, so none is lost."""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import delete, select, update

from bot.services.core.fair_queue import Asker
from bot.services.core.rows import from_row
from bot.services.core.shards import EVERY_SERVER, Shards
from bot.services.core.transaction import Tx
from bot.storage.database import upsert
from bot.storage.prepared import Prepared
from bot.storage.schema import bulletins, guilds, members, people
from bot.storage.schema.servers import departures


class Topic(StrEnum):
    """What a bulletin is about. The values are stored."""

    WELCOME = "welcome"
    SCOREBOARD = "night"
    REMINDER = "night reminder"
    CHECK_IN = "check-in"
    THREADS = "threads"
    PODIUM = "podium"
    SEASON_OPENED = "season opened"
    SEASON_CLOSED = "season closed"
    SEASON_ROLE = "season role"
    NIGHT_CANCELLED = "night cancelled"
    NIGHT_LOST_CHANNEL = "night lost channel"
    NOTICE = "notice"
    RULING = "ruling"
    ROUND = "round"
    PLAY_AGAIN = "play again"
    BLUFF = "bluff"
    DAILY_REMINDER = "daily reminder"
    DAILY_CARD = "daily card"
    CROWD_ROUND = "crowd round"
    NIGHT_MOVED = "night moved"
    NIGHT_RESULT = "night result"
    NIGHT_SOON = "night soon"
    NIGHT_EVENT = "night event"
    NIGHTS_STOPPED = "nights stopped"
    FINALIST = "finalist"
    REPLACED = "replaced"  # Another's old message, to be removed. The subject is its id.

    @property
    def can_wait(self) -> bool:
        """Whether it is an announcement, which goes after all that play depends on."""
        return self not in _URGENT


_URGENT = (Topic.SCOREBOARD, Topic.CHECK_IN, Topic.THREADS, Topic.CROWD_ROUND, Topic.REPLACED)
CALLS = (Topic.REMINDER, Topic.CHECK_IN)
"""The topics whose pings are kept, to be removed once they are out of date."""
NEWS_SECONDS = 2 * 86_400
"""How long a round's result is corrected. An edit of an older one would come as a new post."""

_LAGGING = Prepared(
    select(bulletins.c.id, bulletins.c.guild_id, bulletins.c.kind)
    .where(bulletins.c.shown_revision < bulletins.c.revision)
    .where(bulletins.c.guild_id.not_in(select(guilds.c.id).where(guilds.c.deleting)))
    .where(bulletins.c.guild_id.not_in(select(departures.c.guild_id)))
    .order_by(bulletins.c.id)
)


@dataclass(frozen=True)
class Bulletin:
    id: int
    guild_id: int
    kind: Topic
    subject: int
    member_id: int
    """0, or the member that it is for: by DM, else with a ping in the channel."""
    in_room: bool
    """Whether a member's goes straight to the channel."""
    channel_id: int
    message_id: int | None
    retired_id: int | None
    """While this is its message, that is to be replaced by a new one rather than edited."""
    revision: int
    shown_revision: int
    user: str | None
    person_id: int | None
    wants_dms: bool | None
    dm_channel_id: int | None
    dms_failed_at: float | None
    locale: str | None
    """The member's."""


def post(
    tx: Tx,
    kind: Topic,
    subject: int,
    guild_id: int,
    channel_id: int,
    member_id: int = 0,
    *,
    in_room: bool = False,
) -> None:
    """Queues a bulletin. Posted again, a channel's is edited, and a member's is sent anew."""
    row = {"kind": kind, "subject": subject, "member_id": member_id}
    tx.run(
        upsert(tx.connection, bulletins)
        .values(**row, guild_id=guild_id, channel_id=channel_id, revision=1, shown_revision=0)
        .values(in_room=in_room)
        .on_conflict_do_update(
            index_elements=list(row),
            set_={
                "revision": bulletins.c.revision + 1,
                "channel_id": channel_id,
                "in_room": in_room,
            },
        )
    )


def correct(tx: Tx, kind: Topic, subject: int) -> None:
    """Brings a bulletin up to date, if there has been one."""
    this = update(bulletins).filter_by(kind=kind, subject=subject)
    tx.run(this.values(revision=bulletins.c.revision + 1))


def reconsider_calls(tx: Tx, night_id: int) -> None:
    """Sends a night's calls again, which removes any of their pings that are out of date."""
    for kind in (*CALLS, Topic.NIGHT_SOON):
        correct(tx, kind, night_id)


def lagging(tx: Tx, shards: Shards = EVERY_SERVER) -> dict[int, Asker]:
    """The bulletins that are waiting, by id, with the turns that each will take."""
    return {
        each: Asker(guild_id, each, Topic(kind).can_wait)
        for each, guild_id, kind in tx.rows(_LAGGING, {})
        if shards.include(guild_id)
    }


def load(tx: Tx, bulletin_id: int) -> Bulletin | None:
    each = people.c
    query = (
        select(
            bulletins,
            each.user,
            members.c.person_id,
            each.wants_dms,
            each.dm_channel_id,
            each.dms_failed_at,
            each.locale,
        )
        .select_from(bulletins.outerjoin(members, members.c.id == bulletins.c.member_id))
        .outerjoin(people)
        .where(bulletins.c.id == bulletin_id)
    )
    row = tx.run(query).first()
    return from_row(Bulletin, row) if row else None


def message_of(tx: Tx, kind: Topic, subject: int) -> int | None:
    query = select(bulletins.c.message_id).filter_by(kind=kind, subject=subject, member_id=0)
    message_id: int | None = tx.run(query).scalar()
    return message_id


def retire(tx: Tx, kind: Topic, subject: int) -> None:
    """Has a bulletin's message replaced by a new one, when it is next sent."""
    this = update(bulletins).filter_by(kind=kind, subject=subject, member_id=0)
    tx.run(this.values(retired_id=bulletins.c.message_id))


def detach(tx: Tx, kind: Topic, subject: int) -> None:
    """Forgets a bulletin's message, which stays as it is. The next is a new one."""
    tx.run(delete(bulletins).filter_by(kind=kind, subject=subject, member_id=0))


def post_afresh(tx: Tx, kind: Topic, subject: int, guild_id: int, channel_id: int) -> None:
    """Queues a channel's bulletin as a new message. Its old one goes, wherever that is."""
    this = select(bulletins).filter_by(kind=kind, subject=subject, member_id=0)
    old = tx.run(this.with_for_update()).first()
    if old and old.message_id and old.channel_id != channel_id:
        post(tx, Topic.REPLACED, old.message_id, guild_id, old.channel_id)
        detach(tx, kind, subject)
    retire(tx, kind, subject)
    post(tx, kind, subject, guild_id, channel_id)


def let_go_if_shared(tx: Tx, ping: Bulletin) -> bool:
    """Forgets a member's ping if it also calls someone else, and so must stay on Discord."""
    sharing = select(bulletins.c.id).filter_by(
        kind=ping.kind, subject=ping.subject, message_id=ping.message_id
    )
    if is_shared := any(each != ping.id for (each,) in tx.run(sharing.with_for_update())):
        tx.run(update(bulletins).filter_by(id=ping.id).values(message_id=None))
    return is_shared


def mark_shown(tx: Tx, bulletin: Bulletin, message_id: int | None) -> None:
    """Also queues the removal of a channel's message that `message_id` has replaced."""
    this, old = bulletins.c.id == bulletin.id, bulletin.message_id
    if old and old != message_id and not bulletin.member_id:
        post(tx, Topic.REPLACED, old, bulletin.guild_id, bulletin.channel_id)
    if bulletin.member_id and not (message_id and bulletin.kind in CALLS):
        tx.run(delete(bulletins).where(this, bulletins.c.revision == bulletin.revision))
    tx.run(
        update(bulletins)
        .where(this)
        .values(shown_revision=bulletin.revision, message_id=message_id)
    )
