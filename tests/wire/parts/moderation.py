"""What a server's moderators do. Plain methods tell the bot nothing until it next logs in."""

from tests.wire.parts import payloads
from tests.wire.parts.servers import APPLICATION, ServerChannel, ServerRole, Thread


class Moderation:
    def member(self, guild, user):
        return self.servers[guild].members[user]

    def add_channel(self, guild, channel, **fields):
        """The fields are those of `ServerChannel`."""
        self.servers[guild].channels[channel] = ServerChannel(**fields)
        self.guild_of[channel] = guild

    def add_thread(self, guild, thread, parent, **fields):
        """The fields are those of `Thread`."""
        self.servers[guild].threads[thread] = Thread(parent, **fields)
        self.threads[thread], self.guild_of[thread] = parent, guild

    def add_role(self, guild, role, **fields):
        """The fields are those of `ServerRole`."""
        self.servers[guild].roles[role] = ServerRole(**{"name": f"role{role}"} | fields)

    def delete_channel(self, channel):
        self.deleted_channels.add(channel)
        self.messages.pop(channel, None)
        server = self.servers[self.guild_of.get(channel)]
        server.channels.pop(channel, None)
        server.threads.pop(channel, None)
        for thread in [each for each, parent in self.threads.items() if parent == channel]:
            self.delete_channel(thread)

    def delete_role(self, guild, role):
        server = self.servers[guild]
        del server.roles[role]
        for member in server.members.values():
            member.roles.discard(role)
        for channel in server.channels.values():
            channel.allow.pop(role, None)
            channel.deny.pop(role, None)

    async def remove_channel(self, guild, channel):
        """Or a thread."""
        server = self.servers[guild]
        event = "THREAD_DELETE" if channel in server.threads else "CHANNEL_DELETE"
        payload = payloads.channel_payload(channel, server)
        self.delete_channel(channel)
        await self.announce(guild, event, payload)

    async def remove_role(self, guild, role):
        self.delete_role(guild, role)
        event = {"guild_id": str(guild), "role_id": str(role)}
        await self.announce(guild, "GUILD_ROLE_DELETE", event)

    async def change_channel(self, guild, channel, **fields):
        server = self.servers[guild]
        _change(server.channels[channel], fields)
        await self.announce(guild, "CHANNEL_UPDATE", payloads.channel_payload(channel, server))

    async def change_role(self, guild, role, **fields):
        server = self.servers[guild]
        _change(server.roles[role], fields)
        event = {"guild_id": str(guild), "role": payloads.role_payload(role, server)}
        await self.announce(guild, "GUILD_ROLE_UPDATE", event)

    async def change_thread(self, guild, thread, **fields):
        """Archives or locks it, or undoes that."""
        server = self.servers[guild]
        _change(server.threads[thread], fields)
        if server.bot_sees(thread):
            await self.announce(guild, "THREAD_UPDATE", payloads.channel_payload(thread, server))

    async def mention_bot(self, guild, thread):
        """Which makes it a member of the thread."""
        server = self.servers[guild]
        _change(server.threads[thread], {"has_bot": True, "archived": False})
        await self.announce(guild, "THREAD_CREATE", payloads.channel_payload(thread, server))

    async def remove_bot_from_thread(self, guild, thread):
        self.servers[guild].threads[thread].has_bot = False
        event = {"id": str(thread), "guild_id": str(guild), "member_count": 1}
        removed = {"removed_member_ids": [str(APPLICATION)]}
        await self.announce(guild, "THREAD_MEMBERS_UPDATE", event | removed)

    async def kick_bot(self, guild):
        """Its commands still arrive, as from a server that added the application with no bot."""
        self.servers[guild].has_bot = False
        self.gateway.guilds.remove(guild)
        await self.announce(guild, "GUILD_DELETE", {"id": str(guild)})

    async def invite_bot(self, guild):
        self.servers[guild].has_bot = True
        self.gateway.guilds.append(guild)
        await self.announce(guild, "GUILD_CREATE", payloads.guild_payload(self.servers[guild]))


def _change(record, fields):
    for name, value in fields.items():
        setattr(record, name, value)
