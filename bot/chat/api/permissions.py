"""The permissions that the bot needs, and the link that asks for just those."""

import discord

from engine.phrases import joined, phrase

_NAMES = {
    "view_channel": phrase("View Channel"),
    "send_messages": phrase("Send Messages"),
    "send_messages_in_threads": phrase("Send Messages in Threads"),
    "embed_links": phrase("Embed Links"),
    "attach_files": phrase("Attach Files"),
}


_OPTIONAL = "create_public_threads", "create_events", "manage_roles", "read_message_history"
"""For a night's threads and its event, for roles, and to find a post whose reply was lost."""
INVITED_WITH = discord.Permissions(**dict.fromkeys([*_NAMES, *_OPTIONAL], True))


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITED_WITH)


def missing(granted: discord.Permissions, channel: object) -> str:
    """The permissions that a table lacks in this channel, as Discord's settings name them."""
    unused = "send_messages" if isinstance(channel, discord.Thread) else "send_messages_in_threads"
    lacking = (
        name for flag, name in _NAMES.items() if flag != unused and not getattr(granted, flag)
    )
    return joined(", ", lacking)


def usable_channels(guild: discord.Guild) -> list[int]:
    """Where the bot could show a table. Those that everyone can write in come first."""

    def is_aside(channel: discord.TextChannel) -> tuple[bool, bool]:
        is_open = channel.permissions_for(guild.default_role).send_messages
        return not is_open, channel != guild.system_channel

    return [
        channel.id
        for channel in sorted(guild.text_channels, key=is_aside)
        if guild.me and not missing(channel.permissions_for(guild.me), channel)
    ]


def likely_missing(client: discord.Client, channel_id: int) -> str:
    """Works out which permissions a channel withholds, since Discord's refusal names none."""
    channel = client.get_channel(channel_id)
    if isinstance(channel, discord.Thread) and channel.locked:
        return phrase("the thread to be unlocked")
    return known_missing(client, channel_id) or missing(discord.Permissions.none(), channel)


def known_missing(client: discord.Client, channel_id: int) -> str:
    """The permissions that a channel withholds. Empty if it is not in the cache."""
    channel = client.get_channel(channel_id)
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread) and channel.guild.me:
        return missing(channel.permissions_for(channel.guild.me), channel)
    return ""


def can_see(user: discord.User | discord.Member, channel_id: int) -> bool:
    """Whether a member is known to be able to read a channel.

    There is no telling from a DM, or if the channel is deleted, archived or hidden from the bot.
    """
    return isinstance(user, discord.Member) and _may_read(
        user, user.guild.get_channel_or_thread(channel_id)
    )


def is_public(channel: object) -> bool:
    """Whether everyone in its server is known to be able to read a channel."""
    if isinstance(channel, discord.Thread):
        return not channel.is_private() and is_public(channel.parent)
    return (
        isinstance(channel, discord.abc.GuildChannel)
        and _may_read(channel.guild.default_role, channel)
        and all(each.view_channel is not False for each in channel.overwrites.values())
    )


def _may_read(who: discord.Member | discord.Role, channel: object) -> bool:
    is_private = isinstance(channel, discord.Thread) and channel.is_private()
    if isinstance(channel, discord.Thread):
        channel = channel.parent
    if not isinstance(channel, discord.abc.GuildChannel):
        return False
    granted = channel.permissions_for(who)
    return granted.view_channel and (granted.manage_threads or not is_private)


def may_assign(member: object, role: discord.Role) -> bool:
    # By the server's permissions: in a channel, the same flag means something else.
    return (
        isinstance(member, discord.Member)
        and member.guild_permissions.manage_roles
        and (member.id == role.guild.owner_id or member.top_role > role)
    )


def is_only_a_label(role: discord.Role) -> bool:
    """Whether a role gives no power, and opens no channel that the bot can see."""
    guild = role.guild
    return (
        not (role.managed or role.is_default())
        and role.permissions <= guild.default_role.permissions
        and all(channel.overwrites_for(role).is_empty() for channel in guild.channels)
    )


def sees_every_channel(guild: discord.Guild) -> bool:
    """Discord withholds the overwrites of any other channel, so any role might open it."""
    return all(_may_read(guild.me, channel) for channel in guild.channels)
