"""Messages that belong to no table. A service posts one in its own transaction, so none is lost."""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import bindparam, case, delete, select, update

from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.posts.messages import PUBLIC, Message, Place, Source, Subject, placed
from bot.storage.database import upsert
from bot.storage.prepared import Prepared
from bot.storage.schema import bulletins, members, messages, people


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

    @property
    def can_wait(self) -> bool:
        """Whether it is an announcement, which goes after all that play depends on."""
        return self not in _URGENT


_URGENT = (Topic.SCOREBOARD, Topic.CHECK_IN, Topic.THREADS, Topic.CROWD_ROUND)
CALLS = (Topic.REMINDER, Topic.CHECK_IN)
"""The topics whose pings are kept, to be removed once they are out of date."""
NEWS_SECONDS = 2 * 86_400
"""How long a round's result is corrected. An edit of an older one would come as a new post."""
_CHANGED = {
    "revision": bulletins.c.revision + 1,
    # Nobody is told of an edit, so a member's ping is sent anew.
    "edition": bulletins.c.edition + case((bulletins.c.member_id != 0, 1), else_=0),
}
_MESSAGE_OF = Prepared(
    select(messages.c.message_id)
    .join(bulletins)
    .where(bulletins.c.kind == bindparam("topic"), bulletins.c.subject == bindparam("about"))
    .where(bulletins.c.member_id == 0, messages.c.kind == PUBLIC.kind)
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
    edition: int
    """Raised when it is to be sent as a new message, rather than edited."""
    revision: int
    shown_revision: int
    user: str | None
    person_id: int | None
    wants_dms: bool | None
    dm_channel_id: int | None
    dms_failed_at: float | None
    locale: str | None
    """The member's."""
    placed: dict[Place, Message]

    @property
    def message_id(self) -> int | None:
        """Of its post in the channel."""
        return self.placed[PUBLIC].message_id or None if PUBLIC in self.placed else None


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
            set_={**_CHANGED, "channel_id": channel_id, "in_room": in_room},
        )
    )


def correct(tx: Tx, kind: Topic, subject: int) -> None:
    """Brings a bulletin up to date, if there has been one."""
    this = update(bulletins).filter_by(kind=kind, subject=subject)
    tx.run(this.values(_CHANGED))


def reconsider_calls(tx: Tx, night_id: int) -> None:
    """Sends a night's calls again, which removes any of their pings that are out of date."""
    for kind in (*CALLS, Topic.NIGHT_SOON):
        correct(tx, kind, night_id)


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
    if row is None:
        return None
    return from_row(Bulletin, row, placed=placed(tx, Subject(Source.BULLETIN, row.id)))


def message_of(tx: Tx, kind: Topic, subject: int) -> int | None:
    found = tx.rows(_MESSAGE_OF, {"topic": kind.value, "about": subject})
    return next((message_id or None for (message_id,) in found), None)


def retire(tx: Tx, kind: Topic, subject: int) -> None:
    """Has a bulletin's message replaced by a new one, when it is next sent."""
    this = update(bulletins).filter_by(kind=kind, subject=subject, member_id=0)
    tx.run(this.values(edition=bulletins.c.edition + 1))


def detach(tx: Tx, kind: Topic, subject: int) -> None:
    """Forgets a bulletin's message, which stays as it is. The next is a new one."""
    this = select(bulletins.c.id).filter_by(kind=kind, subject=subject, member_id=0)
    for bulletin_id in tx.run(this.with_for_update()).scalars().all():
        tx.run(delete(messages).filter_by(bulletin_id=bulletin_id))
        tx.run(delete(bulletins).filter_by(id=bulletin_id))


def post_afresh(tx: Tx, kind: Topic, subject: int, guild_id: int, channel_id: int) -> None:
    """Queues a channel's bulletin as a new message. Its old one goes, wherever that is."""
    retire(tx, kind, subject)
    post(tx, kind, subject, guild_id, channel_id)
