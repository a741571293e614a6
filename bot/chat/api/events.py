"""Discord's scheduled events. Ours are found by the night's number, so a retry makes no second."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

import discord

from bot.chat.api import permissions


class Event(NamedTuple):
    starts_at: float
    ends_at: float
    channel_id: int
    description: str


async def keep(guild: discord.Guild, name: str, wanted: Event | None) -> None:
    listed = await guild.fetch_scheduled_events(with_counts=False)
    ours = discord.utils.find(  # The rest of its name changes with the server's language.
        lambda each: each.creator_id == guild.me.id and _numbers(each.name) == _numbers(name),
        listed,
    )
    channel = wanted and guild.get_channel_or_thread(wanted.channel_id)
    # Anyone in the server can read an event, with the name of its channel.
    if not (wanted and channel and permissions.is_public(channel)):
        if ours:
            await ours.delete()
        return
    start, end = (datetime.fromtimestamp(at, UTC) for at in (wanted.starts_at, wanted.ends_at))
    place = f"#{channel.name}"[:100]
    if ours is None:
        await guild.create_scheduled_event(
            name=name,
            description=wanted.description,
            start_time=start,
            end_time=end,
            entity_type=discord.EntityType.external,
            privacy_level=discord.PrivacyLevel.guild_only,
            location=place,
        )
    elif ours.start_time != start:
        await ours.edit(start_time=start, end_time=end, location=place)


def _numbers(name: str) -> list[str]:
    return re.findall(r"\d+", name)
