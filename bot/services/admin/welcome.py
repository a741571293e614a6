"""Greets a server that has just invited the bot."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from bot.services.core.transaction import Tx
from bot.services.people.servers import settings_of
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.privacy import retention
from bot.storage.schema import guilds


def joined(
    tx: Tx,
    guild_id: int,
    name: str,
    channel_ids: Sequence[int],
    was_away: bool = False,
    locale: str | None = None,
) -> None:
    """Posts the welcome. `channel_ids` are those where a table could be shown, best first."""
    is_back = retention.present(tx, [guild_id]) or was_away
    allowed = settings_of(tx, guild_id).channels
    usable = [each for each in channel_ids if each in allowed or not allowed]
    if not usable:
        return
    is_new = tx.add_if_new(guilds, id=guild_id, name=name, locale=locale)
    if is_new or is_back:  # Discord also announces a server again after an outage.
        outbox.detach(tx, Topic.WELCOME, guild_id)
        outbox.post(tx, Topic.WELCOME, guild_id, guild_id, usable[0])


def strangers_among(tx: Tx, guild_ids: Collection[int]) -> set[int]:
    return set(guild_ids).difference(tx.run(select(guilds.c.id)).scalars())
