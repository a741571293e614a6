"""What each server's moderators did, and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import func, insert, select

from bot.services.core.paging import nearest_page
from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx
from bot.services.core.wording import restored, stored
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.standing import check_moderator
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.storage.schema import guilds, members
from bot.storage.schema.servers import audit_log
from engine.phrases import phrase

MOST_PAGES_AHEAD = 100
PAGE_SIZE = 8
LONGEST_REASON = 200


class Deed(StrEnum):
    SET = "set"
    GRANT = "grant"
    TAKE = "take"
    BAR = "bar"
    UNBAR = "unbar"
    VOID = "void"
    KICK = "kick"
    END = "end"
    REFUND = "refund"
    SEASON = "season"
    NIGHT = "night"
    ROUND = "round"
    DISQUALIFY = "disqualify"
    REINSTATE = "reinstate"
    REPAIR = "repair"  # The bot's own, after something that it relied on was deleted.
    UNSENT = "unsent"  # The bot's own, when a channel refuses a post.


_NEED_A_REASON = (
    Deed.GRANT,
    Deed.TAKE,
    Deed.BAR,
    Deed.UNBAR,
    Deed.VOID,
    Deed.DISQUALIFY,
    Deed.REINSTATE,
)


class Entry(NamedTuple):
    made_at: float
    moderator: str | None
    deed: Deed
    member: str | None
    detail: str
    """Written by the bot, so it holds no user's text."""
    reason: str
    id: int = 0


@dataclass(frozen=True)
class Page:
    guild_id: int
    page: int
    pages: int | None
    """None if there are too many more to be worth counting."""
    entries: list[Entry]


def moderator(tx: Tx, caller: Caller) -> Member:
    check_moderator(caller)
    return member_of(tx, caller)


def record(
    tx: Tx, by: Member, deed: Deed, reason: str, detail: str = "", to: Member | None = None
) -> Entry:
    """Logs a deed. A bad reason is refused, which undoes the deed too."""
    reason = " ".join(reason.split())
    if len(reason) > LONGEST_REASON or (not reason and deed in _NEED_A_REASON):
        raise Refusal(
            phrase(
                "Give a `reason` for the audit log, of 1 to {longest_reason} characters.",
                longest_reason=LONGEST_REASON,
            )
        )
    who = {"guild_id": by.guild_id, "host_id": by.id, "member_id": to.id if to else None}
    add = insert(audit_log).values(**who, deed=deed, detail=stored(detail), reason=reason)
    entry_id = tx.run(add.values(made_at=tx.now).returning(audit_log.c.id)).scalar_one()
    return Entry(tx.now, by.name, deed, to.name if to else None, detail, reason, entry_id)


def tell(tx: Tx, entry: Entry, guild_id: int, member_ids: Iterable[int]) -> None:
    """Tells those whom a ruling concerns. It goes by DM or not at all, so it needs no channel."""
    for member_id in member_ids:
        outbox.post(tx, Topic.RULING, entry.id, guild_id, 0, member_id)


def ruling(tx: Tx, entry_id: int) -> tuple[Entry, str]:
    """An entry as its member may see it, without the moderator, and its server's name."""
    query = select(audit_log, guilds.c.name).join(guilds).where(audit_log.c.id == entry_id)
    row = tx.run(query).one()
    return from_row(Entry, row, moderator=None, member=None, detail=restored(row.detail)), row.name


def record_own(tx: Tx, guild_id: int, deed: Deed, detail: str) -> int:
    """Logs something that the bot did by itself. Returns the entry's id."""
    entry = {"guild_id": guild_id, "deed": deed, "detail": stored(detail), "reason": ""}
    add = insert(audit_log).values(**entry, made_at=tx.now)
    return int(tx.run(add.returning(audit_log.c.id)).scalar_one())


def detail_of(tx: Tx, entry_id: int) -> str:
    return restored(tx.run(select(audit_log.c.detail).filter_by(id=entry_id)).scalar_one())


def page_of(tx: Tx, caller: Caller, page: int = 0, guild_id: int | None = None) -> Page:
    """Newest first."""
    guild_id = check_moderator(caller, guild_id)
    log, by, to = audit_log.c, members.alias(), members.alias()
    most = (max(page, 0) + MOST_PAGES_AHEAD) * PAGE_SIZE
    some = select(log.id).filter_by(guild_id=guild_id).limit(most).subquery()
    count = tx.run(select(func.count()).select_from(some)).scalar_one()
    page, pages = nearest_page(page, count, PAGE_SIZE)
    query = (
        select(log.made_at, log.deed, log.detail, log.reason)
        .add_columns(by.c.name.label("moderator"), to.c.name.label("member"))
        .join_from(audit_log, by, by.c.id == log.host_id, isouter=True)
        .outerjoin(to, to.c.id == log.member_id)
        .where(log.guild_id == guild_id)
        .order_by(log.id.desc())
    )
    rows = tx.run(query.offset(page * PAGE_SIZE).limit(PAGE_SIZE))
    entries = [from_row(Entry, row, detail=restored(row.detail)) for row in rows]
    return Page(guild_id, page, pages if count < most else None, entries)
