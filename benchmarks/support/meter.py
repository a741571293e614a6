"""A stand-in that counts requests by kind, and notes when reveals and their pictures reach it."""

import re
import time
from collections import Counter

from tests.wire.faults.reading import table_of
from tests.wire.stand_in import EPHEMERAL, StandIn, text

KINDS = ("callbacks", "DM edits", "table edits", "reply edits", "posts", "deletes", "others")
_REVEAL = re.compile(r"Hand (\d+) revealed")


class Meter(StandIn):
    def __init__(self, guilds):
        super().__init__(guilds, slow=True, any_dms=True)
        self.kinds = Counter()
        self.revealed_at = {}  # By player, table and hand. The public table's player is None.
        self.pictured = set()  # Of the same keys.
        self.moved_at = {}  # By table and hand: when its latest move was sent.
        self.dm_owners = {}  # By channel.

    def reveal_delays(self, start):
        """From a hand's last move to each of its reveals since `start`, network included."""
        return [
            at - self.moved_at[table, hand]
            for (_, table, hand), at in self.revealed_at.items()
            if at >= start and (table, hand) in self.moved_at
        ]

    def picture_shares(self, start, end):
        """Of the reveals first shown between those times: on tables, to players, and in all."""
        shown = [key for key, at in self.revealed_at.items() if start <= at <= end]
        groups = [key for key in shown if not key[0]], [key for key in shown if key[0]], shown
        return [len(self.pictured.intersection(each)) / max(len(each), 1) for each in groups]

    def edit(self, message, body):
        had = {each["id"] for each in message["attachments"]}
        super().edit(message, body)
        if hand := _REVEAL.search(text(message)):
            is_reply = message["flags"] & EPHEMERAL
            player = message.owner if is_reply else self.dm_owners.get(int(message["channel_id"]))
            key = player, table_of(message), hand[1]
            self.revealed_at.setdefault(key, time.time())
            if any(each["id"] not in had for each in message["attachments"]):
                self.pictured.add(key)
        return message

    def _admit(self, request):
        self.kinds[self._kind(request)] += 1
        return super()._admit(request)

    def _kind(self, request):
        route = request.match_info
        if request.method == "DELETE":
            return "deletes"
        if request.method != "PATCH" or "message" not in route:
            named = {"callback": "callbacks", "post": "posts", "follow_up": "posts"}
            return named.get(route.handler.__name__, "others")
        grant = self.interactions.get(route.get("token"))
        channel = grant.channel if grant else int(route.get("channel", 0))
        message = self.messages[channel].get(route["message"]) or (grant and grant.original)
        if not message:
            return "others"
        if message["flags"] & EPHEMERAL:
            return "reply edits"
        return "DM edits" if channel in self.dm_owners else "table edits"
