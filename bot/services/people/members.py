"""People, and their membership of each server. Both are made on first use."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, insert, select, update

from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx
from bot.services.people import erasures, ledger
from bot.services.people.servers import settings_of
from bot.storage.database import upsert
from bot.storage.schema import guilds, members, people

TERMINAL_GUILD = 0

_LOCK_PERSON = (
    update(people)
    .where(people.c.user == bindparam("who"))
    .values(wants_dms=people.c.wants_dms)
    .returning(people.c.id)
)
_SEE_MEMBER = (
    update(members)
    .where(members.c.person_id == bindparam("person"), members.c.guild_id == bindparam("guild"))
    .returning(members.c.id)
)


@dataclass(frozen=True)
class Caller:
    """Who is asking, as the front end knows them."""

    user: str
    name: str
    guild_id: int | None
    """None in a DM."""
    request_id: str
    """Unique to this request, and on Discord not ours to choose."""
    guild_name: str | None = None
    is_moderator: bool = False
    channel_ids: tuple[int, ...] = ()
    """Where they are asking: the channel, or a thread and its parent."""
    role_ids: frozenset[int] = frozenset()
    created_at: float | None = None
    joined_at: float | None = None

    def moderates(self, guild_id: int) -> bool:
        return self.is_moderator and self.guild_id == guild_id


@dataclass(frozen=True)
class Member:
    id: int
    person_id: int
    guild_id: int
    guild_name: str
    name: str

    @property
    def book(self) -> str:
        return ledger.guild_book(self.guild_id)


class Recipient(NamedTuple):
    """Whom a DM is for."""

    person_id: int
    user: str | None
    dm_channel_id: int | None


def person_of(tx: Tx, user: str) -> int:
    """Finds or makes a user's person, and locks it, so that their requests take turns."""
    known = tx.run(_LOCK_PERSON, {"who": user}).scalar() or erasures.relink(tx, user)
    if known:
        return int(known)
    add = upsert(tx.connection, people).values(user=user, wants_dms=True)
    locking = add.on_conflict_do_update(index_elements=["user"], set_={"user": user})
    return int(tx.run(locking.returning(people.c.id)).scalar_one())


def member_of(tx: Tx, caller: Caller, guild_id: int | None = None) -> Member:
    """The caller in the given server, else the one they are in, else the last that they used."""
    person_id = person_of(tx, caller.user)
    if caller.guild_id is None:
        return _known_member(tx, person_id, guild_id)
    names = {"name": caller.guild_name or guilds.c.name}
    guild_name = tx.run(
        upsert(tx.connection, guilds)
        .values(id=caller.guild_id, name=caller.guild_name or "your server")
        .on_conflict_do_update(index_elements=["id"], set_=names)
        .returning(guilds.c.name)
    ).scalar_one()
    seen = {"name": caller.name, "seen_at": tx.now}
    member_id = tx.run(
        _SEE_MEMBER, {"person": person_id, "guild": caller.guild_id, **seen}
    ).scalar()
    member_id = member_id or _enrol(tx, caller.guild_id, person_id, caller.name, seen_at=tx.now)
    return Member(member_id, person_id, caller.guild_id, guild_name, caller.name)


def member_named(tx: Tx, by: Member, user: str, name: str) -> Member:
    """Someone else in `by`'s server. Naming an erased person does not undo their erasure."""
    erased = erasures.find(tx, user)
    person_id, name = (erased, erasures.PLACEHOLDER) if erased else (person_of(tx, user), name)
    found = tx.run(_SEE_MEMBER, {"person": person_id, "guild": by.guild_id, "name": name}).scalar()
    # They have not used this server themselves, so it must not become the one that a DM means.
    member_id = found or _enrol(tx, by.guild_id, person_id, name, seen_at=0)
    return Member(member_id, person_id, by.guild_id, by.guild_name, name)


def _enrol(tx: Tx, guild_id: int, person_id: int, name: str, seen_at: float) -> int:
    """Adds a member, with their starting chips. A later change of that amount pays nobody."""
    row = {"guild_id": guild_id, "person_id": person_id, "name": name, "seen_at": seen_at}
    member_id: int = tx.run(insert(members).returning(members.c.id), row).scalar_one()
    chips = settings_of(tx, guild_id).starting
    grant = ledger.Transfer(ledger.MINT, ledger.wallet(member_id), chips)
    ledger.post(tx, ledger.guild_book(guild_id), {f"welcome:{member_id}": grant})
    return member_id


def _known_member(tx: Tx, person_id: int, guild_id: int | None) -> Member:
    query = (
        select(members, guilds.c.name.label("guild_name"))
        .join(guilds)
        .where(members.c.person_id == person_id)
        .order_by(members.c.seen_at.desc())
    )
    row = tx.run(query if guild_id is None else query.where(guilds.c.id == guild_id)).first()
    if row is None:
        raise Refusal("Chips belong to a server. Use this command in one first.")
    return from_row(Member, row)


def remember_dm_channel(tx: Tx, person_id: int, channel_id: int) -> None:
    tx.run(update(people).where(people.c.id == person_id).values(dm_channel_id=channel_id))
