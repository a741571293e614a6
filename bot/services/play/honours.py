"""The awards and promises that a profile shows. Practice and warm-ups leave none."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select

from bot.services.core.transaction import Tx
from bot.services.core.wording import restored, stored
from bot.services.play import highlights
from bot.services.play.hands import Hand
from bot.services.play.tables import Table
from bot.storage.prepared import Prepared
from bot.storage.schema import awards, hands, promises, tables
from bot.storage.schema.contests import contests
from engine.game import View

_ADD_AWARD, _ADD_PROMISE = Prepared(insert(awards)), Prepared(insert(promises))


class Honours(NamedTuple):
    awards: dict[str, int]
    """How often each title was won, the commonest first."""
    promises_kept: int
    promises_made: int


def count_promises(tx: Tx, table: Table, hand: Hand, shown: View) -> None:
    """`shown` is the public's view of the finished hand."""
    rows = [
        {"hand_id": hand.id, "member_id": hand.players[seat].member_id, "is_kept": is_kept}
        for seat, is_kept in table.terms.game.kept_promises(shown).items()
        if hand.players[seat].member_id
    ]
    if hand.for_chips and rows:
        tx.rows(_ADD_PROMISE, *rows)


def keep_awards(tx: Tx, table: Table) -> None:
    """Stores a closing table's awards, but for those of bots and of people who have erased."""
    if table.book and table.hand_number > table.warm_up:
        rows = [
            {"table_id": table.id, "title": stored(title), "member_id": who.member_id}
            for title, who, _ in highlights.summary(tx, table).awards
            if who.user
        ]
        if rows:
            tx.rows(_ADD_AWARD, *rows)


def revise_awards(tx: Tx, table: Table) -> None:
    """Gives a closed table's awards again, after one of its hands has changed."""
    tx.run(delete(awards).filter_by(table_id=table.id))
    if not tx.run(select(contests.c.is_void).filter_by(id=table.contest_id)).scalar():
        keep_awards(tx, table)


def void_hand(tx: Tx, table: Table, hand: Hand) -> None:
    tx.run(delete(promises).filter_by(hand_id=hand.id))
    revise_awards(tx, table)


def void_contests(tx: Tx, contest_ids: Sequence[int]) -> None:
    their_tables = select(tables.c.id).where(tables.c.contest_id.in_(contest_ids))
    their_hands = select(hands.c.id).where(hands.c.table_id.in_(their_tables))
    tx.run(delete(awards).where(awards.c.table_id.in_(their_tables)))
    tx.run(delete(promises).where(promises.c.hand_id.in_(their_hands)))


def of_member(tx: Tx, member_id: int) -> Honours:
    won = select(awards.c.title, func.count()).filter_by(member_id=member_id)
    won = won.group_by(awards.c.title).order_by(func.count().desc(), awards.c.title)
    made = select(func.count().filter(promises.c.is_kept), func.count())
    return Honours(
        {restored(title): times for title, times in tx.run(won)},
        *tx.run(made.where(promises.c.member_id == member_id)).one(),
    )
