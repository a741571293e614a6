"""Where the messages of each table and bulletin are on Discord, and how far they lag."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, delete, exists, literal, select, union_all, update

from bot.services.core.rows import from_row
from bot.services.core.shards import EVERY_SERVER, Shards
from bot.services.core.transaction import Change, Tx
from bot.storage.prepared import Prepared
from bot.storage.schema import bulletins, guilds, messages, tables
from bot.storage.schema.servers import departures

_DISCORD_EPOCH = 1_420_070_400
UNCONFIRMED = 0
"""The id of a message that has been sent, until Discord has said that it exists."""


class Source(StrEnum):
    TABLE = "table"
    BULLETIN = "bulletin"


class Subject(NamedTuple):
    """What a set of messages shows. Its row has a revision, and the latest that was shown."""

    source: Source
    id: int

    def __str__(self) -> str:
        return f"{self.source} {self.id}"

    @property
    def key(self) -> dict[str, int]:
        """As a column of its messages."""
        return {f"{self.source}_id": self.id}


class SubjectGone(Exception):
    """There is nothing left to draw, as when its row has been deleted meanwhile."""


class Kind(StrEnum):
    PUBLIC = "public"
    DM = "dm"
    PRIVATE = "private"  # An ephemeral message, which only a live token can edit.
    NUDGE = "nudge"  # Tells a player that time is short. The turn follows it.
    CALL = "call"  # Tells someone who may not be watching. The occasion follows it.
    REPLACED = "replaced"  # An old message, yet to be removed. A number follows it.


class Outcome(Enum):
    """What came of sending or editing a message. A retry would not change it."""

    SENT = auto()
    GONE = auto()  # The message, its channel, or the token that reached it.
    REFUSED = auto()  # Any other lasting refusal, such as closed DMs or AutoMod.
    BARRED = auto()  # The bot lacks a permission in that channel.


class Place(NamedTuple):
    """Where one of a subject's messages belongs."""

    member_id: int
    kind: str

    @property
    def is_ping(self) -> bool:
        return self.kind.startswith((Kind.NUDGE, Kind.CALL))

    @property
    def is_replaced(self) -> bool:
        return self.kind.startswith(Kind.REPLACED)

    @property
    def home(self) -> "Place":
        """The place that a replaced message had. Any other place is its own home."""
        if not self.is_replaced:
            return self
        return Place(self.member_id, Kind.DM if self.member_id else Kind.PUBLIC)


PUBLIC = Place(0, Kind.PUBLIC)


@dataclass(frozen=True)
class Message:
    channel_id: int
    message_id: int
    token: str | None = field(default=None, repr=False)
    """The newest interaction token that reaches it. A credential: never log or export it."""
    token_expires_at: float = 0
    is_original: bool = False
    """Whether it is the token's own message, rather than a follow-up to it."""
    attempt: int | None = None
    """Its subject's revision when we set out to post it. Its nonce is made from this."""
    edition: int = 0
    """A later edition of its place takes a new message, at the foot of the chat."""
    title_hash: int | None = None
    """By which a stray copy of it is known."""
    refused_at: float | None = field(default=None, compare=False)
    """When its channel began to refuse it."""
    retry_at: float | None = field(default=None, compare=False)
    """Its channel is left alone while this is set."""
    tried_at: float | None = field(default=None, compare=False)
    """When it was last sent. With its words, this finds an unconfirmed one in its channel."""
    words_hash: int | None = field(default=None, compare=False)

    @property
    def is_confirmed(self) -> bool:
        return self.message_id != UNCONFIRMED

    def live_token(self, now: float) -> str | None:
        return self.token if now < self.token_expires_at else None

    def age(self, now: float) -> float:
        """Seconds since it was sent, which its id tells."""
        return now - (self.message_id >> 22) / 1000 - _DISCORD_EPOCH


class Lag(NamedTuple):
    guild_id: int
    revision: int
    topic: str | None
    """A bulletin's."""


class _Statements:
    def __init__(self, source: Source) -> None:
        rows, owner = tables if source == Source.TABLE else bulletins, f"{source}_id"
        this = update(rows).where(rows.c.id == bindparam("which"))
        raised = this.values(revision=rows.c.revision + 1)
        self.touch = Prepared(raised.returning(rows.c.revision, rows.c.guild_id))
        self.shown = Prepared(
            this.where(rows.c.shown_revision < bindparam("shown"))
            .values(shown_revision=bindparam("shown"))
            .returning(rows.c.revision)
        )
        self.placed = Prepared(select(messages).where(messages.c[owner] == bindparam("which")))
        self.put = Prepared.upsert(
            messages,
            lambda add: add.on_conflict_do_update(
                index_elements=[owner, *Place._fields],
                set_={each.name: add.excluded[each.name] for each in fields(Message)},
            ),
        )
        self.lagging: Select[*tuple[Any, ...]] = select(
            literal(source.value).label("source"), rows.c.id, rows.c.guild_id, rows.c.revision
        ).where(
            rows.c.shown_revision < rows.c.revision,
            rows.c.channel_id.is_not(None),
            rows.c.guild_id.not_in(select(guilds.c.id).where(guilds.c.deleting)),
        )


_OF = {source: _Statements(source) for source in Source}
_LAGGING = Prepared(
    union_all(
        _OF[Source.BULLETIN]
        .lagging.add_columns(bulletins.c.kind)
        .where(bulletins.c.guild_id.not_in(select(departures.c.guild_id))),
        # A table's DMs are still closed off after its server has removed the bot.
        _OF[Source.TABLE].lagging.add_columns(literal(None)),
    )
)
_FROM_ON = Prepared(
    select(messages)
    .where(messages.c.channel_id == bindparam("channel"))
    .where(messages.c.message_id >= bindparam("message"))
    .where(
        (messages.c.message_id == bindparam("message"))
        | ((messages.c.title_hash == bindparam("title")) & (messages.c.kind == Kind.PUBLIC.value))
    )
    .order_by(messages.c.message_id)
    .limit(1)
)


def touch(tx: Tx, subject: Subject) -> int:
    """Marks a subject's messages as out of date, and locks its row. Returns its new revision."""
    for revision, guild_id in tx.rows(_OF[subject.source].touch, {"which": subject.id}):
        if subject.source == Source.TABLE:
            tx.changed_tables[subject.id] = Change(subject.id, guild_id, revision)
        return int(revision)
    raise SubjectGone(subject)


def lagging(tx: Tx, shards: Shards = EVERY_SERVER) -> dict[Subject, Lag]:
    """All that is out of date on Discord, oldest first."""
    return {
        Subject(Source(source), each): Lag(guild_id, revision, topic)
        for source, each, guild_id, revision, topic in sorted(map(tuple, tx.rows(_LAGGING, {})))
        if shards.include(guild_id)
    }


def placed(tx: Tx, subject: Subject) -> dict[Place, Message]:
    rows = tx.rows(_OF[subject.source].placed, {"which": subject.id})
    return {Place(row.member_id, row.kind): from_row(Message, row) for row in rows}


def subject_of(row: Any) -> Subject:
    """Whose message a row of `messages` is."""
    if row.table_id:
        return Subject(Source.TABLE, row.table_id)
    return Subject(Source.BULLETIN, row.bulletin_id)


def remember(tx: Tx, subject: Subject, place: Place, message: Message) -> int:
    """Stores a place's message. Returns the revision from which that holds."""
    revision = touch(tx, subject)
    if place == PUBLIC and subject.source == Source.TABLE:  # Its channel is worth trying again.
        tx.run(update(tables).filter_by(id=subject.id).values(missing_permissions=None))
    if place.kind in (Kind.PUBLIC, Kind.DM):
        old = placed(tx, subject).get(place)
        if old and not _is_same(old, message):
            _put(tx, subject, Place(place.member_id, f"{Kind.REPLACED} {revision}"), old)
    _put(tx, subject, place, message)
    return revision


def renew(tx: Tx, subject: Subject, place: Place, message: Message) -> int:
    """Stores a private message in place of another, which changes no other message."""
    revision = remember(tx, subject, place, message)
    tx.mark_minor(subject.id)
    return revision


def note_try(tx: Tx, subject: Subject, place: Place, words_hash: int) -> None:
    """Notes that an unconfirmed post is about to be sent again, perhaps with other words."""
    this = update(messages).filter_by(**subject.key, **place._asdict(), message_id=UNCONFIRMED)
    tx.run(this.values(tried_at=tx.now, words_hash=words_hash))


def _put(tx: Tx, subject: Subject, place: Place, message: Message) -> None:
    tx.rows(_OF[subject.source].put, subject.key | place._asdict() | vars(message))


def _is_same(old: Message, new: Message) -> bool:
    if old.is_confirmed:
        return old.message_id == new.message_id
    return (old.token, old.attempt) == (new.token, new.attempt)


def forget(tx: Tx, subject: Subject, place: Place, message: Message) -> None:
    this = subject.key | place._asdict()
    tx.run(delete(messages).filter_by(**this, message_id=message.message_id))


def lose(tx: Tx, subject: Subject, place: Place, message: Message) -> None:
    """Forgets a private message that is out of reach. Its owner's DM may have to take over."""
    touch(tx, subject)
    forget(tx, subject, place, message)


def let_go_if_shared(tx: Tx, subject: Subject, place: Place, ping: Message) -> bool:
    """Forgets a place's ping, unless it is the last place to have it, which must remove it."""
    this = {"channel_id": ping.channel_id, "message_id": ping.message_id}
    sharing = select(messages.c.member_id).filter_by(**this).order_by(messages.c.id)
    if is_shared := tx.run(sharing.with_for_update()).scalars().all() != [place.member_id]:
        forget(tx, subject, place, ping)
    return is_shared


def mark_shown(tx: Tx, subject: Subject, revision: int, final: Collection[Place] = ()) -> None:
    """Notes that a revision is on Discord, and forgets the `final` places, with their tokens."""
    newest = tx.rows(_OF[subject.source].shown, {"which": subject.id, "shown": revision})
    if newest != [(revision,)]:
        return
    for place in final:
        tx.run(delete(messages).filter_by(**subject.key, **place._asdict(), retry_at=None))
    if subject.source == Source.BULLETIN:  # A member's is kept only for as long as its ping.
        spent = ~exists().where(messages.c.bulletin_id == bulletins.c.id)
        tx.run(delete(bulletins).filter_by(id=subject.id).where(bulletins.c.member_id != 0, spent))


def original_of(tx: Tx, copy: Message) -> Subject | None:
    """Whose post a message is a stray copy of: it is not stored, and a later one has its title.

    A copy is left if a post's reply is lost, its channel's history cannot be read, and Discord
    has forgotten the nonce by the time that the post is repeated.
    """
    wanted = {"channel": copy.channel_id, "message": copy.message_id, "title": copy.title_hash}
    later = (row for row in tx.rows(_FROM_ON, wanted) if row.message_id != copy.message_id)
    return next(map(subject_of, later), None)


def discard(tx: Tx, subject: Subject, copy: Message) -> None:
    """Has a stray copy removed."""
    _put(tx, subject, Place(0, f"{Kind.REPLACED} {touch(tx, subject)}"), copy)
