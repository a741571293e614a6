"""Refunds and closes tables whose game came from a package that has since been removed."""

from sqlalchemy import select

from bot.services.core.shards import Shards
from bot.services.core.transaction import Tx, lengthy
from bot.services.people.members import TERMINAL_GUILD
from bot.services.play import dealer
from bot.services.play.tables import Ending, Phase
from bot.storage.schema import tables
from engine.games import GAMES


@lengthy
def close_tables(tx: Tx, shards: Shards | None) -> None:
    """Closes those on the shards, or with None the terminal's, which may have other packages."""
    each = tables.c
    ours = each.due_at.is_not(None) if shards else each.guild_id == TERMINAL_GUILD
    lost = select(each.id, each.guild_id).where(ours, each.game.not_in(list(GAMES)))
    for table_id, guild_id in tx.run(lost.where(each.phase != Phase.CLOSED)).all():
        if shards is None or shards.include(guild_id):
            dealer.refund_and_close(tx, table_id, Ending.UNINSTALLED)
