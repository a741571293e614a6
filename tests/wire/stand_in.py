"""A loopback stand-in for Discord's gateway and REST API, for driving a real `nashville serve`."""

import asyncio
import secrets
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

from aiohttp import web

from tests.wire import limits
from tests.wire.gateway import Gateway
from tests.wire.payloads import (
    EPHEMERAL,
    LARGEST_FILE,
    PERMISSIONS,
    TOKEN,
    Message,
    Refused,
    buttons,
    interaction_payload,
    reply,
    text,
)
from tests.wire.rest import Rest

__all__ = ["EPHEMERAL", "PERMISSIONS", "TOKEN", "StandIn", "buttons", "reply", "text"]

TOKEN_MARK = "interaction-token-"
"""Starts every interaction's token, so that a log can be searched for forgotten ones too."""
TIDY_SECONDS = 10


@dataclass(slots=True)
class Interaction:
    id: int
    user: int
    guild: int | None
    channel: int
    kind: int
    data: dict
    pressed: Message | None
    token: str = field(default_factory=lambda: TOKEN_MARK + secrets.token_hex(8))
    sent_at: float = field(default_factory=time.time)
    answered: asyncio.Future = field(default_factory=asyncio.Future)
    """The first response's body."""
    original: Message | None = None


@dataclass(slots=True)
class Grant:
    """What a token allows. It lasts 15 minutes, so it lets go of the interaction once answered."""

    user: int
    channel: int
    sent_at: float
    unanswered: Interaction | None
    original: Message | None = None


class StandIn:
    def __init__(self, guilds=(), *, rate_limits=True, recommended_shards=1):
        self.rate_limits, self.recommended_shards = rate_limits, recommended_shards
        self.token_seconds = limits.TOKEN_SECONDS
        self.changed = asyncio.Event()
        self.gateway = Gateway(guilds, self.changed)
        self.sockets, self.identified = self.gateway.sockets, self.gateway.identified
        self.messages = defaultdict(dict)  # By channel, then id.
        self.interactions = {}  # Each live token's grant, oldest first.
        self.dm_channels = {}  # By user.
        self.commands = []
        self.closed_dms = set()  # Users.
        self.deleted_channels = set()
        self.barred = {}  # The error code, by channel. A token still works there.
        self.counted = 0  # Requests that count against the global limit, even if refused.
        self.rate_limited = 0
        self.late = 0  # First responses that missed the deadline.
        self.oversized = []
        self._rates, self._serial, self._tidied_at = limits.Rates(), count(), time.time()

    async def __aenter__(self):
        app = web.Application(middlewares=[self.guard], client_max_size=11 * LARGEST_FILE)
        app.add_routes([web.get("/gateway/", self.gateway.connect), *Rest(self).routes()])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.gateway.address = f"ws://{address}/gateway/"
        self.environment = {
            "DISCORD_TOKEN": TOKEN,
            "NASHVILLE_API_URL": f"http://{address}/api/v10",
            "NASHVILLE_GATEWAY_URL": self.gateway.address,
        }
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def snowflake(self):
        return int(time.time() * 1000 - 1_420_070_400_000) << 22 | next(self._serial) % 2**22

    async def until(self, condition, seconds=20):
        """Asks again after every request, so under load use `shows`."""
        async with asyncio.timeout(seconds):
            while not (found := condition()):
                self.changed.clear()
                await self.changed.wait()
        return found

    async def shows(self, message, words, seconds=60):
        async with asyncio.timeout(seconds):
            while words not in text(message):
                message.watchers.append(edited := asyncio.Future())
                await edited

    # What people do.

    async def slash(self, user, guild, channel, name, **options):
        typed = [
            {"name": key, "value": value, "type": {bool: 5, int: 4, str: 3}[type(value)]}
            for key, value in options.items()
        ]
        name, *subcommands = name.split()
        for subcommand in subcommands:
            typed = [{"name": subcommand, "type": 1, "options": typed}]
        data = {"id": "1", "name": name, "type": 1, "options": typed}
        return await self.interact(user, guild, channel, 2, data)

    async def press(self, user, guild, message, label):
        (button,) = [each for each in buttons(message) if each["label"] == label]
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return await self.interact(user, guild, int(message["channel_id"]), 3, data, message)

    async def interact(self, user, guild, channel, kind, data, pressed=None):
        sent = Interaction(self.snowflake(), user, guild, channel, kind, data, pressed)
        self._tidy(sent.sent_at)
        self.interactions[sent.token] = Grant(user, channel, sent.sent_at, sent)
        await self.deliver(sent)
        return sent

    async def deliver(self, sent):
        payload = interaction_payload(sent, "0" if sent.channel in self.barred else PERMISSIONS)
        shard = self.gateway.shard_of(sent.guild)
        await self.gateway.dispatch(shard, "INTERACTION_CREATE", payload)

    def delete(self, message):
        self.messages[int(message["channel_id"])].pop(message["id"], None)

    def delete_channel(self, channel):
        self.deleted_channels.add(channel)
        self.messages.pop(channel, None)

    # What the bot does.

    @web.middleware
    async def guard(self, request, handler):
        headers = {}
        try:
            if "/api/" in request.path and "token" not in request.match_info:
                if request.headers.get("Authorization") != f"Bot {TOKEN}":
                    raise Refused(401, 0)
                self.counted += 1
                if self.rate_limits:
                    refusal, headers = self._rates.admit(request.match_info.get("channel"))
                    if refusal is not None:
                        self.rate_limited += 1
                        return refusal
            response = await handler(request)
            response.headers.update(headers)
            return response
        except Refused as refusal:
            return reply({"code": refusal.code, "message": "Refused"}, refusal.status, **headers)
        except ConnectionError:  # The bot was killed in mid-request.
            return web.Response(status=400)
        finally:
            self.changed.set()

    def find(self, channel, message_id):
        if message_id not in self.messages[channel]:
            raise Refused(404, 10008)
        return self.messages[channel][message_id]

    def create(self, channel, body):
        if channel in self.deleted_channels:
            raise Refused(404, 10003)
        message = Message(self.snowflake(), channel, body.get("flags") or 0)
        message.reached_at = time.time()
        self.messages[channel][message["id"]] = message
        return self.edit(message, body)

    def edit(self, message, body):
        for part in ("content", "embeds", "components", "attachments"):
            if part in body:
                message[part] = body[part] or ("" if part == "content" else [])
        message.cached_text = None
        while message.watchers:
            if not (edited := message.watchers.pop()).done():
                edited.set_result(None)
        return message

    def _tidy(self, now):
        """Forgets dead tokens, and the private messages that only they could reach."""
        if now < self._tidied_at + TIDY_SECONDS:
            return
        self._tidied_at, oldest = now, now - self.token_seconds
        dead = limits.forget_oldest(self.interactions, lambda grant: grant.sent_at < oldest)
        for channel in {grant.channel for grant in dead}:
            for message in list(self.messages[channel].values()):
                if message["flags"] & EPHEMERAL and message.reached_at < oldest:
                    self.delete(message)
