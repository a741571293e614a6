"""Who sent an interaction, as the services know people."""

import discord

from bot.chat.api import internals, permissions
from bot.chat.interactions.app import Interaction
from bot.services.people.members import Caller


def caller_of(interaction: Interaction) -> Caller:
    user, granted = interaction.user, interaction.permissions
    parent_id = getattr(interaction.channel, "parent_id", None)
    here = tuple(filter(None, (interaction.channel_id, parent_id)))
    joined_at = user.joined_at if isinstance(user, discord.Member) else None
    return Caller(
        user=str(user.id),
        name=user.display_name,
        username=user.name,
        guild_id=interaction.guild_id,
        request_id=str(interaction.id),
        guild_name=interaction.guild.name if interaction.guild else None,
        is_moderator=granted.manage_guild or granted.administrator,
        channel_ids=here,
        role_ids=internals.role_ids(user),
        created_at=user.created_at.timestamp(),
        joined_at=joined_at.timestamp() if joined_at else None,
        locale=interaction.locale.value,
        guild_locale=interaction.guild_locale and interaction.guild_locale.value,
        sent_at=interaction.created_at.timestamp(),
        can_see=lambda channel_id: channel_id in here or permissions.can_see(user, channel_id),
    )
