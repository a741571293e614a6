"""A stand-in that loses, fails or delays chosen requests, and what its tests share."""

import asyncio
import re
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web

from bot.screens.core import actions
from tests.wire.faults.fleet import Database
from tests.wire.parts.payloads import user_payload
from tests.wire.parts.servers import APPLICATION
from tests.wire.process import serving
from tests.wire.stand_in import EPHEMERAL, StandIn, reply, text

ANN, GUILD, CHANNEL = 11, 5, 50
POST, RESPONSE = r"POST .*/channels/\d+/messages$", "POST .*/callback$"


@dataclass
class Gate:
    """Stops the first request that matches, or its reply, until it is opened."""

    pattern: str
    is_reached: bool = False
    opened: asyncio.Event = field(default_factory=asyncio.Event)


class Lossy(StandIn):
    """Each fault is a pattern, for a request's method and path."""

    def __init__(self):
        super().__init__([GUILD])
        self.refused, self._lose, self._then_fail, self._failing = {}, None, None, None
        self.failures = 0
        self._request_gates, self._reply_gates = [], []

    async def lose(self, pattern, action, then_fail):
        """Loses the reply that follows an action, and fails the retries until `recover`."""
        self._lose, self._then_fail = pattern, then_fail
        sent = await action
        await self.until(lambda: self._lose is None)
        return sent

    def fail(self, pattern):
        self._failing = pattern

    def recover(self):
        self._failing = None

    def hold(self, pattern):
        self._request_gates.append(gate := Gate(pattern))
        return gate

    def hold_reply(self, pattern):
        self._reply_gates.append(gate := Gate(pattern))
        return gate

    async def _wait_at(self, gates, line):
        for gate in gates:
            if not gate.is_reached and re.match(gate.pattern, line):
                gate.is_reached = True
                self.changed.set()
                await gate.opened.wait()

    def shown(self, channel):
        public = (each for each in self.messages[channel].values() if not each["flags"] & EPHEMERAL)
        return [each for each in public if each["author"] == user_payload(APPLICATION)]

    @web.middleware
    async def guard(self, request, handler):
        line = f"{request.method} {request.path}"
        if self._failing and re.match(self._failing, line):
            self.failures += 1
            self.changed.set()
            if "token" in request.match_info:  # discord.py would sleep on a 503, and try again.
                request.transport.close()
            return reply({"code": 0, "message": "Down"}, 503)
        for pattern, code in self.refused.items():
            if re.match(pattern, line):
                self.failures += 1
                self.changed.set()
                return reply({"code": code, "message": "Refused"}, 400)
        await self._wait_at(self._request_gates, line)
        response = await super().guard(request, handler)
        await self._wait_at(self._reply_gates, line)
        if self._lose and re.match(self._lose, line):
            self._lose, self._failing = None, self._then_fail
            request.transport.close()
        return response


@asynccontextmanager
async def serving_lossy(database_url, log):
    async with Lossy() as lossy:
        lossy.rate_limits, lossy.database = False, Database(database_url)
        async with serving(lossy, database_url, log):
            yield lossy


async def command(discord, name, **options):
    sent = await discord.slash(ANN, GUILD, CHANNEL, name, **options)
    await sent.answered
    return sent


async def end_table(discord):
    """Sends **End table** from a private message, so that no copy of the table is pressed."""
    menu = (await command(discord, "balance")).original
    end = {"custom_id": actions.END_TABLE(1, 0), "component_type": 2}
    await (await discord.interact(ANN, GUILD, CHANNEL, 3, end, menu)).answered


async def one_copy_is_left(discord, channel, words):
    """Once the bot believes that it has shown everything."""
    lagging = "SELECT id FROM {} WHERE shown_revision < revision"
    held = "SELECT id FROM messages WHERE retry_at IS NOT NULL"
    async with asyncio.timeout(20):
        while await discord.database.rows(  # noqa: ASYNC110
            f"{lagging.format('tables')} UNION {lagging.format('bulletins')} UNION {held}"
        ):
            await asyncio.sleep(0.05)
    shown = [text(each) for each in discord.shown(channel)]
    assert [words in each for each in shown] == [True], shown
