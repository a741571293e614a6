"""How two members have done against each other. It is read from their hands, so a void counts."""

from typing import NamedTuple

from sqlalchemy import bindparam, case, func, select

from bot.services.core.transaction import Tx
from bot.services.play.hands import HandStatus
from bot.services.play.tables import Phase
from bot.storage.prepared import Prepared
from bot.storage.schema import hand_seats, hands, sitters, tables

MOST_TABLES = 50


class Rivalry(NamedTuple):
    """At their latest tables together: how often each finished ahead of the other."""

    won: int = 0
    lost: int = 0
    level: int = 0


_MINE, _THEIRS = sitters.alias("mine"), sitters.alias("theirs")
_SHARED = (
    select(_MINE.c.table_id)
    .join(_THEIRS, _THEIRS.c.table_id == _MINE.c.table_id)
    .join(tables, tables.c.id == _MINE.c.table_id)
    .where(_MINE.c.member_id == bindparam("me"), _THEIRS.c.member_id == bindparam("them"))
    .where(tables.c.phase == Phase.CLOSED, tables.c.book.is_not(None), tables.c.hand_number > 0)
    .order_by(_MINE.c.table_id.desc())
    .limit(MOST_TABLES)
)
_IS_MINE = hand_seats.c.member_id == bindparam("me")
_MARGINS = Prepared(
    select(func.sum(case((_IS_MINE, hand_seats.c.payoff), else_=-hand_seats.c.payoff)).label("by"))
    .select_from(hands.join(hand_seats))
    .where(hands.c.table_id.in_(_SHARED), hands.c.for_chips, hands.c.status == HandStatus.SETTLED)
    # The addition keeps the planner off the members' index, which has every hand that they played.
    .where((hand_seats.c.member_id + 0).in_([bindparam("me"), bindparam("them")]))
    .group_by(hands.c.table_id)
    .having(func.count(hand_seats.c.member_id.distinct()) == 2)
)


def between(tx: Tx, member_id: int, rival_id: int) -> Rivalry:
    margins = [margin for (margin,) in tx.rows(_MARGINS, {"me": member_id, "them": rival_id})]
    return Rivalry(sum(by > 0 for by in margins), sum(by < 0 for by in margins), margins.count(0))
