"""Mends a server's settings and events after a channel or a role that they name is deleted.

`others` are always the channels that the bot could post in instead, best first.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, select, update

from bot.services.core import outbox
from bot.services.core.outbox import Topic
from bot.services.core.transaction import Tx
from bot.services.people import moderator_log, servers
from bot.services.play import tables
from bot.services.seasons.calendar import Season
from bot.storage import schema
from bot.storage.schema import bulletins
from bot.storage.schema.contests import nights, queue, queue_calls
from bot.storage.schema.rounds import open_rounds
from bot.storage.schema.seasons import seasons
from bot.storage.schema.servers import passes, settings
from engine.phrases import joined, listed, phrase

_COMING_NIGHT, _OPEN_SEASON = nights.c.due_at.is_not(None), seasons.c.closed_at.is_(None)


class Named(NamedTuple):
    channel_ids: set[int]
    role_ids: set[int]


def named_by_server(tx: Tx) -> dict[int, Named]:
    """The channels and roles that each server relies on."""
    found: dict[int, Named] = defaultdict(lambda: Named(set(), set()))
    for row in tx.run(select(settings)):
        found[row.guild_id].channel_ids.update(map(int, (row.channels or "").split()))
        found[row.guild_id].channel_ids.update(filter(None, [row.daily_channel]))
        found[row.guild_id].role_ids.update(filter(None, [row.role_id]))
    for row in tx.run(select(seasons).where(_OPEN_SEASON)):
        found[row.guild_id].channel_ids.add(row.channel_id)
        found[row.guild_id].role_ids.update(filter(None, [row.role_id]))
    for row in tx.run(select(nights).where(_COMING_NIGHT)):
        found[row.guild_id].channel_ids.add(row.channel_id)
        found[row.guild_id].role_ids.update(filter(None, [row.role_id]))
    return dict(found)


def channel_gone(tx: Tx, guild_id: int, channel_id: int, others: Sequence[int]) -> bool:
    """Drops the channel from the list, and moves what was in it. False if there is nowhere to."""
    changes, chosen = [], servers.settings_of(tx, guild_id)
    if channel_id == chosen.daily_channel:
        servers.save(tx, guild_id, {"daily_channel": None})
        changes.append(phrase("stopped the daily card, whose channel was deleted"))
    if channel_id in chosen.channels:
        kept = [str(each) for each in chosen.channels if each != channel_id]
        servers.save(tx, guild_id, {"channels": " ".join(kept)})
        changes.append(
            phrase("took a deleted channel off the list in `/admin channels`")
            if kept
            else phrase(
                "took a deleted channel off the list in `/admin channels`, so games may now be "
                "played anywhere"
            )
        )
    home = _home(tx, guild_id, [each for each in others if each != channel_id])
    if home and (moved := _move(tx, guild_id, channel_id, home)):
        changes.append(
            phrase(
                "moved {events} from a deleted channel to <#{home}>",
                events=joined(", ", moved),
                home=home,
            )
        )
    _tell(tx, guild_id, home, changes)
    return home is not None


def role_gone(tx: Tx, guild_id: int, role_id: int, others: Sequence[int]) -> None:
    changes = []
    if servers.settings_of(tx, guild_id).role_id == role_id:
        servers.save(tx, guild_id, {"role_id": None})
        tx.run(delete(passes).filter_by(guild_id=guild_id))
        changes.append(
            phrase("took a deleted role out of `/admin gates`, so playing now needs none")
        )
    its = update(seasons).filter_by(guild_id=guild_id, role_id=role_id).where(_OPEN_SEASON)
    for (number,) in tx.run(its.values(role_id=None).returning(seasons.c.number)).all():
        changes.append(
            phrase("dropped the deleted role for the champion of season {number}", number=number)
        )
    pinging = update(nights).filter_by(guild_id=guild_id, role_id=role_id).where(_COMING_NIGHT)
    for (night_id,) in tx.run(pinging.values(role_id=None).returning(nights.c.id)).all():
        outbox.correct(tx, Topic.SCOREBOARD, night_id)
        changes.append(
            phrase("dropped the deleted role that game night {number} would ping", number=night_id)
        )
    _tell(tx, guild_id, _home(tx, guild_id, others), changes)


def _home(tx: Tx, guild_id: int, others: Sequence[int]) -> int | None:
    allowed = servers.settings_of(tx, guild_id).channels
    return min(others, key=lambda each: each not in allowed, default=None)


def _move(tx: Tx, guild_id: int, channel_id: int, home: int) -> list[str]:
    """Moves the events, and the bulletins yet to be sent. Returns the events' names."""
    there, here = {"guild_id": guild_id, "channel_id": channel_id}, {"channel_id": home}
    unsent = bulletins.c.shown_revision < bulletins.c.revision
    tx.run(update(bulletins).filter_by(**there).where(unsent).values(message_id=None, **here))
    for table in (queue, queue_calls, open_rounds):
        tx.run(update(table).filter_by(**there).values(here))
    each = schema.tables.c
    contested = update(schema.tables).filter_by(**there, is_public=False)
    contested = contested.where(each.contest_id.is_not(None), each.due_at.is_not(None))
    for (table_id,) in tx.run(contested.values(here).returning(each.id)).all():
        tables.touch(tx, table_id)
    moved = []
    coming = update(nights).filter_by(**there).where(_COMING_NIGHT).values(threads=None, **here)
    for (night_id,) in tx.run(coming.returning(nights.c.id)).all():
        outbox.post(tx, Topic.SCOREBOARD, night_id, guild_id, home)
        moved.append(phrase("game night {number}", number=night_id))
    running = update(seasons).filter_by(**there).where(_OPEN_SEASON).values(here)
    return moved + [Season.of(row).name for row in tx.run(running.returning(seasons)).all()]


def _tell(tx: Tx, guild_id: int, channel_id: int | None, changes: list[str]) -> None:
    if changes:
        entry_id = moderator_log.record_repair(tx, guild_id, listed(changes))
        if channel_id:
            outbox.post(tx, Topic.NOTICE, entry_id, guild_id, channel_id)
