"""After the bot is removed from a server: play there stops, and in time its data goes."""

from collections.abc import Collection

from sqlalchemy import bindparam, delete, func, select

from bot.services.core.shards import EVERY_SERVER, Shards
from bot.services.core.transaction import Tx, lengthy
from bot.services.core.when import DAY
from bot.services.nights import nights
from bot.services.nights.nights import Stage
from bot.services.people.members import TERMINAL_GUILD
from bot.services.play import dealer
from bot.services.play.tables import Ending
from bot.services.privacy import purge, strays
from bot.storage.schema import guilds, members, tables
from bot.storage.schema.contests import nights as night_rows
from bot.storage.schema.servers import departures

DUE = select(departures.c.guild_id).where(
    departures.c.due_at <= bindparam("now"), departures.c.guild_id.not_in(purge.DUE)
)


@lengthy
def removed(tx: Tx, guild_id: int, days: int) -> None:
    strays.start_clocks(tx, days * DAY)
    if guild_id != TERMINAL_GUILD and tx.run(select(guilds).filter_by(id=guild_id)).first():
        _depart(tx, guild_id, days)


def present(tx: Tx, guild_ids: Collection[int]) -> set[int]:
    """Calls off the deletion of these servers, unless it has begun. Returns those that are back."""
    back = _leaving(tx).intersection(guild_ids)
    for guild_id in back:
        tx.run(delete(departures).filter_by(guild_id=guild_id))
    return back


@lengthy
def reconcile(tx: Tx, guild_ids: Collection[int], days: int, shards: Shards = EVERY_SERVER) -> None:
    """Finds removals made while the bot was down."""
    present(tx, guild_ids)
    strays.start_clocks(tx, days * DAY)
    for guild_id in set(tx.run(select(guilds.c.id)).scalars()) - {*guild_ids} - _leaving(tx):
        # Of another shard's servers, Discord tells us nothing.
        if guild_id != TERMINAL_GUILD and shards.include(guild_id):
            _depart(tx, guild_id, days)


@lengthy
def delete_if_due(tx: Tx, guild_id: int) -> bool:
    """Begins a deletion, or takes its next step. Returns whether there is more to do."""
    locked = select(guilds.c.deleting).filter_by(id=guild_id).with_for_update(key_share=True)
    if not tx.run(locked).scalar():
        due = select(departures).filter_by(guild_id=guild_id).where(departures.c.due_at <= tx.now)
        if (departure := tx.run(due.with_for_update()).first()) is None:
            return False
        last_use = tx.run(select(func.max(members.c.seen_at)).filter_by(guild_id=guild_id)).scalar()
        if last_use and last_use > departure.removed_at:
            # It was only missing from a list: the bot has been used there since.
            _schedule(tx, guild_id, last_use, departure.due_at - departure.removed_at)
            return False
        purge.begin(tx, guild_id)
    return purge.step(tx, guild_id)


def _leaving(tx: Tx) -> set[int]:
    return set(tx.run(select(departures.c.guild_id)).scalars())


def _depart(tx: Tx, guild_id: int, days: int) -> None:
    """Pauses the nights under way, which a host can resume, and refunds every other table."""
    _schedule(tx, guild_id, tx.now, days * DAY)
    under_way = select(night_rows.c.id).filter_by(guild_id=guild_id, paused=False)
    under_way = under_way.where(night_rows.c.phase.in_([Stage.CHECK_IN, Stage.PLAYING]))
    for night_id in tx.run(under_way).scalars().all():
        with nights.locked(tx, night_id) as night:
            nights.pause(tx, night)
    others = select(tables.c.id).filter_by(guild_id=guild_id, suspended=False)
    for table_id in tx.run(others.where(tables.c.due_at.is_not(None))).scalars().all():
        dealer.refund_and_close(tx, table_id, Ending.BOT_REMOVED)


def _schedule(tx: Tx, guild_id: int, since: float, seconds: float) -> None:
    tx.put(departures, {"removed_at": since, "due_at": since + seconds}, guild_id=guild_id)
