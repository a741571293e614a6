"""A loopback stand-in for Discord's gateway and REST API, for driving a real `nashville serve`."""

import asyncio
import random
import secrets
import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from itertools import count

from aiohttp import web

from tests.wire import limits
from tests.wire.parts.gateway import DIRECT_MESSAGES, GUILD_MESSAGES, Gateway
from tests.wire.parts.moderation import Moderation
from tests.wire.parts.payloads import (
    EPHEMERAL,
    EPOCH,
    LARGEST_FILE,
    PERMISSIONS,
    TOKEN,
    Message,
    Refused,
    application_payload,
    buttons,
    interaction_payload,
    pinged,
    reply,
    resolved_payload,
    text,
)
from tests.wire.parts.rest import SENT_AT, Rest
from tests.wire.parts.server_rest import ServerRest
from tests.wire.parts.servers import APPLICATION, Servers
from tests.wire.typed import command_data, form_data

__all__ = ["EPHEMERAL", "PERMISSIONS", "TOKEN", "StandIn", "buttons", "reply", "text"]

TOKEN_MARK = "interaction-token-"
"""Starts every interaction's token, so that a log can be searched for forgotten ones too."""
TIDY_SECONDS = 10
MOST_NEW_DMS = 60_000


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
    took: float | None = None
    """Seconds until the bot sent its first response, which leaves out the network's delay."""


@dataclass(slots=True)
class Grant:
    """What a token allows. It lasts 15 minutes, so it lets go of the interaction once answered."""

    user: int
    channel: int
    sent_at: float
    unanswered: Interaction | None
    original: Message | None = None


class StandIn(Moderation):
    def __init__(
        self,
        guilds=(),
        *,
        rate_limits=True,
        recommended_shards=1,
        slow=False,
        seed=0,
        any_dms=False,
    ):
        """`any_dms` lifts the limit on new DMs, and the bot's own budget for them."""
        self.rate_limits, self.recommended_shards = rate_limits, recommended_shards
        self.delay, self._delays = limits.DELAY if slow else None, random.Random(seed)
        self.token_seconds, self.token_limit = limits.TOKEN_SECONDS, True
        self.nonce_seconds = limits.NONCE_SECONDS
        self.new_dms_a_minute = MOST_NEW_DMS if any_dms else limits.NEW_DMS_A_MINUTE
        self.environment = {"NASHVILLE_NEW_DMS_A_MINUTE": str(MOST_NEW_DMS)} if any_dms else {}
        self.dm_refusal = None  # 20026 or 40003, for every DM that the bot tries to open.
        self.old_message_seconds = limits.OLD_MESSAGE_SECONDS
        self.backdating = 0  # How many seconds old a new message is, by its id.
        self.servers = Servers()
        self.application = application_payload()
        self.upload_seconds = 0
        self.locales = {}  # By user.
        self.guild_of = {}  # By channel.
        self.threads = {}  # Each one's channel.
        self.changed = asyncio.Event()
        self.gateway = Gateway(guilds, self.servers, self.changed)
        self.sockets, self.identified = self.gateway.sockets, self.gateway.identified
        self.messages = defaultdict(dict)  # By channel, then id.
        self.interactions = {}  # Each live token's grant, oldest first.
        self.dm_channels = {}  # By user.
        self.dms_opened_at = deque()  # In the last minute.
        self.commands = []
        self.closed_dms = set()  # Users.
        self.deleted_channels = set()
        self.barred = {}  # The error code, by channel. A token still works there.
        self.refusing = {}  # A status and an error code, by the same names as `requests`.
        self.counted = 0  # Requests that count against the global limit, even if refused.
        self.rate_limited = 0
        self.requests = Counter()  # By the name of the method that serves them.
        self.refusals = Counter()  # By error code.
        self.late = 0  # First responses that missed the deadline.
        self.oversized = []
        self._rates, self._serial, self._tidied_at = limits.Rates(), count(), time.time()

    async def __aenter__(self):
        app = web.Application(middlewares=[self.guard], client_max_size=11 * LARGEST_FILE)
        app.router.add_get("/gateway/", self.gateway.connect)
        for method, path, handler in Rest(self).routes() + ServerRest(self).routes():
            app.router.add_route(method, f"/api/v10{path}", handler)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.gateway.address = f"ws://{address}/gateway/"
        self.environment |= {
            "DISCORD_TOKEN": TOKEN,
            "NASHVILLE_API_URL": f"http://{address}/api/v10",
            "NASHVILLE_GATEWAY_URL": self.gateway.address,
        }
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def snowflake(self, age=0):
        return int((time.time() - age - EPOCH) * 1000) << 22 | next(self._serial) % 2**22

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

    def age_tokens(self, seconds):
        for grant in self.interactions.values():
            grant.sent_at -= seconds

    # What people do.

    async def slash(self, user, guild, channel, name, /, **options):
        """An option is text, a number, a bool, or a `User`, `Channel` or `Role`."""
        data = command_data(name, options)
        data["resolved"] = resolved_payload(options, guild, self.servers[guild])
        return await self.interact(user, guild, channel, 2, data)

    async def suggest(self, user, guild, channel, name, /, **options):
        """Returns the choices that are offered for the last option, as typed so far."""
        data = command_data(name, options, focused=list(options)[-1])
        sent = await self.interact(user, guild, channel, 4, data)
        return (await sent.answered)["data"]["choices"]

    async def slash_by_label(self, user, guild, channel, name, /, nth=0, **options):
        """Picks a choice for the last option and sends its label, as clients do after an edit."""
        choices = await self.suggest(user, guild, channel, name, **options)
        options[list(options)[-1]] = choices[nth]["name"]
        return await self.slash(user, guild, channel, name, **options)

    async def submit(self, opened, /, **answers):
        """Fills in the form that answered an interaction. Answers go by their fields' ids."""
        data = form_data((await opened.answered)["data"], answers)
        where = opened.user, opened.guild, opened.channel
        return await self.interact(*where, 5, data, opened.pressed)

    async def press(self, user, guild, message, label):
        (button,) = [each for each in buttons(message) if each["label"] == label]
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return await self.interact(user, guild, int(message["channel_id"]), 3, data, message)

    async def interact(self, user, guild, channel, kind, data, pressed=None):
        sent = Interaction(self.snowflake(), user, guild, channel, kind, data, pressed)
        self._tidy(sent.sent_at)
        if guild:
            self.guild_of[channel] = guild
        self.interactions[sent.token] = Grant(user, channel, sent.sent_at, sent)
        await self.deliver(sent)
        return sent

    async def deliver(self, sent):
        server = self.servers[sent.guild]
        is_barred = sent.channel in self.barred or not server.has_bot
        payload = interaction_payload(
            sent,
            permissions="0" if is_barred else str(server.granted(APPLICATION, sent.channel)),
            locale=self.locales.get(sent.user, "en-US"),
            server=server,
        )
        await self.announce(sent.guild, "INTERACTION_CREATE", payload)

    async def announce(self, guild, event, payload):
        await self.gateway.dispatch(self.gateway.shard_of(guild), event, payload)

    async def announce_post(self, message):
        guild = self.guild_of.get(int(message["channel_id"]))
        payload = message | {"guild_id": str(guild)} if guild else message
        intent = GUILD_MESSAGES if guild else DIRECT_MESSAGES
        await self.gateway.dispatch(self.gateway.shard_of(guild), "MESSAGE_CREATE", payload, intent)

    def delete(self, message):
        self.messages[int(message["channel_id"])].pop(message["id"], None)

    # What the bot does.

    @web.middleware
    async def guard(self, request, handler):
        headers = {}
        try:
            if "/api/" in request.path:
                request[SENT_AT] = time.time()
                if self.delay:
                    await asyncio.sleep(self._delays.uniform(*self.delay))
                refusal, headers = self._admit(request)
                if refusal is not None:
                    self.rate_limited += 1
                    return refusal
                if refused := self.refusing.get(request.match_info.handler.__name__):
                    raise Refused(*refused)
            response = await handler(request)
            response.headers.update(headers)
            return response
        except Refused as refusal:
            self.refusals[refusal.code] += 1
            return reply({"code": refusal.code, "message": "Refused"}, refusal.status, **headers)
        except ConnectionError:  # The bot was killed in mid-request.
            return web.Response(status=400)
        finally:
            self.changed.set()

    def _admit(self, request):
        """Returns a 429 or None, and the headers for any other response."""
        self.requests[request.match_info.handler.__name__] += 1
        if token := request.match_info.get("token"):
            is_limited = self.rate_limits and self.token_limit and "/webhooks/" in request.path
            return self._rates.tokens.admit(token) if is_limited else (None, {})
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            raise Refused(401, 0)
        self.counted += 1
        if not self.rate_limits:
            return None, {}
        return self._rates.admit(request.match_info.get("channel"))

    def reach(self, channel, to_write=True):
        """A channel's server, if the bot has access to the channel."""
        server = self.servers[self.guild_of.get(channel)]
        if channel in self.deleted_channels:
            raise Refused(404, 10003)
        if (to_write and channel in self.barred) or not server.bot_sees(channel):
            raise Refused(403, self.barred.get(channel, 50001))
        return server

    def find(self, channel, message_id):
        if message_id not in self.messages[channel]:
            raise Refused(404, 10008)
        return self.messages[channel][message_id]

    def create(self, channel, body, owner=None):
        if channel in self.deleted_channels:
            raise Refused(404, 10003)
        message = Message(self.snowflake(self.backdating), channel, body.get("flags") or 0)
        message.reached_at, message.pinged, message.owner = time.time(), pinged(body), owner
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
