"""Writes the receipt of a closed table."""

from collections.abc import Callable

from sqlalchemy import select

from bot.services.core.transaction import Refusal, Tx
from bot.services.people.members import Member
from bot.services.play import hands, tables
from bot.services.play.hands import HandStatus
from bot.services.play.tables import Phase
from bot.storage import schema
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
    tx: Tx,
    member: Member,
    table_id: int | None,
    can_see: Callable[[int], bool],
) -> receipt.Receipt:
    """The receipt of a table in the member's server: by default, their own latest."""
    columns = schema.tables.c
    query = select(columns.id).where(columns.guild_id == member.guild_id)
    sat_at = select(schema.sitters.c.table_id).filter_by(member_id=member.id)
    if table_id is None:
        query = query.where(
            columns.id.in_(sat_at), columns.phase == Phase.CLOSED, columns.hand_number > 0
        )
    else:  # Someone else's lesson is private.
        query = query.where(
            columns.id == table_id, columns.lesson.is_(None) | columns.id.in_(sat_at)
        )
    found = tx.run(query.order_by(columns.id.desc()).limit(1)).scalar()
    table = tables.load(tx, found) if found else None
    if table is None or not (table.sitter(member.id) or can_see(table.channel_id or 0)):
        raise Refusal(
            phrase("I found no such closed table in this server. Its number is in its title.")
        )
    return of_table(tx, table.id)
