"""Discord's REST API for a server's channels, threads, members, roles and scheduled events."""

from aiohttp import web

from tests.wire.parts import payloads
from tests.wire.parts.payloads import Refused, reply
from tests.wire.parts.servers import (
    ANNOUNCEMENT_THREAD,
    ANNOUNCEMENTS,
    APPLICATION,
    BOT_ROLE,
    ServerChannel,
)


class ServerRest:
    def __init__(self, discord):
        self._discord = discord

    def routes(self):
        member, roles = "/guilds/{guild}/members/{user}", "/guilds/{guild}/roles"
        events = "/guilds/{guild}/scheduled-events"
        return [
            ("GET", "/channels/{channel}", self.channel),
            ("POST", "/channels/{channel}/threads", self.start_thread),
            ("GET", member, self.member),
            ("PUT", member + "/roles/{role}", self.set_role),
            ("DELETE", member + "/roles/{role}", self.set_role),
            ("GET", roles, self.list_roles),
            ("POST", roles, self.create_role),
            ("DELETE", roles + "/{role}", self.delete_role),
            ("GET", events, self.list_events),
            ("POST", events, self.create_event),
            ("*", events + "/{event}", self.change_event),
        ]

    async def channel(self, request):
        channel = int(request.match_info["channel"])
        return reply(payloads.channel_payload(channel, self._discord.reach(channel)))

    async def start_thread(self, request):
        discord, body = self._discord, await request.json()
        parent, thread = int(request.match_info["channel"]), discord.snowflake()
        server = discord.reach(parent)
        if not server.bot_may("create_public_threads", parent):
            raise Refused(403, 50013)
        announces = server.channels.get(parent, ServerChannel()).kind == ANNOUNCEMENTS
        if parent in server.threads or announces != (body["type"] == ANNOUNCEMENT_THREAD):
            raise Refused(400, 50024)
        discord.add_thread(
            server.id, thread, parent, name=body["name"], kind=body["type"], has_bot=True
        )
        payload = payloads.channel_payload(thread, server)
        await discord.announce(server.id, "THREAD_CREATE", payload | {"newly_created": True})
        return reply(payload, 201)

    async def member(self, request):
        return reply(payloads.member_payload(request.match_info["user"], self._member(request)))

    async def set_role(self, request):
        member, role = self._member(request), self._role(request)
        (member.roles.add if request.method == "PUT" else member.roles.discard)(role)
        return web.Response(status=204)

    async def list_roles(self, request):
        return reply(payloads.guild_payload(self._server(request))["roles"])

    async def create_role(self, request):
        """As on Discord, one that is given no permissions gets those of @everyone."""
        discord, body = self._discord, await request.json()
        server, role = self._server(request, "manage_roles"), discord.snowflake()
        discord.add_role(
            server.id,
            role,
            name=body.get("name", "new role"),
            permissions=int(body.get("permissions", server.everyone)),
            mentionable=body.get("mentionable", False),
        )
        payload = payloads.role_payload(role, server)
        event = {"guild_id": str(server.id), "role": payload}
        await discord.announce(server.id, "GUILD_ROLE_CREATE", event)
        return reply(payload)

    async def delete_role(self, request):
        await self._discord.remove_role(self._server(request).id, self._role(request))
        return web.Response(status=204)

    async def list_events(self, request):
        return reply(list(self._server(request).events.values()))

    async def create_event(self, request):
        server, event = self._server(request, "create_events"), self._discord.snowflake()
        server.events[event] = await request.json() | {
            **{"id": str(event), "guild_id": str(server.id), "creator_id": str(APPLICATION)},
            **{"status": 1, "entity_id": None, "channel_id": None},
        }
        return reply(server.events[event])

    async def change_event(self, request):
        events = self._server(request, "create_events").events
        if (event := int(request.match_info["event"])) not in events:
            raise Refused(404, 10070)
        if request.method == "DELETE":
            del events[event]
            return web.Response(status=204)
        events[event] |= await request.json()
        return reply(events[event])

    def _server(self, request, permission=None):
        server = self._discord.servers[int(request.match_info["guild"])]
        if not server.has_bot:
            raise Refused(404, 10004)
        if permission and not server.bot_may(permission):
            raise Refused(403, 50013)
        return server

    def _member(self, request):
        member = self._server(request).members[int(request.match_info["user"])]
        if not member.is_present:
            raise Refused(404, 10007)
        return member

    def _role(self, request):
        """The role that is named, if the bot may manage it."""
        roles, role = self._server(request, "manage_roles").roles, int(request.match_info["role"])
        if role not in roles:
            raise Refused(404, 10011)
        if roles[role].managed or roles[role].position >= roles[BOT_ROLE].position:
            raise Refused(403, 50013)
        return role
