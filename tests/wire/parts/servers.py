"""What Discord knows of each server. Anyone is a member of every one, until a test says not."""

from collections import defaultdict
from dataclasses import dataclass, field

from discord import Permissions

APPLICATION, BOT_ROLE = 1000, 1001
LONG_AGO = 1_600_000_000
TEXT, ANNOUNCEMENTS, ANNOUNCEMENT_THREAD, PUBLIC_THREAD, PRIVATE_THREAD = 0, 5, 10, 11, 12


def bits(*names):
    """Permissions, by discord.py's names for them."""
    return Permissions(**dict.fromkeys(names, True)).value


VIEW = bits("view_channel")
EVERYONE = VIEW | bits(
    "send_messages", "embed_links", "attach_files",
    "create_public_threads", "send_messages_in_threads", "read_message_history",
)  # fmt: skip


@dataclass(slots=True)
class Member:
    is_present: bool = True
    """False for one who has left or was banned, which look alike to a bot."""
    is_moderator: bool = False
    nick: str | None = None
    roles: set[int] = field(default_factory=set)
    joined_at: float = LONG_AGO
    timed_out_until: float | None = None


@dataclass(slots=True)
class ServerRole:
    name: str
    permissions: int = 0
    position: int = 1
    managed: bool = False
    mentionable: bool = False


@dataclass(slots=True)
class ServerChannel:
    name: str = "games"
    kind: int = TEXT
    allow: dict[int, int] = field(default_factory=dict)
    """Permissions by role or user, as is `deny`. The server's own id stands for @everyone."""
    deny: dict[int, int] = field(default_factory=dict)


@dataclass(slots=True)
class Thread:
    parent: int
    name: str = "games"
    kind: int = PUBLIC_THREAD
    has_bot: bool = False
    archived: bool = False
    locked: bool = False


def _first_roles():
    granted = EVERYONE | bits("manage_roles", "create_events")
    return {BOT_ROLE: ServerRole("Nashville", granted, position=50, managed=True)}


@dataclass(slots=True)
class Server:
    id: int | None
    locale: str = "en-US"
    takes_uploads: bool = True
    has_bot: bool = True
    everyone: int = EVERYONE
    channels: dict[int, ServerChannel] = field(default_factory=dict)
    """Those that the bot is told of when it logs in. Any other id works as an open channel."""
    threads: dict[int, Thread] = field(default_factory=dict)
    roles: dict[int, ServerRole] = field(default_factory=_first_roles)
    events: dict[int, dict] = field(default_factory=dict)
    members: dict[int, Member] = field(default_factory=lambda: defaultdict(Member))

    def __post_init__(self):
        self.members[APPLICATION].roles.add(BOT_ROLE)

    def granted(self, user, channel=None):
        """A member's permissions in the server, or in a channel. A thread has its parent's."""
        roles, granted = self.members[user].roles, self.everyone
        for role in roles & self.roles.keys():
            granted |= self.roles[role].permissions
        if Permissions(granted).administrator:
            return Permissions.all().value
        thread = self.threads.get(channel)
        if found := self.channels.get(thread.parent if thread else channel):
            for targets in ([self.id], roles, [user]):
                for target in targets:
                    granted &= ~found.deny.get(target, 0)
                for target in targets:
                    granted |= found.allow.get(target, 0)
        return granted if granted & VIEW else 0

    def bot_may(self, permission, channel=None):
        return self.has_bot and getattr(Permissions(self.granted(APPLICATION, channel)), permission)

    def bot_sees(self, channel):
        thread = self.threads.get(channel)
        if thread and thread.kind == PRIVATE_THREAD and not thread.has_bot:
            return self.bot_may("manage_threads", channel)
        return self.bot_may("view_channel", channel)


class Servers(dict):
    def __missing__(self, guild):
        return self.setdefault(guild, Server(guild))
