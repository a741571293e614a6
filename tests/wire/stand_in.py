"""A loopback stand-in for Discord's gateway and REST API, for driving a real `nashville serve`."""

import asyncio
import json
import secrets
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

from aiohttp import WSMsgType, web

TOKEN = "stand-in.token"
APPLICATION = 1000
EPHEMERAL = 64
PERMISSIONS = str(52224 | 1 << 35 | 1 << 38)


class Refused(Exception):
    def __init__(self, status, code):
        self.status, self.code = status, code


@dataclass
class Interaction:
    id: int
    token: str
    user: int
    channel: int
    pressed: dict | None
    sent_at: float
    answered: asyncio.Future = field(default_factory=asyncio.Future)
    """The first response's body."""
    original: dict | None = None


def user_payload(user):
    return {"id": str(user), "username": f"user{user}", "discriminator": "0", "avatar": None}


def reply(body, status=200, **headers):
    # discord.py parses JSON only when the content type has no charset after it.
    return web.Response(
        body=json.dumps(body).encode(),
        status=status,
        headers={"Content-Type": "application/json", **headers},
    )


class StandIn:
    def __init__(self):
        self._serial = count()
        self.messages = defaultdict(dict)  # By channel, then id.
        self.interactions = {}  # By token.
        self.dm_channels = {}  # By user.
        self.commands = []
        self.sockets = {}  # By shard.
        self.shard_count = 1
        self.changed = asyncio.Event()
        self._nonces = {}
        self._sequence = count(1)

    async def __aenter__(self):
        app = web.Application(middlewares=[self.guard])
        hook, message = "/webhooks/{app}/{token}", "/channels/{channel}/messages"
        app.add_routes(
            [
                web.get("/gateway/", self.gateway),
                *(
                    web.route(method, f"/api/v10{path}", handler)
                    for method, path, handler in [
                        ("GET", "/users/@me", self.me),
                        ("GET", "/oauth2/applications/@me", self.application),
                        ("GET", "/gateway/bot", self.gateway_address),
                        ("PUT", "/applications/{app}/commands", self.set_commands),
                        ("POST", "/users/@me/channels", self.open_dm),
                        ("POST", "/interactions/{id}/{token}/callback", self.callback),
                        ("POST", hook, self.follow_up),
                        ("*", hook + "/messages/{message}", self.change_by_token),
                        ("POST", message, self.post),
                        ("*", message + "/{message}", self.change_in_channel),
                    ]
                ),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.environment = {
            "DISCORD_TOKEN": TOKEN,
            "NASHVILLE_API_URL": f"http://{address}/api/v10",
            "NASHVILLE_GATEWAY_URL": f"ws://{address}/gateway/",
        }
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def snowflake(self):
        return int(time.time() * 1000 - 1_420_070_400_000) << 22 | next(self._serial) % 2**22

    async def until(self, condition, seconds=20):
        async with asyncio.timeout(seconds):
            while not (found := condition()):
                self.changed.clear()
                await self.changed.wait()
        return found

    # What people do.

    async def slash(self, user, guild, channel, name, **options):
        typed = [
            {"name": key, "value": value, "type": 4 if isinstance(value, int) else 3}
            for key, value in options.items()
        ]
        data = {"id": "1", "name": name, "type": 1, "options": typed}
        return await self.interact(user, guild, channel, 2, data)

    async def press(self, user, guild, message, label):
        (button,) = [each for each in buttons(message) if each["label"] == label]
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return await self.interact(user, guild, int(message["channel_id"]), 3, data, message)

    async def interact(self, user, guild, channel, kind, data, pressed=None):
        sent = Interaction(
            self.snowflake(), secrets.token_hex(), user, channel, pressed, time.time()
        )
        self.interactions[sent.token] = sent
        payload = {
            **{"id": str(sent.id), "token": sent.token, "type": kind, "data": data, "version": 1},
            **{"application_id": str(APPLICATION), "app_permissions": PERMISSIONS},
            "channel": {"id": str(channel), "type": 1},
            "attachment_size_limit": 10 * 2**20,
            **({"message": pressed} if pressed else {}),
        }
        if guild:
            member = {"user": user_payload(user), "roles": [], "flags": 0, "permissions": "0"}
            payload |= {"guild_id": str(guild), "member": member}
            payload["channel"] |= {"type": 0, "name": "games", "position": 0}
        else:
            payload["user"] = user_payload(user)
        await self.dispatch(((guild or 0) >> 22) % self.shard_count, "INTERACTION_CREATE", payload)
        return sent

    # The gateway.

    async def dispatch(self, shard, name, payload):
        frame = {"op": 0, "t": name, "s": next(self._sequence), "d": payload}
        await self.sockets[shard].send_json(frame)

    async def gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            sent = json.loads(frame.data) if frame.type == WSMsgType.TEXT else {"op": None}
            if sent["op"] == 1:
                await socket.send_json({"op": 11})
            elif sent["op"] == 2:
                shard, self.shard_count = sent["d"].get("shard", (0, 1))
                self.sockets[shard] = socket
                ready = {
                    **{"user": user_payload(APPLICATION), "guilds": [], "session_id": str(shard)},
                    "resume_gateway_url": self.environment["NASHVILLE_GATEWAY_URL"],
                    "application": {"id": str(APPLICATION), "flags": 0},
                    "shard": [shard, self.shard_count],
                }
                await self.dispatch(shard, "READY", ready)
                self.changed.set()
            elif sent["op"] == 6:
                shard = int(sent["d"]["session_id"])
                self.sockets[shard] = socket
                await self.dispatch(shard, "RESUMED", {})
                self.changed.set()
        self.sockets = {shard: each for shard, each in self.sockets.items() if each is not socket}
        return socket

    # The REST API.

    @web.middleware
    async def guard(self, request, handler):
        try:
            needs_login = "/api/" in request.path and "token" not in request.match_info
            if needs_login and request.headers.get("Authorization") != f"Bot {TOKEN}":
                raise Refused(401, 0)
            return await handler(request)
        except Refused as refusal:
            return reply({"code": refusal.code, "message": "Refused"}, refusal.status)
        finally:
            self.changed.set()

    async def me(self, request):
        return reply(user_payload(APPLICATION))

    async def application(self, request):
        about = {"id": str(APPLICATION), "name": "Nashville", "description": "", "icon": None}
        flags = {"bot_public": True, "bot_require_code_grant": False, "verify_key": ""}
        return reply(about | flags | {"owner": user_payload(1)})

    async def gateway_address(self, request):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        url = self.environment["NASHVILLE_GATEWAY_URL"]
        return reply({"url": url, "shards": 1, "session_start_limit": limit})

    async def set_commands(self, request):
        self.commands = await request.json()
        return reply([])

    async def open_dm(self, request):
        user = int((await request.json())["recipient_id"])
        channel = self.dm_channels.setdefault(user, self.snowflake())
        return reply({"id": str(channel), "type": 1, "recipients": [user_payload(user)]})

    async def callback(self, request):
        interaction, body = self.interactions[request.match_info["token"]], await request.json()
        if interaction.answered.done():
            raise Refused(400, 40060)
        if time.time() > interaction.sent_at + 3:
            raise Refused(404, 10062)
        if body["type"] in (4, 5):
            interaction.original = self.create(interaction.channel, body.get("data", {}))
        elif body["type"] in (6, 7):
            interaction.original = self.find(interaction.channel, interaction.pressed["id"])
            self.edit(interaction.original, body.get("data", {}))
        interaction.answered.set_result(body)
        shown = {"response_message_id": interaction.original["id"]} if interaction.original else {}
        return reply({"interaction": {"id": str(interaction.id), "type": 2, **shown}})

    def answered(self, request):
        interaction = self.interactions.get(request.match_info["token"])
        if interaction is None or not interaction.answered.done():
            raise Refused(404, 10015)
        if time.time() > interaction.sent_at + 15 * 60:
            raise Refused(401, 50027)
        return interaction

    async def follow_up(self, request):
        return reply(self.create(self.answered(request).channel, await request.json()))

    async def change_by_token(self, request):
        interaction, wanted = self.answered(request), request.match_info["message"]
        message_id = interaction.original["id"] if wanted == "@original" else wanted
        return await self.change(request, self.find(interaction.channel, message_id))

    async def post(self, request):
        body = await request.json()
        if body.get("nonce") not in self._nonces or not body.get("enforce_nonce"):
            self._nonces[body.get("nonce")] = self.create(int(request.match_info["channel"]), body)
        return reply(self._nonces[body.get("nonce")])

    async def change_in_channel(self, request):
        message = self.find(int(request.match_info["channel"]), request.match_info["message"])
        if message["flags"] & EPHEMERAL:
            raise Refused(404, 10008)
        return await self.change(request, message)

    async def change(self, request, message):
        if request.method == "DELETE":
            del self.messages[int(message["channel_id"])][message["id"]]
            return web.Response(status=204)
        return reply(self.edit(message, await request.json()))

    def find(self, channel, message_id):
        if message_id not in self.messages[channel]:
            raise Refused(404, 10008)
        return self.messages[channel][message_id]

    def create(self, channel, body):
        message = {
            **{"id": str(self.snowflake()), "channel_id": str(channel), "type": 0},
            **{"author": user_payload(APPLICATION), "flags": body.get("flags") or 0},
            **{"content": "", "embeds": [], "components": [], "attachments": []},
            **{"edited_timestamp": None, "tts": False, "pinned": False, "mention_everyone": False},
        }
        self.messages[channel][message["id"]] = self.edit(message, body)
        return message

    def edit(self, message, body):
        for part, empty in (("content", ""), ("embeds", []), ("components", [])):
            if part in body:
                message[part] = body[part] or empty
        return message


def buttons(message):
    return [button for row in message["components"] for button in row["components"]]


def text(message):
    return json.dumps([message["content"], message["embeds"]], ensure_ascii=False)
