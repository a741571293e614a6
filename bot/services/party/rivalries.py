"""How two members have done against each other. It is read from their hands, so a void counts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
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


_COUNTS = (tables.c.phase == Phase.CLOSED) & tables.c.book.is_not(None) & (tables.c.hand_number > 0)
_MINE, _THEIRS = sitters.alias("mine"), sitters.alias("theirs")
_SHARED = (
    select(_MINE.c.table_id)
    .join(_THEIRS, _THEIRS.c.table_id == _MINE.c.table_id)
    .join(tables, tables.c.id == _MINE.c.table_id)
    .where(_MINE.c.member_id == bindparam("me"), _THEIRS.c.member_id == bindparam("them"))
    .where(_COUNTS)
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
_LATEST = (
    select(_MINE.c.table_id)
    .join(tables, tables.c.id == _MINE.c.table_id)
    .where(_MINE.c.member_id == bindparam("me"), _COUNTS)
    .order_by(_MINE.c.table_id.desc())
    .limit(MOST_TABLES)
)
_NETS = Prepared(
    select(hands.c.table_id, hand_seats.c.member_id, func.sum(hand_seats.c.payoff).label("net"))
    .select_from(hands.join(hand_seats))
    .where(hands.c.table_id.in_(_LATEST), hands.c.for_chips, hands.c.status == HandStatus.SETTLED)
    .group_by(hands.c.table_id, hand_seats.c.member_id)
)


def between(tx: Tx, member_id: int, rival_id: int) -> Rivalry:
    return _score([margin for (margin,) in tx.rows(_MARGINS, {"me": member_id, "them": rival_id})])


def closest(tx: Tx, member_id: int, out: Collection[int]) -> int | None:
    """Whoever has traded the most wins with a member lately, or else has met them most."""
    nets = tx.rows(_NETS, {"me": member_id})
    own = {table: net for table, who, net in nets if who == member_id}
    margins = defaultdict(list)
    for table, who, net in nets:
        if table in own and who not in (None, member_id) and who not in out:
            margins[who].append(own[table] - net)

    def closeness(who: int) -> tuple[int, ...]:
        won, lost, level = _score(margins[who])
        return min(won, lost), won + lost + level, -abs(sum(margins[who])), who

    return max(margins, key=closeness, default=None)


def _score(margins: Sequence[int]) -> Rivalry:
    return Rivalry(sum(by > 0 for by in margins), sum(by < 0 for by in margins), margins.count(0))
