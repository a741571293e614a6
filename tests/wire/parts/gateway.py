"""Discord's gateway: sessions, the events of each shard, and resuming."""

import json
import secrets
import time
from collections import Counter, deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.wire.parts.payloads import TOKEN, guild_payload, ready_payload

KEPT_EVENTS = 1000
DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11
GUILD_MESSAGES, DIRECT_MESSAGES = 1 << 9, 1 << 12  # Intents.


class Session:
    def __init__(self, shard, socket, intents):
        self.id, self.shard, self.socket = secrets.token_hex(8), shard, socket
        self.intents = intents
        self.sequence = 0
        self.frames = deque(maxlen=KEPT_EVENTS)

    async def send(self, name, data):
        self.sequence += 1
        frame = f'{{"op":{DISPATCH},"t":"{name}","s":{self.sequence},"d":{data}}}'
        self.frames.append(frame)
        if self.socket is not None:
            with suppress(ConnectionError):  # It is kept, for a resume.
                await self.socket.send_str(frame)

    async def resume(self, socket, seen):
        """False if what was missed is no longer kept."""
        self.socket = None
        while missed := self.sequence - seen:  # More can come while these are sent.
            if missed > len(self.frames):
                return False
            await socket.send_str(self.frames[-missed])
            seen += 1
        self.socket = socket
        await self.send("RESUMED", "{}")
        return True


class Gateway:
    def __init__(self, guilds, servers, changed):
        self.guilds, self.address, self.shard_count = list(guilds), None, 1
        self.sockets = {}  # By shard, while it is connected.
        self.identified, self.resumed = Counter(), Counter()  # By shard.
        self.logins = []  # When each was.
        self.troubles = []  # For the next connections, in turn.
        self.least_shards = 1
        self._sessions = {}
        self._servers, self._changed = servers, changed

    def shard_of(self, guild):
        """DMs have no guild, and arrive on shard 0."""
        return ((guild or 0) >> 22) % self.shard_count

    async def dispatch(self, shard, name, payload, intent=0):
        """Every session of the shard that has the intent gets it. With none, it is lost."""
        for session in list(self._sessions.values()):
            if session.shard == shard and session.intents & intent == intent:
                await session.send(name, json.dumps(payload))

    async def drop(self, shard):
        """Ends the connection, but not its session."""
        if (socket := self.sockets.get(shard)) is not None:
            self._detach(socket)
            await socket.close(code=4000)

    async def end_session(self, shard):
        """The bot must log in again, and never hears what it missed."""
        self._sessions = {key: each for key, each in self._sessions.items() if each.shard != shard}
        await self.drop(shard)

    async def connect(self, request):
        trouble = self.troubles.pop(0) if self.troubles else None
        if trouble == "unavailable":
            return web.Response(status=503)
        socket = web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        if trouble == "no hello":
            await socket.close(code=4000)
            return socket
        try:
            with suppress(ConnectionError):
                await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
                async for frame in socket:
                    if frame.type == WSMsgType.TEXT:
                        await self._receive(socket, json.loads(frame.data))
                        self._changed.set()
        finally:
            self._detach(socket)
        return socket

    async def _receive(self, socket, frame):
        op, data = frame["op"], frame["d"]
        if op == HEARTBEAT:
            await socket.send_json({"op": ACK})
        elif op in (IDENTIFY, RESUME) and data["token"] != TOKEN:
            await socket.close(code=4004)
        elif op == IDENTIFY:
            await self._identify(socket, *data.get("shard", (0, 1)), data.get("intents", 0))
        elif op == RESUME:
            session = self._sessions.get(data["session_id"])
            if session and await session.resume(socket, data["seq"] or 0):
                self.sockets[session.shard] = socket
                self.resumed[session.shard] += 1
            else:
                await socket.send_json({"op": INVALID_SESSION, "d": False})

    async def _identify(self, socket, shard, count, intents):
        if not 0 <= shard < count:
            await socket.close(code=4010)
            return
        if count < self.least_shards:
            await socket.close(code=4011)
            return
        self.shard_count = count
        self.logins.append(time.monotonic())
        self.identified[shard] += 1
        session = Session(shard, socket, intents)
        self._sessions = {
            each.id: each
            for each in (*self._sessions.values(), session)
            if each.shard != shard or each.socket is not None
        }
        guilds = [guild for guild in self.guilds if self.shard_of(guild) == shard]
        ready = ready_payload(session.id, [shard, count], guilds, self.address)
        await session.send("READY", json.dumps(ready))
        for guild in guilds:
            loaded = guild_payload(self._servers[guild]) | {"unavailable": False}
            await session.send("GUILD_CREATE", json.dumps(loaded))
        self.sockets[shard] = socket

    def _detach(self, socket):
        for session in self._sessions.values():
            if session.socket is socket:
                session.socket = None
        for shard in [shard for shard, each in self.sockets.items() if each is socket]:
            del self.sockets[shard]
        self._changed.set()
