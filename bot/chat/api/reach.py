"""Whether the bot can act where an interaction comes from. Discord sends one even if it cannot."""

from typing import Any

import discord

from bot.chat.api import permissions
from bot.screens.core.language import say
from bot.services.core.transaction import Refusal

Interaction = discord.Interaction[Any]


def check_server(interaction: Interaction) -> None:
    """Refuses a server that has the commands but not the bot, as Discord's Add App can leave it."""
    if interaction.guild_id and interaction.client.get_guild(interaction.guild_id) is None:
        raise Refusal(
            say(
                "I am not a member of this server, so I cannot run games here. Someone with "
                "Manage Server can add me with this link: <{link}>",
                link=permissions.invite_link(interaction.application_id),
            )
        )


def check_channel(interaction: Interaction) -> None:
    """Refuses a place where the bot could not keep a public message."""
    channel, granted = interaction.channel, interaction.app_permissions
    if interaction.guild_id is None:
        raise Refusal(say("Tables live in servers. Use this in a server's channel."))
    if lacking := permissions.missing(granted, channel):
        raise Refusal(
            say(
                "I need more permissions in this channel. Ask a moderator for: {lacking}.",
                lacking=lacking,
            )
        )
    if not isinstance(channel, discord.Thread) or granted.manage_threads:
        return
    # Discord tells the bot of a private thread only while the bot is in it.
    if channel.is_private() and channel.guild.get_thread(channel.id) is None:
        raise Refusal(
            say(
                "I am not in this private thread, so I cannot post here. Mention {me} here to "
                "add me, and then try again.",
                me=channel.guild.me.mention,
            )
        )
    if channel.locked:
        raise Refusal(say("This thread is locked, so I cannot post here. Unlock it first."))
