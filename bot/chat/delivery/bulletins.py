"""Sends bulletins. Each kind registers what it says, or what it does on Discord."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from hashlib import sha256
from typing import TYPE_CHECKING

import discord

from bot.chat.api import courier
from bot.chat.api.courier import Courier
from bot.screens.core.screen import Screen
from bot.services.core import outbox
from bot.services.core.outbox import Bulletin, Topic
from bot.services.core.runner import Runner
from bot.services.people import members
from bot.services.views import messages
from bot.services.views.messages import Message

if TYPE_CHECKING:
    from bot.chat.client import Nashville

log = logging.getLogger(__name__)

Writer = Callable[["Nashville", Bulletin], Awaitable[Screen | None]]
"""Returns what the bulletin says now, or None if there is nothing to send. It may be run again."""

_WRITERS: dict[Topic, Writer] = {}


def bulletin(kind: Topic) -> Callable[[Writer], Writer]:
    return lambda writer: _WRITERS.setdefault(kind, writer)


class Bulletins:
    def __init__(self, client: "Nashville", runner: Runner, courier: Courier) -> None:
        self._client = client
        self._runner = runner
        self._courier = courier
        self._few_at_once = asyncio.Semaphore(4)

    async def send(self, bulletin_id: int) -> None:
        async with self._few_at_once:  # A call to 200 players must not crowd out people's moves.
            await self._send(bulletin_id)

    async def _send(self, bulletin_id: int) -> None:
        found = await self._runner.read(outbox.load, bulletin_id)
        if found is None or found.shown_revision >= found.revision:
            return
        message_id = found.message_id
        try:
            if found.member_id and message_id:
                ping, message_id = Message(found.channel_id, message_id), None
                await self._courier.remove(ping, self._runner.clock(), ephemeral=False)
            if screen := await _WRITERS[found.kind](self._client, found):
                message_id = await (self._to_member if found.member_id else self._to_channel)(
                    found, screen
                )
        except discord.HTTPException as error:
            if error.code not in courier.CHANNEL_GONE | courier.NOT_PERMITTED:
                raise
            log.warning(
                "A %s bulletin was dropped in server %s: %s", found.kind, found.guild_id, error
            )
        await self._runner.transact(outbox.mark_shown, found, message_id)

    async def _to_channel(self, found: Bulletin, screen: Screen) -> int | None:
        if found.message_id:
            try:
                await self._courier.edit_in_channel(
                    Message(found.channel_id, found.message_id), screen
                )
                return found.message_id
            except discord.HTTPException as error:
                if error.code not in courier.MESSAGE_GONE:
                    raise
        return (await self._courier.post(found.channel_id, screen, _nonce(found))).message_id

    async def _to_member(self, found: Bulletin, screen: Screen) -> int | None:
        """Returns the ping, if it took one."""
        if found.user is None or found.person_id is None:
            return None
        if messages.takes_dms(bool(found.wants_dms), found.dms_failed_at, self._runner.clock()):
            try:
                channel_id = found.dm_channel_id
                if channel_id is None:
                    channel_id = await self._courier.open_dm(found.user)
                    await self._runner.transact(
                        members.remember_dm_channel, found.person_id, channel_id
                    )
                await self._courier.post(channel_id, screen, _nonce(found))
                return None
            except discord.HTTPException as error:
                if error.code not in courier.DMS_CLOSED:
                    raise
                await self._runner.transact(messages.close_dms, found.person_id)
        if screen.note:  # Only a bulletin with a short form is worth the channel's attention.
            short = Screen(
                note=f"<@{found.user}> {screen.note}", pings=found.user, buttons=screen.buttons
            )
            return (await self._courier.post(found.channel_id, short, _nonce(found))).message_id
        return None


def _nonce(found: Bulletin) -> str:
    cause = (found.guild_id, found.id, found.message_id, found.member_id and found.revision)
    return sha256(repr(cause).encode()).hexdigest()[:24]
