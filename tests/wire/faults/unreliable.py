"""A Discord that fails some requests, repeats some interactions, and tells who saw what."""

import asyncio
import json
import re
from collections import Counter
from contextvars import ContextVar

from aiohttp import web

from tests.wire.limits import too_fast
from tests.wire.stand_in import EPHEMERAL, StandIn, reply

REQUEST_FAULTS = ["429", "500", "503", "lost reply", "slow request"]
CHANCE = 0.004
"""Of each of those, on any request."""
REFUSALS = {
    10003: "deleted channel",
    10008: "deleted message",
    20026: "refusal to open DMs",
    40003: "refusal to open DMs",
    50007: "closed DMs",
    50013: "withdrawn permission",
    50027: "dead token",
    400001: "refused upload",
}
"""These count as faults only once the bot has run into them."""

_LOGGING_IN = re.compile(r"/gateway/|/@me$|/commands$")
_token = ContextVar("The interaction token of the request in hand", default=None)


class Unreliable(StandIn):
    def __init__(self, guilds, choices, lost_replies):
        super().__init__(guilds, any_dms=True)
        self.choices, self.faulty, self.faults = choices, True, Counter()
        self._chances = dict.fromkeys(REQUEST_FAULTS, CHANCE) | {"lost reply": lost_replies}
        self.refused_posts = Counter()  # By channel.
        self.onlookers = []  # Each is called with a changed message, and the token that did it.

    def is_public(self, message):
        return int(message["channel_id"]) in self.guild_of and not message["flags"] & EPHEMERAL

    def exists(self, message):
        return bool(message) and message["id"] in self.messages[int(message["channel_id"])]

    def strikes(self, fault, chance):
        """One that has not happened yet is likelier, so that a short run has them all."""
        struck = self.faulty and self.choices.random() < (chance if self.faults[fault] else 0.1)
        self.faults[fault] += struck
        return struck

    async def deliver(self, sent):
        await super().deliver(sent)
        # Commands are few, and unlike a button they do not say which turn they are for.
        if self.strikes("repeated interaction", 0.01 if sent.pressed else 0.05):
            await super().deliver(sent)

    @web.middleware
    async def guard(self, request, handler):
        _token.set(request.match_info.get("token"))
        at_risk = not _LOGGING_IN.search(request.path)
        fault = at_risk and next((f for f, p in self._chances.items() if self.strikes(f, p)), None)
        if fault == "429":
            return too_fast(0.2)
        if fault in ("500", "503"):
            return reply({"code": 0, "message": "Down"}, int(fault))
        if fault == "slow request":
            await asyncio.sleep(0.5)
        response = await super().guard(request, handler)
        if fault == "lost reply" and request.transport:
            request.transport.close()
        elif response.status >= 400 and (
            met := REFUSALS.get(json.loads(response.body or "{}").get("code"))
        ):
            self.faults[met] += 1
            if request.match_info.handler.__name__ == "post":
                self.refused_posts[int(request.match_info["channel"])] += 1
        return response

    def edit(self, message, body):
        super().edit(message, body)
        for onlooker in self.onlookers:
            onlooker(message, _token.get())
        return message
