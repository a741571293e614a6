"""Finished hands, for their players. A hand in play is never read here."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Row, Select, select

from bot.services.core.paging import PAGE_SIZE
from bot.services.core.transaction import Tx
from bot.services.people.members import Member
from bot.services.play import hands
from bot.services.play.hands import Hand, HandStatus
from bot.services.play.tables import Phase
from bot.services.records import leaderboards
from bot.services.views.hand_views import HandView, hand_views
from bot.storage import schema
from engine.game import AnyGame, Move
from engine.outside import stored_game

_HANDS, _TABLES = schema.hands.c, schema.tables.c
SETTLED = select(schema.hands).where(_HANDS.status == HandStatus.SETTLED)


class PastHand(NamedTuple):
    table_id: int
    number: int
    game: AnyGame
    practice: bool
    is_warm_up: bool
    is_table_closed: bool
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
    winnings: list[tuple[float, int]]
    """Times and running totals, on the first page alone."""


def of_member(tx: Tx, member: Member, page: int = 0) -> History:
    seats = schema.hand_seats
    query = SETTLED.join(seats).where(seats.c.member_id == member.id)
    newest = query.order_by(seats.c.hand_id.desc()).offset(page * PAGE_SIZE).limit(PAGE_SIZE + 1)
    past = []
    for hand, table in with_tables(tx, newest):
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
                is_table_closed=table.phase == Phase.CLOSED,
                ended_at=hand.ended_at,
                moves=moves_by_seat(game, hand)[seat],
                payoff=hand.payoffs[seat],
                seen=hand_views(game, hand)[member.id] if same_rules else None,
            )
        )
    net = sum(each.net for each in leaderboards.records(tx, member))
    winnings = [] if page else leaderboards.winnings(tx, member, net)
    more = len(past) > PAGE_SIZE
    return History(member.guild_id, member.guild_name, page, more, past[:PAGE_SIZE], winnings)


def moves_by_seat(game: AnyGame, hand: Hand) -> list[list[Move]]:
    seats = range(len(hand.players))
    if hand.rules_version == game.rules_version:
        return list(map(hand.replay(game).moves_of, seats))
    return [[_without_rules(each.text) for each in hand.played_by(seat)] for seat in seats]


def _without_rules(stored: str) -> Move:
    """With its game gone or changed, no ask can restore a move. Numbers are kept as numbers."""
    if not re.fullmatch(r"-?\d+( \d+)*", stored):
        return stored
    first, *rest = map(int, stored.split())
    return (first, *rest) if rest else first


def with_tables(tx: Tx, query: Select[Any]) -> list[tuple[Hand, Row[Any]]]:
    found = hands.load(tx, query)
    about = select(_TABLES.id, _TABLES.guild_id, _TABLES.game, _TABLES.options, _TABLES.book)
    about = about.add_columns(_TABLES.warm_up, _TABLES.contest_id, _TABLES.phase)
    rows = tx.run(about.where(_TABLES.id.in_({hand.table_id for hand in found})))
    tables = {row.id: row for row in rows}
    return [(hand, tables[hand.table_id]) for hand in found]
