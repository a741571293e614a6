"""What Discord says of a member: with an interaction, or when asked. No privileged intent."""

from typing import Any

import aiohttp
import discord

from bot.chat.api import internals
from bot.services.admin import roll_call
from bot.services.core.roster import Sighting
from bot.services.core.runner import Runner
from bot.storage.database import is_outage

NOT_A_MEMBER = (10007, 10013)


async def notice(runner: Runner, member: discord.Member) -> None:
    """Takes note of whoever sent an interaction in a server."""
    seen = Sighting(
        is_member=True,
        name=member.display_name,
        username=member.name,
        role_ids=internals.role_ids(member),
        joined_at=member.joined_at.timestamp() if member.joined_at else None,
    )
    if runner.roster.note(member.guild.id, str(member.id), seen):
        await _store(runner, member.guild.id, str(member.id), seen)


async def look_up(
    client: discord.Client, runner: Runner, guild_id: int, user: str
) -> Sighting | None:
    """Asks Discord, with one counted request. None if it cannot say."""
    try:
        seen = _read(await internals.member_data(client, guild_id, user))
    except discord.HTTPException as error:
        if error.code not in NOT_A_MEMBER:
            return None
        seen = Sighting(is_member=False)
    except (aiohttp.ClientError, OSError):
        return None
    try:
        await _store(runner, guild_id, user, seen)
    except Exception as error:
        if not is_outage(error):
            raise
    return seen


def _read(member: Any) -> Sighting:
    def seconds(field: str) -> float | None:
        when = discord.utils.parse_time(member.get(field))
        return when.timestamp() if when else None

    user = member["user"]
    return Sighting(
        is_member=True,
        name=member.get("nick") or user.get("global_name") or user["username"],
        username=user["username"],
        role_ids=frozenset(map(int, member["roles"])),
        joined_at=seconds("joined_at"),
        timed_out_until=seconds("communication_disabled_until") or 0,
    )


async def _store(runner: Runner, guild_id: int, user: str, seen: Sighting) -> None:
    if await runner.glance(roll_call.needs_storing, guild_id, user, seen):
        await runner.transact(roll_call.store, guild_id, user, seen)
