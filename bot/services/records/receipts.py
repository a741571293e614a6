"""Writes the receipt of a closed table."""

from collections.abc import Callable

from bot.services.core.transaction import Refusal, Tx
from bot.services.people.members import Member
from bot.services.play import hands, tables
from bot.services.play.hands import HandStatus
from bot.services.play.tables import Phase
from engine import options, receipt
from engine.chance import commitment
from engine.outside import check_installed
from engine.phrases import phrase


def of_table(tx: Tx, table_id: int) -> receipt.Receipt:
    table = tables.load(tx, table_id)
    check_installed(table.terms.game)
    if table.phase != Phase.CLOSED:
        raise Refusal(
            phrase("That table is still open, and its receipt would show the hands to come.")
        )
    if not tables.may_publish_secret(tx, table):
        raise Refusal(
            phrase("That table's night is still going on. Its receipt comes when the night ends.")
        )
    game, dealt = table.terms.game, hands.numbered(tx, table.id, 1, table.terms.hands)
    if any(hand.rules_version != game.rules_version for hand in dealt):
        raise Refusal(phrase("That table was played under older rules, so it cannot be replayed."))
    header = {
        "table": str(table.id),
        "game": game.key,
        "rules_version": game.rules_version,
        "options": options.values(game),
        "commitment": commitment(table.secret),
        "secret": table.secret.hex(),
        "public_values": table.public_values.split(),
    }
    entries = [
        receipt.hand_entry(
            game,
            hand.seed,
            [f"bot:{each.bot}" if each.bot else each.name or "" for each in hand.players],
            hand.replay(game).steps,
            None if hand.status == HandStatus.REFUNDED else hand.payoffs,
        )
        for hand in dealt
    ]
    return receipt.sealed(header, entries)


def for_member(
    tx: Tx, member: Member, table_id: int, can_see: Callable[[int], bool]
) -> receipt.Receipt:
    """For the table's players, and for whoever can see its channel. A lesson is private."""
    table = tables.load(tx, table_id)
    is_in_sight = not table.terms.lesson and can_see(table.channel_id or 0)
    if table.guild_id != member.guild_id or not (table.sitter(member.id) or is_in_sight):
        raise Refusal(
            phrase("A receipt is for the table's players, and for those who can see its channel.")
        )
    return of_table(tx, table.id)
