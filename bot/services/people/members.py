"""People, and their membership of each server. Both are made on first use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Text, bindparam, func, insert, select, update

from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx
from bot.services.people import erasures, ledger, names, presence
from bot.services.people.servers import settings_of
from bot.storage.prepared import Prepared
from bot.storage.schema import guilds, members, people
from bot.storage.schema.servers import departures
from engine.phrases import phrase

TERMINAL_GUILD = 0

_LOCK_PERSON = Prepared(
    update(people)
    .where(people.c.user == bindparam("who"))
    .values(locale=func.coalesce(bindparam("speaks", type_=Text), people.c.locale))
    .returning(people.c.id)
)
_ADD_PERSON = Prepared.upsert(
    people,
    lambda add: add.on_conflict_do_update(
        index_elements=["user"], set_={"user": add.excluded.user}
    ).returning(people.c.id),
)
_GUILD = Prepared(select(guilds).where(guilds.c.id == bindparam("guild")))
_SAVE_GUILD = Prepared.put(guilds, "name", "locale")
_IS_MEMBER = (members.c.person_id == bindparam("person")) & (
    members.c.guild_id == bindparam("guild")
)
_MEMBER = Prepared(select(members).where(_IS_MEMBER))
_SEE_MEMBER = Prepared(update(members).where(_IS_MEMBER).returning(members))
_ADD_MEMBER = Prepared(insert(members).returning(members))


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
    username: str | None = None
    can_see: Callable[[int], bool] = lambda channel_id: True
    leaves: int | None = None
    """The table that they have agreed to give up for this."""
    locale: str | None = None
    guild_locale: str | None = None
    sent_at: float | None = None
    """By Discord's clock."""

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


def person_of(tx: Tx, user: str, locale: str | None = None) -> int:
    """Finds or makes a user's person, and locks it, so that their requests take turns."""
    known = tx.rows(_LOCK_PERSON, {"who": user, "speaks": locale})
    if not known and erasures.relink(tx, user):
        return person_of(tx, user, locale)
    new = {"user": user, "wants_dms": True, "locale": locale}
    return int((known or tx.rows(_ADD_PERSON, new))[0].id)


def member_of(tx: Tx, caller: Caller, guild_id: int | None = None) -> Member:
    """The caller in the given server, else the one that they are in, else their latest.

    Someone who asks from outside that server must still be in it, and not timed out.
    """
    person_id = person_of(tx, caller.user, caller.locale)
    if caller.guild_id is None or guild_id not in (None, caller.guild_id):
        return _member_from_outside(tx, caller, person_id, guild_id)
    known = tx.rows(_GUILD, {"guild": caller.guild_id})
    if known and known[0].deleting:
        raise Refusal(
            phrase("I am still deleting this server's old data. Try again in a few minutes.")
        )
    guild_name = caller.guild_name or (known[0].name if known else "your server")
    locale = caller.guild_locale or (known[0].locale if known else None)
    if not known or (known[0].name, known[0].locale) != (guild_name, locale):
        tx.rows(_SAVE_GUILD, {"id": caller.guild_id, "name": guild_name, "locale": locale})
    seen = {"person": person_id, "guild": caller.guild_id, "seen_at": tx.now, "left_at": None}
    (row,) = tx.rows(_SEE_MEMBER, seen) or _enrol(tx, caller.guild_id, person_id, tx.now)
    name = rename(tx, row, caller.name, caller.username)
    return Member(row.id, person_id, caller.guild_id, guild_name, name)


def member_named(tx: Tx, by: Member, user: str, name: str, username: str | None = None) -> Member:
    """Someone else in `by`'s server. Naming an erased person does not undo their erasure."""
    erased = erasures.find(tx, user)
    person_id = erased or person_of(tx, user)
    found = tx.rows(_MEMBER, {"person": person_id, "guild": by.guild_id})
    # They have not used this server themselves, so it must not become the one that a DM means.
    (row,) = found or _enrol(tx, by.guild_id, person_id, seen_at=0)
    if erased and not found:
        erasures.mark_members(tx, erased, True)
    name = row.name if erased else rename(tx, row, name, username)
    return Member(row.id, person_id, by.guild_id, by.guild_name, name)


def rename(tx: Tx, stored: Any, name: str, username: str | None) -> str:
    """Brings a row of `members` up to date. Returns how they are shown."""
    if names.is_current(stored, name, username):
        return str(stored.name)
    return names.give(tx, stored.guild_id, stored.id, name, username, stored.name_key)


def _enrol(tx: Tx, guild_id: int, person_id: int, seen_at: float) -> list[Any]:
    """Adds a member, with their starting chips. A later change of that amount pays nobody."""
    unnamed = {"guild_id": guild_id, "person_id": person_id, "name": erasures.PLACEHOLDER}
    (row,) = added = tx.rows(_ADD_MEMBER, unnamed | {"seen_at": seen_at})
    grant = ledger.Transfer(ledger.MINT, ledger.wallet(row.id), settings_of(tx, guild_id).starting)
    ledger.post(tx, ledger.guild_book(guild_id), {f"welcome:{row.id}": grant})
    return added


def _member_from_outside(tx: Tx, caller: Caller, person_id: int, guild_id: int | None) -> Member:
    query = (
        select(members, guilds.c.name.label("guild_name"), departures.c.removed_at)
        .select_from(members.join(guilds).outerjoin(departures))
        .where(members.c.person_id == person_id, ~guilds.c.deleting)
        .order_by(departures.c.removed_at.is_not(None), members.c.left_at.is_not(None))
        .order_by(members.c.seen_at.desc())
    )
    row = tx.run(query if guild_id is None else query.where(guilds.c.id == guild_id)).first()
    if row is None:
        raise Refusal(phrase("Chips belong to a server. Use this command in one first."))
    if row.removed_at is not None:
        raise Refusal(phrase("I am no longer in that server. A moderator can invite me back."))
    presence.check_present(tx, row.guild_id, caller.user, row.left_at is not None)
    return from_row(Member, row)


def exported_id(user: str | None, member_id: int | None) -> str:
    return user or f"erased:{member_id}"


def remember_dm_channel(tx: Tx, person_id: int, channel_id: int) -> None:
    unless_erased = update(people).filter_by(id=person_id).where(people.c.user.is_not(None))
    tx.run(unless_erased.values(dm_channel_id=channel_id))


def dm_channel_of(tx: Tx, person_id: int) -> int | None:
    channel_id: int | None = tx.run(select(people.c.dm_channel_id).filter_by(id=person_id)).scalar()
    return channel_id
