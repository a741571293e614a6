"""Mends what has changed in a server: a deleted channel or role, a permission, a stray post."""

from contextlib import suppress

import discord

from bot.chat.api import permissions
from bot.chat.api.refusals import NO_SUCH_CHANNEL
from bot.chat.delivery.routes import title_hash
from bot.services.admin import deletions
from bot.services.core.runner import Runner
from bot.services.posts import messages
from bot.services.posts.messages import Message
from bot.services.schedule import undelivered


async def channel_gone(
    runner: Runner, guild: discord.Guild, channel_id: int, last_seen: object = None
) -> None:
    """`last_seen` is the channel as it was, if that is known."""
    others, was_public = permissions.usable_channels(guild), permissions.is_public(last_seen)
    await runner.transact(deletions.channel_gone, guild.id, channel_id, others, was_public)


async def role_gone(runner: Runner, guild: discord.Guild, role_id: int) -> None:
    others = permissions.usable_channels(guild)
    await runner.transact(deletions.role_gone, guild.id, role_id, others)


async def check_channel(
    client: discord.Client, runner: Runner, guild_id: int, channel_id: int
) -> None:
    """Asks Discord about a channel that is not cached, since it may be an archived thread."""
    guild = client.get_guild(guild_id)
    if guild and not guild.get_channel_or_thread(channel_id):
        try:
            await client.fetch_channel(channel_id)
        except discord.HTTPException as error:
            if error.code == NO_SUCH_CHANNEL:
                await channel_gone(runner, guild, channel_id)


async def check_all(client: discord.Client, runner: Runner) -> None:
    """Finds what was deleted while the bot was off."""
    for guild_id, named in (await runner.read(deletions.named_by_server)).items():
        guild = client.get_guild(guild_id)
        if guild is None or guild.unavailable:
            continue
        for channel_id in named.channel_ids:
            await check_channel(client, runner, guild_id, channel_id)
        if missing := named.role_ids - {role.id for role in guild.roles}:
            with suppress(discord.HTTPException):  # A gate is closed only on Discord's own word.
                for role_id in missing - {role.id for role in await guild.fetch_roles()}:
                    await role_gone(runner, guild, role_id)


async def permissions_changed(runner: Runner, guild_id: int) -> None:
    """Tries at once whatever a server's channels have refused."""
    for message_id in await runner.glance(undelivered.held_in, guild_id):
        await runner.transact(undelivered.try_again, message_id)


async def remove_if_stray(runner: Runner, pressed: discord.Message) -> None:
    is_a_response = pressed.webhook_id or pressed.interaction_metadata or pressed.flags.ephemeral
    if pressed.embeds and not is_a_response:
        title = title_hash(pressed.embeds[0].title or "")
        copy = Message(pressed.channel.id, pressed.id, title_hash=title)
        if subject := await runner.glance(messages.original_of, copy):
            await runner.transact(messages.discard, subject, copy)
