"""Moves a hand's chips: into escrow at the deal, and out of it at the end."""

from bot.services.core.transaction import Tx
from bot.services.people import ledger
from bot.services.people.ledger import Transfer
from bot.services.play import hands, totals
from bot.services.play.hands import Hand, HandStatus, Player
from bot.services.play.tables import Table
from engine.game import Result


def to_escrow(tx: Tx, table: Table, hand: Hand) -> None:
    """Holds each seat's whole stake: holding only the bet would show it in the balance."""
    if table.book and hand.for_chips:
        held = {
            f"stake:{hand.id}:{seat}": Transfer(_purse(player), ledger.escrow(table.id), hand.stake)
            for seat, player in enumerate(hand.players)
        }
        ledger.post(tx, table.book, held)


def settle(tx: Tx, table: Table, hand: Hand, result: Result) -> None:
    hands.finish(tx, hand, HandStatus.SETTLED, result.payoffs, result.house)
    _release(tx, table.book, hand)
    if table.book == ledger.guild_book(table.guild_id):
        totals.count(tx, table.guild_id, table.terms.game.key, hand)


def refund(tx: Tx, book: str | None, hand: Hand) -> None:
    hands.finish(tx, hand, HandStatus.REFUNDED, [0] * len(hand.players), 0)
    _release(tx, book, hand)


def _release(tx: Tx, book: str | None, hand: Hand) -> None:
    """Pays a hand's escrow out. A payout and a refund share their keys, so no hand gets both."""
    if book and hand.for_chips:
        escrow = ledger.escrow(hand.table_id)
        paid = {
            f"payout:{hand.id}:{seat}": Transfer(escrow, _purse(player), hand.stake + payoff)
            for seat, (player, payoff) in enumerate(zip(hand.players, hand.payoffs, strict=True))
        }
        paid[f"payout:{hand.id}:house"] = Transfer(escrow, ledger.HOUSE, hand.house or 0)
        ledger.post(tx, book, paid)


def _purse(player: Player) -> ledger.Account:
    return ledger.HOUSE if player.member_id is None else ledger.wallet(player.member_id)
