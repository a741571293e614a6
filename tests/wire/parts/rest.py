"""Discord's REST API, over the messages and interactions that the stand-in keeps."""

import asyncio
import json
import time

from aiohttp import web

from tests.wire import limits
from tests.wire.parts import payloads
from tests.wire.parts.payloads import APPLICATION, EPHEMERAL, Refused, reply, user_payload

SENT_AT = web.RequestKey("sent_at", float)


class Rest:
    def __init__(self, discord):
        self._discord = discord
        self._nonces = {}  # Oldest first: when it was sent, and its message.

    def routes(self):
        hook, messages = "/webhooks/{app}/{token}", "/channels/{channel}/messages"
        return [
            ("POST", "/interactions/{id}/{token}/callback", self.callback),
            ("POST", hook, self.follow_up),
            ("*", hook + "/messages/{message}", self.change_by_token),
            ("POST", messages, self.post),
            ("GET", messages, self.history),
            ("*", messages + "/{message}", self.change_in_channel),
            ("POST", "/users/@me/channels", self.open_dm),
            ("GET", "/users/@me", self.me),
            ("GET", "/oauth2/applications/@me", self.application),
            ("PATCH", "/applications/@me", self.edit_application),
            ("GET", "/gateway/bot", self.gateway_address),
            ("GET", "/applications/{app}/commands", self.list_commands),
            ("PUT", "/applications/{app}/commands", self.set_commands),
        ]

    async def me(self, request):
        return reply(user_payload(APPLICATION))

    async def application(self, request):
        return reply(self._discord.application)

    async def edit_application(self, request):
        self._discord.application |= await request.json()
        return reply(self._discord.application)

    async def gateway_address(self, request):
        discord = self._discord
        left = 1000 - discord.identified.total()
        limit = {"total": 1000, "remaining": left, "reset_after": 0, "max_concurrency": 1}
        advice = {"shards": discord.recommended_shards, "session_start_limit": limit}
        return reply({"url": discord.gateway.address, **advice})

    async def list_commands(self, request):
        whole = request.query.get("with_localizations", "").lower() in ("1", "true")
        listed = sorted(self._discord.commands, key=lambda each: each["name"], reverse=True)
        return reply([payloads.command_payload(each, whole) for each in listed])

    async def set_commands(self, request):
        self._discord.commands = await request.json()
        return reply([])

    async def open_dm(self, request):
        user = int((await request.json())["recipient_id"])
        self._admit_dm()
        channel = self._discord.dm_channels.setdefault(user, self._discord.snowflake())
        if user in self._discord.closed_dms:  # Opening one works. It is sending that fails.
            self._discord.barred[channel] = 50007
        return reply({"id": str(channel), "type": 1, "recipients": [user_payload(user)]})

    def _admit_dm(self):
        discord, opened, now = self._discord, self._discord.dms_opened_at, time.time()
        while opened and opened[0] <= now - 60:
            opened.popleft()
        if discord.dm_refusal:
            raise Refused({20026: 403, 40003: 400}[discord.dm_refusal], discord.dm_refusal)
        if len(opened) >= discord.new_dms_a_minute:
            raise Refused(400, 40003)
        opened.append(now)

    async def callback(self, request):
        discord, body = self._discord, await self._read(request)
        grant = discord.interactions.get(request.match_info["token"])
        if grant and grant.unanswered is None:
            raise Refused(400, 40060)
        if grant is None or time.time() > grant.sent_at + limits.FIRST_RESPONSE_SECONDS:
            discord.late += 1
            raise Refused(404, 10062)
        sent, kind, data = grant.unanswered, body["type"], body.get("data") or {}
        if kind in (4, 5):
            sent.original = discord.create(sent.channel, data, sent.user)
        elif kind in (6, 7):
            sent.original = discord.find(sent.channel, sent.pressed["id"])
            sent.original.reached_at = time.time()
            if kind == 7:
                discord.edit(sent.original, data)
        grant.unanswered, grant.original = None, sent.original
        sent.took = request[SENT_AT] - sent.sent_at
        if not sent.answered.done():  # Whoever waited may have given up, which cancels it.
            sent.answered.set_result(body)
        if kind in (4, 5):
            await discord.announce_post(sent.original)
        if request.query.get("with_response", "").lower() not in ("1", "true"):
            return web.Response(status=204)
        return reply(payloads.callback_payload(sent, kind))

    async def follow_up(self, request):
        body = await self._read(request)
        grant = self._grant(request)
        message = self._discord.create(grant.channel, body, grant.user)
        await self._discord.announce_post(message)
        return reply(message)

    async def change_by_token(self, request):
        body = await self._read(request)
        grant, wanted = self._grant(request), request.match_info["message"]
        if wanted == "@original":
            wanted = grant.original and grant.original["id"]
        return self._change(request, self._discord.find(grant.channel, wanted), body)

    async def post(self, request):
        body, now = await self._read(request), time.time()
        channel, nonce = int(request.match_info["channel"]), body.get("nonce")
        await self._admit_post(channel)
        limits.forget_oldest(self._nonces, lambda sent: now > sent[0] + self._discord.nonce_seconds)
        echo = {} if nonce is None else {"nonce": nonce}
        if body.get("enforce_nonce") and nonce in self._nonces:
            return reply(self._nonces[nonce][1] | echo)
        message = self._discord.create(channel, body)
        if echo:
            self._nonces.setdefault(nonce, (now, message))
        await self._discord.announce_post(message | echo)
        return reply(message | echo)

    async def history(self, request):
        """The oldest that come after an id, newest first."""
        channel, after = int(request.match_info["channel"]), int(request.query["after"])
        if not self._discord.reach(channel, to_write=False).bot_may(
            "read_message_history", channel
        ):
            return reply([])
        everything = self._discord.messages[channel].values()
        later = [m for m in everything if int(m["id"]) > after and not m["flags"] & EPHEMERAL]
        return reply(later[: int(request.query["limit"])][::-1])

    async def change_in_channel(self, request):
        body = await self._read(request)
        channel = int(request.match_info["channel"])
        thread = self._discord.reach(channel).threads.get(channel)
        if thread and thread.archived and request.method == "PATCH":
            raise Refused(400, 50083)
        message = self._discord.find(channel, request.match_info["message"])
        if message["flags"] & EPHEMERAL:
            raise Refused(404, 10008)
        is_old = time.time() > message.created_at + self._discord.old_message_seconds
        if request.method == "PATCH" and is_old:
            message.late_edits += 1
            if message.late_edits > limits.OLD_EDITS:
                self._discord.refusals[30046] += 1
                return limits.too_fast(limits.OLD_EDIT_WAIT, code=30046)
        return self._change(request, message, body)

    def _change(self, request, message, body):
        if request.method == "DELETE":
            self._discord.delete(message)
            return web.Response(status=204)
        return reply(self._discord.edit(message, body) if request.method == "PATCH" else message)

    async def _admit_post(self, channel):
        """A post reopens an archived thread."""
        server = self._discord.reach(channel)
        thread = server.threads.get(channel)
        if not server.bot_may("send_messages_in_threads" if thread else "send_messages", channel):
            raise Refused(403, 50013)
        if thread and thread.locked:
            raise Refused(403, 160005)
        if thread and thread.archived:
            await self._discord.change_thread(server.id, channel, archived=False)

    def _grant(self, request):
        grant = self._discord.interactions.get(request.match_info["token"])
        if grant is None or time.time() > grant.sent_at + self._discord.token_seconds:
            raise Refused(401, 50027)
        if grant.unanswered:
            raise Refused(404, 10015)
        return grant

    def _admit_upload(self, request):
        discord = self._discord
        grant = discord.interactions.get(request.match_info.get("token"))
        channel = grant.channel if grant else int(request.match_info.get("channel", 0))
        if not discord.servers[discord.guild_of.get(channel)].takes_uploads:
            raise Refused(403, 400001)

    async def _read(self, request):
        """The body, once its sizes are checked. Files become its attachments."""
        files = []
        if request.content_type == "multipart/form-data":
            async for part in await request.multipart():
                content = await part.read()
                if part.name == "payload_json":
                    body = json.loads(content)
                else:
                    file_id = self._discord.snowflake()
                    files.append(payloads.attachment_payload(file_id, part.filename, len(content)))
        else:
            body = json.loads(await request.read() or "{}")
        shown = body.get("data") or body
        if files:
            await asyncio.sleep(self._discord.upload_seconds)
            self._admit_upload(request)
            shown["attachments"] = files
        if broken := limits.oversized(shown):
            self._discord.oversized += broken
            raise Refused(400, 50035)
        return body
