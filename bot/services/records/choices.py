"""Short lists to choose from while typing a command. Each is newest first, and holds no secret."""

from typing import Any, NamedTuple

from sqlalchemy import Select, select

from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.people.members import Caller
from bot.services.play.hands import HandStatus
from bot.services.play.tables import Phase
from bot.storage.schema import hand_seats, hands, members, people, sitters, tables
from bot.storage.schema.contests import nights
from bot.storage.schema.seasons import matches, seasons

MOST = 200

Numbered = list[tuple[int, str]]
"""Each number, with its game's key or some other word for it."""

_TABLES = select(tables.c.id, tables.c.game).order_by(tables.c.id.desc())
_FINISHED = (tables.c.phase == Phase.CLOSED) & (tables.c.hand_number > 0)
_VOIDABLE = _FINISHED & tables.c.book.is_not(None) & tables.c.contest_id.is_(None)
_SETTLED = select(hands.c.number).where(hands.c.status == HandStatus.SETTLED)


class OwnHand(NamedTuple):
    number: int
    payoff: int


def own_tables(tx: Tx, guild_id: int | None, user: str, closed_only: bool) -> Numbered:
    """The tables that a user has played at. In a DM, those of every server."""
    query = _TABLES.select_from(tables.join(sitters).join(people)).where(people.c.user == user)
    query = query.where(_FINISHED if closed_only else tables.c.hand_number > 0)
    return _first(tx, query.where(tables.c.guild_id == guild_id) if guild_id else query)


def own_hands(tx: Tx, guild_id: int | None, user: str, table_id: int | None) -> list[OwnHand]:
    """A user's finished hands at a table: by default, the one where they last finished one."""
    seated = hands.join(hand_seats).join(members).join(people)
    theirs = _SETTLED.select_from(seated).where(people.c.user == user)
    if table_id is None:
        here = theirs.where(members.c.guild_id == guild_id) if guild_id else theirs
        latest = here.with_only_columns(hands.c.table_id).order_by(hand_seats.c.hand_id.desc())
        table_id = tx.run(latest.limit(1)).scalar()
    query = theirs.add_columns(hand_seats.c.payoff).where(hands.c.table_id == table_id)
    return [
        from_row(OwnHand, row) for row in tx.run(query.order_by(hands.c.number.desc()).limit(MOST))
    ]


def voidable_tables(tx: Tx, guild_id: int | None) -> Numbered:
    return _first(tx, _TABLES.where(tables.c.guild_id == guild_id, _VOIDABLE))


def voidable_hands(tx: Tx, guild_id: int | None, table_id: int | None) -> Numbered:
    query = _SETTLED.add_columns(tables.c.game).join_from(hands, tables)
    query = query.where(tables.c.id == table_id, tables.c.guild_id == guild_id, _VOIDABLE)
    return _first(tx, query.order_by(hands.c.number.desc()))


def voidable_matches(tx: Tx, guild_id: int | None) -> Numbered:
    query = select(matches.c.contest_id, matches.c.game).filter_by(guild_id=guild_id, voided=False)
    return _first(tx, query.order_by(matches.c.id.desc()))


def planned_nights(tx: Tx, caller: Caller) -> Numbered:
    """The nights that the caller can see and that have not ended, each with its host's name."""
    query = select(nights.c.id, members.c.name, nights.c.channel_id).join(members)
    query = query.where(nights.c.guild_id == caller.guild_id, nights.c.due_at.is_not(None))
    rows = tx.run(query.order_by(nights.c.id.desc()).limit(MOST))
    return [(night_id, host) for night_id, host, channel_id in rows if caller.can_see(channel_id)]


def all_seasons(tx: Tx, guild_id: int | None) -> Numbered:
    """A server's seasons, each with its length."""
    query = select(seasons.c.number, seasons.c.length).filter_by(guild_id=guild_id)
    query = query.where(~seasons.c.is_automatic)
    return _first(tx, query.order_by(seasons.c.number.desc()))


def _first(tx: Tx, query: Select[*tuple[Any, ...]]) -> Numbered:
    return [(number, word) for number, word in tx.run(query.limit(MOST))]
