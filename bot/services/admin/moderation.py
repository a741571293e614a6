"""What a moderator can do to a member: grant, take, bar and unbar."""

from typing import NamedTuple

from sqlalchemy import delete, select

from bot.services.core.transaction import Refusal, Tx
from bot.services.people import ledger, moderator_log
from bot.services.people.members import Caller, Member, member_named
from bot.services.people.moderator_log import Deed, Entry
from bot.services.play import seating, tables
from bot.services.privacy import withdrawal
from bot.storage.schema.contests import nights
from bot.storage.schema.servers import bars
from engine import amounts
from engine.options import MOST_CHIPS
from engine.phrases import phrase
from engine.reading import number_between, slug


class Target(NamedTuple):
    user: str
    name: str
    is_bot: bool = False
    username: str | None = None


def grant(tx: Tx, caller: Caller, target: Target, amount: str, reason: str) -> Entry:
    by, member = moderator_and_member(tx, caller, target)
    chips = number_between("amount", amount, 1, MOST_CHIPS)
    _move(tx, caller, member, ledger.Transfer(ledger.MINT, ledger.wallet(member.id), chips))
    return moderator_log.record(tx, by, Deed.GRANT, reason, amounts.whole(chips), member)


def take(tx: Tx, caller: Caller, target: Target, amount: str, reason: str) -> Entry:
    """Takes chips from a wallet, up to all it holds. A hand in play keeps its escrow."""
    by, member = moderator_and_member(tx, caller, target)
    most = ledger.LARGEST_TRANSFER
    wanted = most if slug(amount) == "all" else number_between("amount", amount, 1, most)
    chips = min(wanted, ledger.locked_balance(tx, member.book, member.id))
    if not chips:
        raise Refusal(phrase("Their wallet is empty. Chips at stake in a hand cannot be taken."))
    _move(tx, caller, member, ledger.Transfer(ledger.wallet(member.id), ledger.MINT, chips))
    return moderator_log.record(tx, by, Deed.TAKE, reason, amounts.whole(chips), member)


def bar(tx: Tx, caller: Caller, target: Target, reason: str) -> Entry:
    by, member = moderator_and_member(tx, caller, target)
    if member.id == by.id:
        raise Refusal(phrase("You cannot bar yourself."))
    contested = select(nights.c.id).filter_by(guild_id=member.guild_id)
    contested = contested.where(withdrawal.has_joined(member.id, present=True))
    is_on = nights.c.finalists.is_not(None) | (nights.c.round > 0)
    for night_id in tx.run(contested.where(nights.c.due_at.is_not(None), is_on)).scalars().all():
        seating.check_impartial(tx, caller, night_id)
    with withdrawal.reconsidering(tx, member.guild_id, member.id):
        if not tx.add_if_new(bars, member_id=member.id, guild_id=member.guild_id):
            raise Refusal(phrase("They are barred already. `/admin unbar` lifts it."))
        withdrawal.from_events(tx, member.id)
    table_id = tables.table_of(tx, target.user)
    if table_id is not None and tables.load(tx, table_id).guild_id == by.guild_id:
        seating.remove(tx, caller, table_id, target.user)
    return moderator_log.record(tx, by, Deed.BAR, reason, to=member)


def unbar(tx: Tx, caller: Caller, target: Target, reason: str) -> Entry:
    by, member = moderator_and_member(tx, caller, target)
    with withdrawal.reconsidering(tx, member.guild_id, member.id):
        if not tx.run(delete(bars).filter_by(member_id=member.id)).rowcount:
            raise Refusal(phrase("They are not barred in this server."))
    return moderator_log.record(tx, by, Deed.UNBAR, reason, to=member)


def moderator_and_member(tx: Tx, caller: Caller, target: Target) -> tuple[Member, Member]:
    by = moderator_log.moderator(tx, caller)
    if target.is_bot:
        raise Refusal(phrase("Bots have no wallet and take no seat. Choose a person."))
    return by, member_named(tx, by, target.user, target.name, target.username)


def _move(tx: Tx, caller: Caller, member: Member, transfer: ledger.Transfer) -> None:
    if not ledger.post(tx, member.book, {f"moderator:{member.id}:{caller.request_id}": transfer}):
        raise Refusal(phrase("That has been done already."))
