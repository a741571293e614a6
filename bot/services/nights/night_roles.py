"""The roles that a night pings: the one that its host named, and the one that the bot made."""

from sqlalchemy import update

from bot.services.core.transaction import Tx
from bot.services.nights.nights import Night
from bot.services.people.servers import settings_of
from bot.storage.schema.servers import settings


def to_ping(tx: Tx, night: Night) -> list[int]:
    own = settings_of(tx, night.guild_id).notify_role_id if night.notifies else None
    return list(dict.fromkeys(filter(None, [night.role_id, own])))


def adopt(tx: Tx, guild_id: int, role_id: int, instead_of: int | None) -> bool:
    """Stores a role that the bot has just made. False if another press made one first."""
    tx.add_if_new(settings, guild_id=guild_id)
    unchanged = update(settings).filter_by(guild_id=guild_id, notify_role_id=instead_of)
    return bool(tx.run(unchanged.values(notify_role_id=role_id)).rowcount)
