"""Sends bulletins. Each topic registers a writer, for what it says or does on Discord."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import NamedTuple

from bot.chat.api.courier import Courier, Sent
from bot.chat.api.pings import Pings
from bot.chat.delivery.illustrator import Illustrator
from bot.screens.core.language import speaking
from bot.screens.core.screen import Screen
from bot.services.admin import deletions
from bot.services.core import outbox
from bot.services.core.fair_queue import ASKER, Asker
from bot.services.core.outbox import Bulletin, Topic
from bot.services.core.runner import Runner
from bot.services.people.members import Recipient
from bot.services.people.servers import language_of, settings_of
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


@bulletin(Topic.REPLACED)
async def _remove_replaced(context: Context, found: Bulletin) -> None:
    await context.courier.remove(Message(found.channel_id, found.subject))
    await context.runner.transact(outbox.detach, found.kind, found.subject)


class Bulletins:
    def __init__(
        self, runner: Runner, courier: Courier, pings: Pings, illustrator: Illustrator
    ) -> None:
        self._illustrator = illustrator
        self._runner = runner
        self._courier = courier
        self._pings = pings

    async def send(self, bulletin_id: int, asker: Asker) -> None:
        ASKER.set(asker)
        found = await self._runner.read(outbox.load, bulletin_id)
        if found is None or found.shown_revision >= found.revision:
            return
        message_id = found.message_id
        if found.member_id and message_id:  # A ping, which is now out of date.
            if not await self._runner.transact(outbox.let_go_if_shared, found):
                await self._courier.remove(Message(found.channel_id, message_id))
            message_id = None
        if screen := await self._write(found, is_private=bool(found.member_id)):
            send = self._to_member if found.member_id else self._to_channel
            outcome, message = await send(found, screen)
            if outcome == Outcome.GONE and await self._move_elsewhere(found):
                return
            is_unreachable = found.member_id and outcome == Outcome.REFUSED  # Which is no fault.
            if outcome != Outcome.SENT and not is_unreachable:
                what = found.kind, found.guild_id, outcome.name.lower()
                log.warning("A %s bulletin was dropped in server %s: %s", *what)
            message_id = message.message_id if message else message_id
        await self._runner.transact(outbox.mark_shown, found, message_id)

    async def _write(self, found: Bulletin, *, is_private: bool) -> Screen | None:
        code = (
            found.locale if is_private else await self._runner.glance(language_of, found.guild_id)
        )
        with speaking(code):
            return await WRITERS[found.kind](Context(self._runner, self._courier), found)

    async def _move_elsewhere(self, found: Bulletin) -> bool:
        """Reports that its channel is gone. Returns whether it has another now."""
        others = self._courier.usable_channels(found.guild_id)
        return await self._runner.transact(
            deletions.channel_gone, found.guild_id, found.channel_id, others
        )

    async def _to_channel(self, found: Bulletin, screen: Screen) -> Sent:
        has_picture = screen.picture or screen.illustration
        if has_picture and not (await self._runner.glance(settings_of, found.guild_id)).pictures:
            screen = replace(screen, picture=None, illustration=None)
        outcome, message = await self._edit_or_post(found, screen)
        if outcome == Outcome.SENT and message:
            self._illustrator.after_sending(message, screen, ("bulletin", found.id))
        return outcome, message

    async def _edit_or_post(self, found: Bulletin, screen: Screen) -> Sent:
        old = Message(found.channel_id, found.message_id) if found.message_id else None
        if old and old.message_id != found.retired_id and not self._courier.is_too_old_to_edit(old):
            edited = self._illustrator.before_edit(old.message_id, screen)
            outcome = await self._courier.edit_in_channel(old, edited)
            if outcome != Outcome.GONE:
                return outcome, old
            # Noted first, so that a post whose reply is lost is repeated, and so found.
            await self._runner.transact(outbox.retire, found.kind, found.subject)
        return await self._courier.post(found.channel_id, screen, _cause(found))

    async def _to_member(self, found: Bulletin, screen: Screen) -> Sent:
        """Sends it by DM, or else as a ping in the channel. Only a ping is returned."""
        if found.user is None or found.person_id is None:
            return Outcome.REFUSED, None
        was_asked_for = found.kind == Topic.DAILY_REMINDER
        wants_dm = was_asked_for or (bool(found.wants_dms) and not found.in_room)
        if messages.takes_dms(wants_dm, found.dms_failed_at, self._runner.clock()):
            to = Recipient(found.person_id, found.user, found.dm_channel_id)
            outcome, _ = await self._courier.send_dm(to, screen, _cause(found))
            if outcome == Outcome.SENT:
                return outcome, None
            await self._runner.transact(messages.close_dms, found.person_id)
        public: Screen | None = screen
        if found.locale != await self._runner.glance(language_of, found.guild_id):
            public = await self._write(found, is_private=False)
        if not (public and public.note):  # Only a short form is worth the channel's attention.
            return Outcome.REFUSED, None
        return await self._pings.send(found.channel_id, found.user, public, _cause(found))


def _cause(found: Bulletin) -> object:
    return found.channel_id, found.id, found.message_id, found.member_id and found.revision
