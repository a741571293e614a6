"""Mends a server's settings and events after a channel or a role that they name is deleted.

`others` are always the channels that the bot could post in instead, best first.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select, update

from bot.services.core.transaction import Tx
from bot.services.nights import nights
from bot.services.people import moderator_log, servers
from bot.services.play import tables
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.seasons.calendar import Season
from bot.storage import schema
from bot.storage.schema import bulletins
from bot.storage.schema.contests import nights as night_rows
from bot.storage.schema.rounds import open_rounds
from bot.storage.schema.seasons import seasons
from bot.storage.schema.servers import settings
from engine.phrases import joined, listed, phrase

_COMING_NIGHT, _OPEN_SEASON = night_rows.c.due_at.is_not(None), seasons.c.closed_at.is_(None)
# Any member can look these up by command, so they may follow from any channel to any other.
_FOR_THE_WHOLE_SERVER = (
    Topic.SEASON_OPENED,
    Topic.SEASON_CLOSED,
    Topic.SEASON_ROLE,
    Topic.DAILY_CARD,
    Topic.NOTICE,
)


class Named(NamedTuple):
    channel_ids: set[int]
    role_ids: set[int]


def named_by_server(tx: Tx) -> dict[int, Named]:
    """The channels and roles that each server relies on."""
    found: dict[int, Named] = defaultdict(lambda: Named(set(), set()))
    for row in tx.run(select(settings)):
        found[row.guild_id].channel_ids.update(map(int, (row.channels or "").split()))
        found[row.guild_id].channel_ids.update(filter(None, [row.daily_channel]))
        found[row.guild_id].role_ids.update(filter(None, [row.role_id, row.notify_role_id]))
    for row in tx.run(select(seasons).where(_OPEN_SEASON)):
        found[row.guild_id].channel_ids.update(filter(None, [row.channel_id]))
        found[row.guild_id].role_ids.update(filter(None, [row.role_id]))
    for row in tx.run(select(night_rows).where(_COMING_NIGHT)):
        found[row.guild_id].channel_ids.add(row.channel_id)
        found[row.guild_id].role_ids.update(filter(None, [row.role_id]))
    return dict(found)


def channel_gone(
    tx: Tx, guild_id: int, channel_id: int, others: Sequence[int], was_public: bool = False
) -> bool:
    """Drops the channel from the settings, and moves what the whole server could see in it.

    Its nights and rounds move only if it is known to have been public. Returns whether any
    bulletin has another channel now.
    """
    changes, chosen = [], servers.settings_of(tx, guild_id)
    if channel_id == chosen.daily_channel:
        servers.save(tx, guild_id, {"daily_channel": None})
        changes.append(
            phrase("sent the daily card to wherever people play, since its channel was deleted")
        )
    if channel_id in chosen.channels:
        kept = [str(each) for each in chosen.channels if each != channel_id]
        servers.save(tx, guild_id, {"channels": " ".join(kept), "lost_channels": not kept})
        changes.append(
            phrase("took a deleted channel off the list in `/admin channels`")
            if kept
            else phrase(
                "closed games here until you use `/admin channels` (the last channel on its list "
                "was deleted)"
            )
        )
    home = _home(tx, guild_id, [each for each in others if each != channel_id])
    has_moved_bulletins, moved = False, []
    if home:
        has_moved_bulletins = _move_bulletins(tx, guild_id, channel_id, home, was_public)
        moved = _move_seasons(tx, guild_id, channel_id, home)
    if home and was_public and not servers.settings_of(tx, guild_id).lost_channels:
        moved = _move_play(tx, guild_id, channel_id, home) + moved
    else:
        _cancel_play(tx, guild_id, channel_id)
    if moved:
        events = joined(", ", moved)
        changes.append(
            phrase("moved {events} from a deleted channel to <#{home}>", events=events, home=home)
        )
    _tell(tx, guild_id, home, changes)
    return has_moved_bulletins


def role_gone(tx: Tx, guild_id: int, role_id: int, others: Sequence[int]) -> None:
    changes, chosen = [], servers.settings_of(tx, guild_id)
    if chosen.notify_role_id == role_id:
        servers.save(tx, guild_id, {"notify_role_id": None})
    if chosen.role_id == role_id:
        servers.save(tx, guild_id, {"role_id": None, "lost_role": True})
        changes.append(
            phrase(
                "closed games here until you set `role` in `/admin gates` (the role that players "
                "need was deleted)"
            )
        )
    its = update(seasons).filter_by(guild_id=guild_id, role_id=role_id).where(_OPEN_SEASON)
    for (number,) in tx.run(its.values(role_id=None).returning(seasons.c.number)).all():
        changes.append(
            phrase("dropped the deleted role for the champion of season {number}", number=number)
        )
    pinging = update(night_rows).filter_by(guild_id=guild_id, role_id=role_id).where(_COMING_NIGHT)
    for (night_id,) in tx.run(pinging.values(role_id=None).returning(night_rows.c.id)).all():
        outbox.correct(tx, Topic.SCOREBOARD, night_id)
        dropped = phrase(
            "dropped the deleted role that game night {number} would ping", number=night_id
        )
        _tell(tx, guild_id, nights.load(tx, night_id).channel_id, [dropped])
    _tell(tx, guild_id, _home(tx, guild_id, others), changes)


def _home(tx: Tx, guild_id: int, others: Sequence[int]) -> int | None:
    allowed = servers.settings_of(tx, guild_id).channels
    return min(others, key=lambda each: each not in allowed, default=None)


def _move_bulletins(tx: Tx, guild_id: int, channel_id: int, home: int, was_public: bool) -> bool:
    """Moves those yet to be sent. Returns whether there were any."""
    unsent = update(bulletins).filter_by(guild_id=guild_id, channel_id=channel_id)
    unsent = unsent.where(bulletins.c.shown_revision < bulletins.c.revision)
    if not was_public:
        unsent = unsent.where(bulletins.c.kind.in_(_FOR_THE_WHOLE_SERVER))
    return bool(tx.run(unsent.values(channel_id=home, revision=bulletins.c.revision + 1)).rowcount)


def _move_seasons(tx: Tx, guild_id: int, channel_id: int, home: int) -> list[str]:
    """With any final that has yet to begin. Returns their names."""
    finals = update(night_rows).filter_by(guild_id=guild_id, channel_id=channel_id, round=0)
    finals = finals.where(_COMING_NIGHT, night_rows.c.finalists.is_not(None))
    for (night_id,) in tx.run(finals.values(channel_id=home).returning(night_rows.c.id)).all():
        outbox.post(tx, Topic.SCOREBOARD, night_id, guild_id, home)
    running = update(seasons).filter_by(guild_id=guild_id, channel_id=channel_id)
    running = running.where(_OPEN_SEASON).values(channel_id=home)
    return [Season.of(row).label for row in tx.run(running.returning(seasons)).all()]


def _move_play(tx: Tx, guild_id: int, channel_id: int, home: int) -> list[str]:
    """Moves the rounds and the nights. Returns the nights' names."""
    there, here = {"guild_id": guild_id, "channel_id": channel_id}, {"channel_id": home}
    tx.run(update(open_rounds).filter_by(**there).values(here))
    each = schema.tables.c
    contested = update(schema.tables).filter_by(**there, is_public=False)
    contested = contested.where(each.contest_id.is_not(None), each.due_at.is_not(None))
    for (table_id,) in tx.run(contested.values(here).returning(each.id)).all():
        tables.touch(tx, table_id)
    moved = []
    coming = update(night_rows).filter_by(**there).where(_COMING_NIGHT).values(threads=None, **here)
    for (night_id,) in tx.run(coming.returning(night_rows.c.id)).all():
        outbox.post(tx, Topic.SCOREBOARD, night_id, guild_id, home)
        moved.append(phrase("game night {number}", number=night_id))
    return moved


def _cancel_play(tx: Tx, guild_id: int, channel_id: int) -> None:
    """Cancels the channel's nights, and tells only their hosts and players, and the log."""
    there = {"guild_id": guild_id, "channel_id": channel_id}
    coming = select(night_rows.c.id).filter_by(**there).where(_COMING_NIGHT)
    for night_id in tx.run(coming).scalars().all():
        with nights.locked(tx, night_id) as night:
            nights.cancel(tx, night, by_member=night.host_id)
        outbox.post(tx, Topic.NIGHT_LOST_CHANNEL, night_id, guild_id, channel_id, night.host_id)
        cancelled = phrase(
            "cancelled game night {number}, whose channel was deleted", number=night_id
        )
        moderator_log.record_own(tx, guild_id, moderator_log.Deed.REPAIR, cancelled)


def _tell(tx: Tx, guild_id: int, channel_id: int | None, changes: list[str]) -> None:
    if changes:
        entry_id = moderator_log.record_own(
            tx, guild_id, moderator_log.Deed.REPAIR, listed(changes)
        )
        if channel_id:
            outbox.post(tx, Topic.NOTICE, entry_id, guild_id, channel_id)
