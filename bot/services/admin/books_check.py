"""Checks the books against the transfers, and the transfers against the hands.

A server that is being deleted is passed over, since only part of it is left.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Select, Text, cast, func, select, union_all

from bot.services.core.transaction import Tx
from bot.services.play.hands import HandStatus
from bot.services.play.tables import Phase
from bot.services.play.totals import ALL_GAMES
from bot.services.privacy import purge
from bot.storage.schema import accounts, guilds, hand_seats, hands, tables, totals, transfers
from bot.storage.schema.contests import contests

Sums = Counter[tuple[Any, ...]]

_BOOKS_GOING = union_all(
    select("guild:" + cast(guilds.c.id, Text)).where(guilds.c.deleting),
    select("contest:" + cast(contests.c.id, Text)).where(contests.c.guild_id.in_(purge.DUE)),
)
_KEPT_ACCOUNT = accounts.c.book.not_in(_BOOKS_GOING)
_AT_KEPT_TABLE = (tables.c.id == hands.c.table_id) & tables.c.guild_id.not_in(purge.DUE)
_SEATS = hand_seats.join(hands).join(tables, _AT_KEPT_TABLE)
_OPEN = hands.c.status == HandStatus.OPEN
_VOID = hands.c.status == HandStatus.VOID


def faults(tx: Tx) -> list[str]:
    """Lists what is wrong with the books. No fault names a hand's cards or moves."""
    return [*_ledger(tx), *_escrows(tx), *_hands(tx), *_winnings(tx), *_voids(tx), *_boards(tx)]


def _sums(tx: Tx, amount: Any, *by: Any, source: Any = None, only: Any = True) -> Sums:
    query: Select[Any] = select(*by, func.sum(amount)).where(only).group_by(*by)
    rows = tx.run(query if source is None else query.select_from(source))
    return Counter({tuple(row[:-1]): int(row[-1] or 0) for row in rows})


def _differences(found: Sums, expected: Sums) -> Iterator[tuple[tuple[Any, ...], int, int]]:
    for key in sorted(found.keys() | expected.keys()):
        if found[key] != expected[key]:
            yield key, found[key], expected[key]


def _received(tx: Tx, only: Any = True) -> Sums:
    """What each account has been sent, less what it has sent."""
    each, only = transfers.c, transfers.c.book.not_in(_BOOKS_GOING) & only
    net = _sums(tx, each.amount, each.book, each.target_kind, each.target_owner, only=only)
    net.subtract(_sums(tx, each.amount, each.book, each.source_kind, each.source_owner, only=only))
    return net


def _received_by_members(tx: Tx, only: Any) -> Sums:
    """By book and member."""
    moved = _received(tx, only).items()
    return Counter({(book, owner): net for (book, kind, owner), net in moved if kind == "member"})


def _ledger(tx: Tx) -> Iterator[str]:
    each = accounts.c
    books = _sums(tx, each.balance, each.book, only=_KEPT_ACCOUNT)
    for (book,), total, _ in _differences(books, Counter()):
        yield f"The balances of {book} sum to {total}, not 0."
    balances = _sums(tx, each.balance, each.book, each.kind, each.owner, only=_KEPT_ACCOUNT)
    for (book, kind, owner), balance, expected in _differences(balances, _received(tx)):
        yield f"{book} {kind} {owner} holds {balance}, but its transfers come to {expected}."
    for (book, kind, owner), balance in balances.items():
        if balance < 0 and kind not in ("house", "mint"):
            yield f"{book} {kind} {owner} is overdrawn: {balance}."


def _escrows(tx: Tx) -> Iterator[str]:
    escrows = _KEPT_ACCOUNT & (accounts.c.kind == "escrow")
    held = _sums(tx, accounts.c.balance, accounts.c.owner, only=escrows)
    for_chips = _OPEN & hands.c.for_chips
    staked = _sums(tx, hands.c.stake, tables.c.id, source=_SEATS, only=for_chips)
    for (table_id,), balance, expected in _differences(held, staked):
        yield f"Table {table_id} has {balance} in escrow, but {expected} at stake."


def _hands(tx: Tx) -> Iterator[str]:
    total = func.coalesce(func.sum(hand_seats.c.payoff), 0) + func.coalesce(hands.c.house, 0)
    each_hand = select(hands.c.id).select_from(_SEATS).group_by(hands.c.id)
    for hand_id in tx.run(each_hand.having(total != 0)).scalars():
        yield f"The payoffs of hand {hand_id} do not sum to 0."
    for hand_id in tx.run(each_hand.where(hand_seats.c.payoff < -hands.c.stake)).scalars():
        yield f"A seat lost more than its stake in hand {hand_id}."
    stranded = select(hands.c.id).join_from(hands, tables, _AT_KEPT_TABLE).where(_OPEN)
    for hand_id in tx.run(stranded.where(tables.c.phase == Phase.CLOSED)).scalars():
        yield f"Hand {hand_id} is unsettled at a closed table."


def _winnings(tx: Tx) -> Iterator[str]:
    through_escrow = (transfers.c.source_kind == "escrow") | (transfers.c.target_kind == "escrow")
    paid = _received_by_members(tx, through_escrow)
    by = (tables.c.book, hand_seats.c.member_id)
    for_chips = hands.c.for_chips & hand_seats.c.member_id.is_not(None)
    owed = _sums(tx, hand_seats.c.payoff, *by, source=_SEATS, only=for_chips)
    owed.subtract(_sums(tx, hands.c.stake, *by, source=_SEATS, only=for_chips & _OPEN))
    for (book, member_id), got, expected in _differences(paid, owed):
        yield f"{book} member {member_id} was paid {got} for hands that come to {expected}."


def _voids(tx: Tx) -> Iterator[str]:
    undone = _received_by_members(tx, transfers.c.key.startswith("void:"))
    by = (tables.c.book, hand_seats.c.member_id)
    voided = _VOID & hand_seats.c.member_id.is_not(None)
    owed = _sums(tx, -hand_seats.c.payoff, *by, source=_SEATS, only=voided)
    for (book, member_id), got, expected in _differences(undone, owed):
        yield f"{book} member {member_id} got {got} for void hands that come to {expected}."


def _boards(tx: Tx) -> Iterator[str]:
    overall = (totals.c.period == "all") & (totals.c.game == ALL_GAMES)
    kept = totals.c.guild_id.not_in(purge.DUE)
    shown = _sums(tx, totals.c.net, totals.c.member_id, only=overall & kept)
    counted = tables.c.book.startswith("guild:") & hand_seats.c.member_id.is_not(None) & ~_VOID
    won = _sums(tx, hand_seats.c.payoff, hand_seats.c.member_id, source=_SEATS, only=counted)
    for (member_id,), net, expected in _differences(shown, won):
        yield f"Member {member_id} has {net} on the boards, but their hands come to {expected}."
