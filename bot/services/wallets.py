"""A member's own chips: the balance, the daily grant and the free rebuy."""

from dataclasses import dataclass

from sqlalchemy import func, select

from bot.services import ledger
from bot.services.members import Caller, Member, member_of
from bot.services.transaction import Refusal, Tx, moment
from bot.storage.schema import hand_seats, hands, sitters, tables

DAY = 86_400


@dataclass(frozen=True)
class Wallet:
    guild_id: int
    guild_name: str
    balance: int
    in_play: int
    rebuy: int
    """What a rebuy would add now."""
    daily_ready: bool
    next_day: float
    just_added: int = 0


def look(tx: Tx, caller: Caller) -> Wallet:
    return wallet_of(tx, member_of(tx, caller))


def claim_daily(tx: Tx, caller: Caller) -> Wallet:
    member = member_of(tx, caller)
    if not tx.chips.daily:
        raise Refusal("Daily chips are turned off here.")
    if not _grant(tx, member, _daily_key(tx, member), tx.chips.daily):
        turn = _next_day(tx)
        raise Refusal(
            f"You have already claimed today's chips. The next are ready {moment(turn)}: "
            f"the day turns at {moment(turn, 't')}."
        )
    return wallet_of(tx, member, just_added=tx.chips.daily)


def rebuy(tx: Tx, caller: Caller, guild_id: int | None = None) -> Wallet:
    member = member_of(tx, caller, guild_id)
    before = wallet_of(tx, member)
    if not before.rebuy:
        raise Refusal(
            f"A rebuy is for when you have under {tx.chips.rebuy:,} chips, and you have "
            f"{before.balance + before.in_play:,}, counting those in play. Try `/daily`."
        )
    added = _grant(tx, member, f"rebuy:{member.id}:{caller.request_id}", before.rebuy)
    return wallet_of(tx, member, just_added=before.rebuy if added else 0)


def wallet_of(tx: Tx, member: Member, just_added: int = 0) -> Wallet:
    balance = ledger.balance(tx, member.book, member.id)
    in_play = _in_play(tx, member)
    return Wallet(
        guild_id=member.guild_id,
        guild_name=member.guild_name,
        balance=balance,
        in_play=in_play,
        rebuy=max(0, tx.chips.rebuy - balance - in_play),
        daily_ready=not ledger.was_posted(tx, _daily_key(tx, member)),
        next_day=_next_day(tx),
        just_added=just_added,
    )


def _in_play(tx: Tx, member: Member) -> int:
    """Whole stakes, never bets, so that the figure gives no move away."""
    open_tables = (
        select(tables.c.id)
        .join(sitters)
        .where(sitters.c.member_id == member.id)
        .where(tables.c.book == member.book, tables.c.phase != "closed")
    )
    held = (
        select(func.coalesce(func.sum(hands.c.stake), 0))
        .join(hand_seats)
        .where(hands.c.table_id.in_(open_tables), hands.c.status == "open")
        .where(hand_seats.c.member_id == member.id)
    )
    return int(tx.run(held).scalar_one())


def _grant(tx: Tx, member: Member, key: str, amount: int) -> bool:
    grant = ledger.Transfer(ledger.MINT, ledger.wallet(member.id), amount)
    return ledger.post(tx, member.book, {key: grant})


def _daily_key(tx: Tx, member: Member) -> str:
    return f"daily:{member.id}:{int(tx.now // DAY)}"


def _next_day(tx: Tx) -> float:
    return (tx.now // DAY + 1) * DAY
