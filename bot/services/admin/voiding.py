"""Undoing a result. A void hand keeps its moves and payoffs, so that its receipt still verifies."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import select, update

from bot.services.core.transaction import Refusal, Tx, lengthy
from bot.services.events import scoreboards
from bot.services.people import ledger, moderator_log, servers
from bot.services.people.ledger import HOUSE, Transfer
from bot.services.people.members import Caller
from bot.services.people.moderator_log import Deed, Entry
from bot.services.play import hands, totals
from bot.services.play.hands import Hand, HandStatus
from bot.services.play.tables import Phase
from bot.services.seasons import matches
from bot.storage import schema
from engine.phrases import phrase


def void_hand(tx: Tx, caller: Caller, table_id: int, number: int, reason: str) -> Entry:
    by = moderator_log.moderator(tx, caller)
    table = tx.run(select(schema.tables).filter_by(id=table_id, guild_id=by.guild_id)).first()
    if table is None:
        raise Refusal(
            phrase(
                "There is no table {table_id} in this server. Its number is in its title.",
                table_id=table_id,
            )
        )
    if table.contest_id:
        raise Refusal(
            phrase(
                "That table was part of match {contest_id}, which is scored as a whole. If it was "
                "ranked, use `/admin void-match match:{contest_id}`.",
                contest_id=table.contest_id,
            )
        )
    if table.book is None:
        raise Refusal(
            phrase("That was a practice table, so there are no chips or results to undo.")
        )
    if table.phase != Phase.CLOSED:
        raise Refusal(
            phrase(
                "That table is still open. Close it first: `/table end table:{table_id}`.",
                table_id=table_id,
            )
        )
    if not 1 <= number <= table.hand_number:
        raise Refusal(
            phrase(
                "Table {table_id} has no hand {number}: it dealt {hand_number}.",
                table_id=table_id,
                number=number,
                hand_number=table.hand_number,
            )
        )
    (hand,) = hands.numbered(tx, table_id, number)
    settled = update(schema.hands).filter_by(id=hand.id, status=HandStatus.SETTLED)
    if not tx.run(settled.values(status=HandStatus.VOID)).rowcount:
        raise Refusal(phrase("That hand has been voided or refunded already."))
    shortfall = _pay_back(tx, table.book, hand)
    _uncount(tx, by.guild_id, table.game, hand)
    detail = phrase("hand {hand} of table {table}", hand=number, table=table_id)
    if shortfall:
        detail = phrase(
            "{hand} (the house covered {chips:,} already spent)", hand=detail, chips=shortfall
        )
    return moderator_log.record(tx, by, Deed.VOID, reason, detail)


@lengthy
def void_match(tx: Tx, caller: Caller, match_id: int, reason: str) -> Entry:
    by = moderator_log.moderator(tx, caller)
    matches.void_match(tx, by.guild_id, match_id)
    scoreboards.correct_posts(tx, match_id)
    return moderator_log.record(
        tx, by, Deed.VOID, reason, phrase("match {number}", number=match_id)
    )


def _pay_back(tx: Tx, book: str, hand: Hand) -> int:
    """Losers are repaid in full. Returns what winners no longer had, which the house makes up."""
    wanted, shortfall = {}, 0
    for seat, (player, payoff) in enumerate(zip(hand.players, hand.payoffs, strict=True)):
        if player.member_id is None:
            continue  # A bot's chips are the house's own.
        wallet = ledger.wallet(player.member_id)
        ends = (wallet, HOUSE) if payoff > 0 else (HOUSE, wallet)
        spent = max(0, payoff - ledger.locked_balance(tx, book, player.member_id))
        wanted[f"void:{hand.id}:{seat}"] = Transfer(*ends, abs(payoff))
        wanted[f"cover:{hand.id}:{seat}"] = Transfer(HOUSE, wallet, spent)
        shortfall += spent
    ledger.post(tx, book, wanted)
    return shortfall


def _uncount(tx: Tx, guild_id: int, game: str, hand: Hand) -> None:
    assert hand.ended_at is not None
    # It was counted under its date in the zone of the time, which may have changed since.
    then = datetime.fromtimestamp(hand.ended_at, servers.zone_at(tx, guild_id, hand.ended_at))
    same_date = then.replace(hour=12, tzinfo=servers.settings_of(tx, guild_id).timezone)
    totals.count(tx, guild_id, game, replace(hand, ended_at=same_date.timestamp()), times=-1)
