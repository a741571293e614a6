"""Where a table's screens are on Discord, how far they lag, and who can be sent a DM."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from bot.services.core.rows import from_row
from bot.services.core.shards import EVERY_SERVER, Shards
from bot.services.core.transaction import Tx
from bot.services.people.members import Caller, person_of
from bot.services.play import tables
from bot.storage import schema
from bot.storage.prepared import Prepared
from bot.storage.schema import guilds, messages, people

# Refused DMs count toward Discord's limit on failed requests, so we stop trying for a while.
DM_RETRY_SECONDS = 3_600
_DISCORD_EPOCH = 1_420_070_400
UNCONFIRMED = 0
"""The id of a message that has been sent, until Discord has said that it exists."""


class Kind(StrEnum):
    TABLE = "table"
    DM = "dm"
    PRIVATE = "private"  # An ephemeral message, which only a live token can edit.
    NUDGE = "nudge"
    CALL = "call"  # Tells a player who may not be watching of their turn. The turn follows it.
    REPLACED = "replaced"  # An old message, yet to be removed. A number follows it.


class Outcome(Enum):
    """What came of sending or editing a message. A retry would not change it."""

    SENT = auto()
    GONE = auto()  # The message, its channel, or the token that reached it.
    REFUSED = auto()  # Any other lasting refusal, such as closed DMs or AutoMod.
    BARRED = auto()  # The bot lacks a permission in that channel.


class Place(NamedTuple):
    table_id: int
    member_id: int = 0
    kind: str = Kind.TABLE

    @property
    def is_ping(self) -> bool:
        return self.kind.startswith((Kind.NUDGE, Kind.CALL))

    @property
    def is_replaced(self) -> bool:
        return self.kind.startswith(Kind.REPLACED)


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
    """The table's revision when we set out to post it. Its nonce is made from this."""
    edition: int = 0
    """In the room, the hand for which it was posted. A later one takes a new message."""

    def live_token(self, now: float) -> str | None:
        return self.token if now < self.token_expires_at else None

    def age(self, now: float) -> float:
        """Seconds since it was sent, which its id tells."""
        return now - (self.message_id >> 22) / 1000 - _DISCORD_EPOCH


_REMEMBER = Prepared.put(messages, *(each.name for each in fields(Message)))
_TABLES = schema.tables.c
_SHOWN = Prepared(
    update(schema.tables)
    .where(_TABLES.id == bindparam("table"), _TABLES.shown_revision < bindparam("shown"))
    .values(shown_revision=bindparam("shown"))
    .returning(_TABLES.revision)
)
_LAGGING = Prepared(
    select(_TABLES.id, _TABLES.guild_id, _TABLES.revision).where(
        _TABLES.shown_revision < _TABLES.revision,
        _TABLES.channel_id.is_not(None),
        _TABLES.guild_id.not_in(select(guilds.c.id).where(guilds.c.deleting)),
    )
)
_OF_TABLE = Prepared(select(messages).where(messages.c.table_id == bindparam("table")))


def of_table(tx: Tx, table_id: int) -> dict[Place, Message]:
    rows = tx.rows(_OF_TABLE, {"table": table_id})
    return {from_row(Place, row): from_row(Message, row) for row in rows}


def remember(tx: Tx, place: Place, message: Message) -> int:
    """Stores a place's message. Returns the table's revision from which that holds."""
    revision = tables.touch(tx, place.table_id)
    if place.kind == Kind.TABLE:  # Someone can see it, so the channel is worth trying again.
        tx.run(update(schema.tables).filter_by(id=place.table_id).values(missing_permissions=None))
    if place.kind in (Kind.TABLE, Kind.DM):
        old = of_table(tx, place.table_id).get(place)
        if old and not _is_same(old, message):
            replaced = place._replace(kind=f"{Kind.REPLACED} {revision}")
            tx.rows(_REMEMBER, replaced._asdict() | vars(old))
    tx.rows(_REMEMBER, place._asdict() | vars(message))
    return revision


def _is_same(old: Message, new: Message) -> bool:
    if old.message_id == UNCONFIRMED:
        return (old.token, old.attempt) == (new.token, new.attempt)
    return old.message_id == new.message_id


def forget(tx: Tx, place: Place, message: Message) -> None:
    tx.run(delete(messages).filter_by(**place._asdict(), message_id=message.message_id))


def let_go_if_shared(tx: Tx, place: Place, ping: Message) -> bool:
    """Forgets a place's ping, unless it is the last place to have it, which must remove it."""
    sharing = select(messages.c.member_id).filter_by(message_id=ping.message_id)
    if is_shared := tx.run(sharing.with_for_update()).scalars().all() != [place.member_id]:
        forget(tx, place, ping)
    return is_shared


def mark_shown(tx: Tx, table_id: int, revision: int, finished: Collection[Place]) -> None:
    """Notes that a revision is on Discord, and drops the tokens of the `finished` places."""
    newest = tx.rows(_SHOWN, {"table": table_id, "shown": revision})
    for place in finished if newest == [(revision,)] else ():
        tx.run(delete(messages).filter_by(**place._asdict()))


def lagging_tables(tx: Tx, shards: Shards = EVERY_SERVER) -> dict[int, int]:
    """With the revision of each."""
    return {row.id: row.revision for row in tx.rows(_LAGGING, {}) if shards.include(row.guild_id)}


def channel_works(tx: Tx, table_id: int) -> None:
    with tables.locked(tx, table_id) as table:
        table.missing_permissions = None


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
