"""Finished hands, for their players and for export. A hand in play is never read here."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Row, Select, select

from bot.services.core.paging import PAGE_SIZE
from bot.services.core.transaction import Tx
from bot.services.people import ledger
from bot.services.people.members import Member
from bot.services.play import hands
from bot.services.play.hands import Hand, HandStatus
from bot.services.views.snapshots import HandView, hand_views
from bot.storage import schema
from engine.game import AnyGame, Move
from engine.outside import stored_game

BATCH = 500

_HANDS, _TABLES = schema.hands.c, schema.tables.c
_SETTLED = select(schema.hands).where(_HANDS.status == HandStatus.SETTLED)


class PastHand(NamedTuple):
    table_id: int
    number: int
    game: AnyGame
    practice: bool
    is_warm_up: bool
    ended_at: float
    moves: list[Move]
    payoff: int
    seen: HandView | None
    """None if the rules have changed since, so that it cannot be replayed."""


@dataclass(frozen=True)
class History:
    guild_id: int
    guild_name: str
    page: int
    more: bool
    hands: list[PastHand]


def of_member(tx: Tx, member: Member, page: int = 0) -> History:
    seats = schema.hand_seats
    query = _SETTLED.join(seats).where(seats.c.member_id == member.id)
    newest = query.order_by(seats.c.hand_id.desc()).offset(page * PAGE_SIZE).limit(PAGE_SIZE + 1)
    past = []
    for hand, table in _with_tables(tx, newest):
        game, seat = stored_game(table.game, table.options), hand.seat_of(member.id)
        assert seat is not None and hand.ended_at is not None
        same_rules = hand.rules_version == game.rules_version
        past.append(
            PastHand(
                table_id=hand.table_id,
                number=hand.number,
                game=game,
                practice=table.book is None,
                is_warm_up=hand.number <= table.warm_up,
                ended_at=hand.ended_at,
                moves=hand.moves_of(seat),
                payoff=hand.payoffs[seat],
                seen=hand_views(game, hand)[member.id] if same_rules else None,
            )
        )
    return History(
        member.guild_id, member.guild_name, page, len(past) > PAGE_SIZE, past[:PAGE_SIZE]
    )


def export_hands(tx: Tx, guild_id: int | None) -> Iterator[dict[str, Any]]:
    query = _SETTLED.order_by(_HANDS.id).limit(BATCH)
    if guild_id is not None:
        query = query.join(schema.tables).where(_TABLES.guild_id == guild_id)
    after = 0
    while batch := _with_tables(tx, query.where(_HANDS.id > after)):
        for hand, table in batch:
            seats = [
                {
                    "player": f"bot:{player.bot}"
                    if player.bot
                    else _who(player.user, player.member_id),
                    "moves": hand.moves_of(seat),
                    "payoff": hand.payoffs[seat],
                }
                for seat, player in enumerate(hand.players)
            ]
            yield {
                "id": str(hand.id),
                "guild": str(table.guild_id),
                "table": str(hand.table_id),
                "game": table.game,
                "seats": seats,
            }
            after = hand.id


def export_balances(tx: Tx, guild_id: int | None) -> Iterator[dict[str, Any]]:
    members = schema.members.c
    query = select(members.id, members.guild_id, schema.people.c.user).join(schema.people)
    if guild_id is not None:
        query = query.where(members.guild_id == guild_id)
    held = select(schema.accounts).where(schema.accounts.c.kind == "member")
    balances = {(row.book, row.owner): row.balance for row in tx.run(held)}
    for member_id, guild, user in tx.run(query.order_by(members.guild_id, members.id)):
        balance = balances.get((ledger.guild_book(guild), member_id), 0)
        yield {"guild": str(guild), "player": _who(user, member_id), "balance": balance}


def _who(user: str | None, member_id: int | None) -> str:
    return user or f"erased:{member_id}"


def _with_tables(tx: Tx, query: Select[Any]) -> list[tuple[Hand, Row[Any]]]:
    found = hands.load(tx, query)
    about = select(_TABLES.id, _TABLES.guild_id, _TABLES.game, _TABLES.options, _TABLES.book)
    about = about.add_columns(_TABLES.warm_up)
    rows = tx.run(about.where(_TABLES.id.in_({hand.table_id for hand in found})))
    tables = {row.id: row for row in rows}
    return [(hand, tables[hand.table_id]) for hand in found]
