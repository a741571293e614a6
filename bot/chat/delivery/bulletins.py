"""Sends bulletins. Each topic registers a writer, for what it says or does on Discord."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.chat.api.courier import Courier
from bot.screens.core.screen import Screen
from bot.services.core import outbox
from bot.services.core.outbox import Bulletin, Topic
from bot.services.core.runner import Runner
from bot.services.people.members import Recipient
from bot.services.views import messages
from bot.services.views.messages import Message, Outcome

log = logging.getLogger(__name__)


class Context(NamedTuple):
    """What a writer may reach."""

    runner: Runner
    courier: Courier


Writer = Callable[[Context, Bulletin], Awaitable[Screen | None]]
"""Returns what the bulletin says now, or None if there is nothing to send. It may be run again."""

WRITERS: dict[Topic, Writer] = {}


def bulletin(topic: Topic) -> Callable[[Writer], Writer]:
    return lambda writer: WRITERS.setdefault(topic, writer)


class Bulletins:
    def __init__(self, runner: Runner, courier: Courier) -> None:
        self._runner = runner
        self._courier = courier
        self._few_at_once = asyncio.Semaphore(4)

    async def send(self, bulletin_id: int) -> None:
        async with self._few_at_once:  # A call to 200 players must not crowd out people's moves.
            found = await self._runner.read(outbox.load, bulletin_id)
            if found is None or found.shown_revision >= found.revision:
                return
            message_id = found.message_id
            if found.member_id and message_id:  # A ping, which is now out of date.
                await self._courier.remove(Message(found.channel_id, message_id))
                message_id = None
            if screen := await WRITERS[found.kind](Context(self._runner, self._courier), found):
                send = self._to_member if found.member_id else self._to_channel
                message_id = await send(found, screen) or message_id
            await self._runner.transact(outbox.mark_shown, found, message_id)

    async def _to_channel(self, found: Bulletin, screen: Screen) -> int | None:
        """Returns the id of its message, if that is a new one."""
        outcome, message = Outcome.GONE, None
        if found.message_id and not found.member_id:
            old = Message(found.channel_id, found.message_id)
            outcome = await self._courier.edit_in_channel(old, screen)
        if outcome == Outcome.GONE:
            outcome, message = await self._courier.post(found.channel_id, screen, _cause(found))
        if outcome != Outcome.SENT:
            why = outcome.name.lower()
            log.warning(
                "A %s bulletin was dropped in server %s: %s", found.kind, found.guild_id, why
            )
        return message.message_id if message else None

    async def _to_member(self, found: Bulletin, screen: Screen) -> int | None:
        """Sends it by DM, or else as a ping in the channel, whose id it returns."""
        if found.user is None or found.person_id is None:
            return None
        if messages.takes_dms(bool(found.wants_dms), found.dms_failed_at, self._runner.clock()):
            to = Recipient(found.person_id, found.user, found.dm_channel_id)
            outcome, _ = await self._courier.send_dm(to, screen, _cause(found))
            if outcome == Outcome.SENT:
                return None
            await self._runner.transact(messages.close_dms, found.person_id)
        if not screen.note:  # Only a bulletin with a short form is worth the channel's attention.
            return None
        ping = Screen(
            note=f"<@{found.user}> {screen.note}", pings=found.user, buttons=screen.buttons
        )
        return await self._to_channel(found, ping)


def _cause(found: Bulletin) -> object:
    return found.guild_id, found.id, found.message_id, found.member_id and found.revision
