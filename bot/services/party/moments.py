"""The latest hand that had a story, for those who are watching a table or a round."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, exists, select

from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.core.wording import restored
from bot.services.play.hands import HandStatus, Player
from bot.services.play.tables import Phase
from bot.storage.prepared import Prepared
from bot.storage.schema import hand_seats, hands, members, tables
from bot.storage.schema.servers import bars

IS_TOLD = (
    tables.c.nudge_at.is_(None)
    | (tables.c.phase == Phase.HAND)
    | (hands.c.number < tables.c.hand_number)
)
"""Whether a settled hand's result is out, rather than held back for a drum roll."""


class Moment(NamedTuple):
    number: int
    headline: str
    hero: Player | None


def _latest(among: ColumnElement[bool]) -> Prepared:
    is_hero = (hand_seats.c.hand_id == hands.c.id) & (hand_seats.c.seat == hands.c.hero)
    return Prepared(
        select(hands.c.number, hands.c.headline, hands.c.hero, members.c.name)
        .add_columns(hand_seats.c.member_id, hand_seats.c.bot, hand_seats.c.bot_number)
        .select_from(hands.join(tables).outerjoin(hand_seats, is_hero))
        .outerjoin(members, members.c.id == hand_seats.c.member_id)
        .where(among, hands.c.headline.is_not(None), hands.c.status == HandStatus.SETTLED)
        .where(
            IS_TOLD, members.c.left_at.is_(None), ~exists().where(bars.c.member_id == members.c.id)
        )
        .order_by(hands.c.ended_at.desc(), hands.c.id.desc())
        .limit(1)
    )


_AT_TABLE = _latest(tables.c.id == bindparam("id"))
_IN_CONTEST = _latest(tables.c.contest_id == bindparam("id"))


def at_table(tx: Tx, table_id: int) -> Moment | None:
    return next(map(_moment, tx.rows(_AT_TABLE, {"id": table_id})), None)


def in_contest(tx: Tx, contest_id: int) -> Moment | None:
    return next(map(_moment, tx.rows(_IN_CONTEST, {"id": contest_id})), None)


def _moment(row: Any) -> Moment:
    return Moment(
        row.number, restored(row.headline), None if row.hero is None else from_row(Player, row)
    )
