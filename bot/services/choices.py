"""Short lists to choose from while typing a command. Each is newest first, and holds no secret."""

from typing import Any

from sqlalchemy import Select, select

from bot.services.nights import Stage
from bot.services.tables import Phase
from bot.services.transaction import Tx
from bot.storage.schema import members, people, sitters, tables
from bot.storage.schema.contests import nights
from bot.storage.schema.seasons import matches, seasons

MOST = 200

Numbered = list[tuple[int, str]]
"""Each number, with its game's key or some other word for it."""

_TABLES = select(tables.c.id, tables.c.game).order_by(tables.c.id.desc())
_FINISHED = (tables.c.phase == Phase.CLOSED) & (tables.c.hand_number > 0)


def own_tables(tx: Tx, guild_id: int | None, user: str, closed_only: bool) -> Numbered:
    """In a DM, those of every server."""
    query = _TABLES.select_from(tables.join(sitters).join(people)).where(people.c.user == user)
    query = query.where(_FINISHED if closed_only else tables.c.hand_number > 0)
    return _first(tx, query.where(tables.c.guild_id == guild_id) if guild_id else query)


def voidable_tables(tx: Tx, guild_id: int | None) -> Numbered:
    for_wallets = tables.c.book.is_not(None) & tables.c.contest_id.is_(None)
    return _first(tx, _TABLES.where(tables.c.guild_id == guild_id, _FINISHED, for_wallets))


def voidable_matches(tx: Tx, guild_id: int | None) -> Numbered:
    query = select(matches.c.contest_id, matches.c.game).filter_by(guild_id=guild_id, voided=False)
    return _first(tx, query.order_by(matches.c.id.desc()))


def planned_nights(tx: Tx, guild_id: int | None) -> Numbered:
    """With each one's host."""
    query = (
        select(nights.c.id, members.c.name)
        .join(members)
        .where(nights.c.guild_id == guild_id, nights.c.phase.not_in([Stage.OVER, Stage.CANCELLED]))
    )
    return _first(tx, query.order_by(nights.c.id.desc()))


def all_seasons(tx: Tx, guild_id: int | None) -> Numbered:
    """With each one's length."""
    query = select(seasons.c.number, seasons.c.length).filter_by(guild_id=guild_id)
    return _first(tx, query.order_by(seasons.c.number.desc()))


def _first(tx: Tx, query: Select[*tuple[Any, ...]]) -> Numbered:
    return [(number, word) for number, word in tx.run(query.limit(MOST))]
