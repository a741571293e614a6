"""Passes an interaction in a DM from shard 0's process to the one that holds its table.

The holder answers by its token, and says so. If that takes too long, shard 0's process answers.
A letter holds the token and the move, so it goes by a table that needs grants, and only its key by
`NOTIFY`, which needs none. Nothing here logs a letter, or an error's text.
"""

import asyncio
import logging
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import Any

import discord
import orjson

from bot.chat.api import internals
from bot.chat.delivery.tasks import Tasks
from bot.services.core import relayed
from bot.services.core.runner import Runner
from bot.services.core.shards import DM_SHARD

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 1.2  # Of the 3 that Discord waits. It must cover the holder's own request.
TABLE_COMMANDS = ("bet", "pick", "table")


class Role(Enum):
    """Which of the two processes is handling a relayed interaction."""

    HOLDER = auto()
    STAND_IN = auto()  # Shard 0's, which has waited in vain.


class Relay:
    def __init__(
        self,
        client: discord.Client,
        runner: Runner,
        tasks: Tasks,
        table_named_by: Callable[[str], int | None],
    ) -> None:
        self._client = client
        self._runner = runner
        self._tasks = tasks
        self._table_named_by = table_named_by
        self._awaited: dict[str, asyncio.TimerHandle] = {}
        self._dispatch = internals.intercept_interactions(client, self._arrive)
        runner.on_signal = self._hear

    def answered(self, interaction_id: int) -> None:
        """For the holder to call."""
        self._tasks.start(object(), partial(self._report, interaction_id))

    def _arrive(self, payload: Any) -> None:
        if self._runner.shards.is_all or "guild_id" in payload:
            self._dispatch(payload)
            return
        data = payload.get("data", {})
        table_id = self._table_named_by(data.get("custom_id", ""))
        if not (table_id or data.get("name") in TABLE_COMMANDS):
            self._dispatch(payload)
        elif payload["id"] not in self._awaited:
            later = asyncio.get_running_loop().call_later
            self._awaited[payload["id"]] = later(PATIENCE_SECONDS, self._take_back, payload)
            self._tasks.start(object(), partial(self._pass_on, payload, table_id))

    async def _pass_on(self, payload: Any, table_id: int | None) -> None:
        user, key = payload["user"]["id"], relayed.key(_sent_at(payload), payload["id"])
        try:
            letter = orjson.dumps(payload).decode()
            sent = await self._runner.database.send_to_table(table_id, user, key, letter)
        except Exception as error:
            log.warning("A press could not be passed on: %s", type(error).__name__)
            self._take_back(payload)
        else:
            if not sent and self._stop_waiting(payload["id"]):
                self._dispatch(payload)

    def _take_back(self, payload: Any) -> None:
        if self._stop_waiting(payload["id"]):
            self._handle(payload, Role.STAND_IN)

    def _stop_waiting(self, interaction_id: str) -> bool:
        if timer := self._awaited.pop(interaction_id, None):
            timer.cancel()
        return timer is not None

    def _hear(self, signal: str) -> None:
        """A signal is the id of an interaction that has been answered, or a letter's key."""
        if signal.isdecimal():
            self._stop_waiting(signal)
        else:
            self._tasks.start(object(), partial(self._collect, signal))

    async def _collect(self, key: str) -> None:
        try:
            letter = await self._runner.database.collect(key)
        except Exception as error:
            log.warning("A press could not be collected: %s", type(error).__name__)
            return
        if letter is None:
            return
        payload = orjson.loads(letter)
        age = self._runner.clock() - _sent_at(payload)
        # After a long freeze, the other's claim on it may have been forgotten.
        if self._client.user and not self._tasks.finishing and age < relayed.KEPT_SECONDS / 2:
            self._handle(payload, Role.HOLDER)
            if payload["type"] == discord.InteractionType.autocomplete.value:
                self.answered(payload["id"])  # No `Request` will.

    def _handle(self, payload: Any, role: Role) -> None:
        payload["data"]["role"] = role  # The one part that discord.py passes on as it is.
        self._dispatch(payload)

    async def _report(self, interaction_id: int) -> None:
        try:
            await self._runner.database.signal_shard(DM_SHARD, str(interaction_id))
        except Exception as error:
            log.warning("Could not tell shard 0 of an answer: %s", type(error).__name__)


def _sent_at(payload: Any) -> float:
    return discord.utils.snowflake_time(int(payload["id"])).timestamp()
