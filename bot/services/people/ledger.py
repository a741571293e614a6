"""Double-entry chips. Nothing else writes a balance or a transfer."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import bindparam, select, update

from bot.services.core.transaction import Refusal, Tx
from bot.storage.prepared import Prepared
from bot.storage.schema import accounts, transfers
from engine.phrases import phrase

# Far enough below 2^63 that no sum of balances can overflow.
LARGEST_TRANSFER = 1_000_000_000
BOOK_COLUMNS = (transfers.c.book, accounts.c.book)
"""Where a book's rows are, for deleting it whole. It sums to zero, so the rest still balance."""


class Account(NamedTuple):
    kind: str
    owner: int = 0


HOUSE = Account("house")
MINT = Account("mint")


def wallet(member_id: int) -> Account:
    return Account("member", member_id)


def escrow(table_id: int) -> Account:
    return Account("escrow", table_id)


def guild_book(guild_id: int) -> str:
    return f"guild:{guild_id}"


def contest_book(contest_id: int) -> str:
    return f"contest:{contest_id}"


class Transfer(NamedTuple):
    source: Account
    target: Account
    amount: int


_RECORD = Prepared.upsert(
    transfers, lambda add: add.on_conflict_do_nothing().returning(transfers.c.key)
)
_OPEN = Prepared.upsert(accounts, lambda add: add.on_conflict_do_nothing())
_ADD = Prepared(
    update(accounts)
    .where(
        accounts.c.book == bindparam("in_book"),
        accounts.c.kind == bindparam("of_kind"),
        accounts.c.owner == bindparam("of_owner"),
    )
    .values(balance=accounts.c.balance + bindparam("change"))
)
_WALLET = select(accounts.c.balance).filter_by(
    book=bindparam("book"), kind="member", owner=bindparam("of")
)
_BALANCE, _LOCKED_BALANCE = Prepared(_WALLET), Prepared(_WALLET.with_for_update())


def post(tx: Tx, book: str, wanted: Mapping[str, Transfer]) -> bool:
    """Makes each transfer whose key is new, and says whether there was one.

    A key is made from the transfer's cause, so a repeat does nothing. The store itself refuses
    an overdraft, which undoes the transaction.
    """
    if any(transfer.amount > LARGEST_TRANSFER for transfer in wanted.values()):
        raise Refusal(
            phrase(
                "At most {largest_transfer:,} chips can move at once.",
                largest_transfer=LARGEST_TRANSFER,
            )
        )
    rows = [
        {
            "key": key,
            "book": book,
            "source_kind": source.kind,
            "source_owner": source.owner,
            "target_kind": target.kind,
            "target_owner": target.owner,
            "amount": amount,
            "made_at": tx.now,
        }
        for key, (source, target, amount) in wanted.items()
        if amount
    ]
    changes: Counter[Account] = Counter()
    for (key,) in tx.rows(_RECORD, *rows):
        changes[wanted[key].source] -= wanted[key].amount
        changes[wanted[key].target] += wanted[key].amount
    if not changes:
        return False
    # One order for everyone, so that two writers cannot deadlock. Wallets may be locked already.
    ordered = sorted(changes, key=lambda account: (account.kind != "member", account))
    tx.rows(
        _OPEN,
        *[{"book": book, "kind": kind, "owner": owner, "balance": 0} for kind, owner in ordered],
    )
    tx.rows(
        _ADD,
        *[
            {"in_book": book, "of_kind": each.kind, "of_owner": each.owner, "change": changes[each]}
            for each in ordered
        ],
    )
    return True


def balance(tx: Tx, book: str, member_id: int) -> int:
    return sum(chips for (chips,) in tx.rows(_BALANCE, {"book": book, "of": member_id}))


def locked_balance(tx: Tx, book: str, member_id: int) -> int:
    """Reads a balance and locks it, so that nobody can spend it before this transaction ends."""
    return sum(chips for (chips,) in tx.rows(_LOCKED_BALANCE, {"book": book, "of": member_id}))
