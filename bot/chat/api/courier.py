"""Sends, edits and removes single messages, through an interaction token wherever one is alive.

Requests made with a token are exempt from the limit of 50 a second for the whole bot.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import discord
from discord.webhook.async_ import async_context

from bot.chat.api.render import files, message_parts, payload, shows
from bot.chat.api.throttle import Pace
from bot.screens.core.screen import Screen
from bot.services.core.rate_limits import Rate
from bot.services.views.messages import Message

# Discord's error codes, by what we do about them.
DMS_CLOSED = {50007, 50278, 40003}  # By choice, no shared server, or opened too fast.
CHANNEL_GONE = {10003}
MESSAGE_DELETED = 10008
MESSAGE_GONE = {MESSAGE_DELETED, 30046, 50083}  # Or edited too often, or in an archived thread.
TOKEN_DEAD = {50027, 10015}
NOT_PERMITTED = {50001, 50013, 160005}
UNREACHABLE_BY_TOKEN = TOKEN_DEAD | MESSAGE_GONE | CHANNEL_GONE

# A channel takes about five writes in five seconds. Most are kept for prompts and reveals.
SPARE_CHANNEL_EDITS, CHANNEL_SECONDS = 2, 5


class Courier:
    def __init__(self, client: discord.Client, global_pace: Pace) -> None:
        self._client = client
        self._global_pace = global_pace
        self._spare_edits: deque[tuple[float, int]] = deque()
        # Discord publishes no limit for opening DMs, but refuses bots that do it too fast.
        self._dm_pace = Pace(Rate(per_second=20, burst=20))

    def take_spare_edit(self, channel_id: int, now: float) -> bool:
        """Whether the rate limits have room for an edit that could be done without."""
        while self._spare_edits and self._spare_edits[0][0] <= now - CHANNEL_SECONDS:
            self._spare_edits.popleft()
        used = sum(channel == channel_id for _, channel in self._spare_edits)
        if used >= SPARE_CHANNEL_EDITS or self._global_pace.is_tight:
            return False
        self._spare_edits.append((now, channel_id))
        return True

    async def open_dm(self, user: str) -> int:
        await self._dm_pace.wait()
        return (await self._client.create_dm(discord.Object(user))).id

    async def post(self, channel_id: int, screen: Screen, nonce: str) -> Message:
        """Discord answers a recent nonce with the message made then, so a retry is safe."""
        channel = self._client.get_partial_messageable(channel_id)
        sent = await channel.send(nonce=nonce, files=files(screen), **message_parts(screen))
        message = Message(channel_id, sent.id)
        if not shows(sent, screen):  # An earlier try got through, with what was so then.
            try:
                await self.edit_in_channel(message, screen)
            except discord.HTTPException as error:
                if error.code != MESSAGE_DELETED:
                    raise
                # The same nonce would keep bringing back the one that is gone.
                return await self.post(channel_id, screen, str(sent.id))
        return message

    async def follow_up(self, earlier: Message, screen: Screen, *, ephemeral: bool) -> Message:
        hook = self._webhook(earlier)
        sent = await hook.send(wait=True, ephemeral=ephemeral, **message_parts(screen))
        return Message(earlier.channel_id, sent.id, earlier.token, earlier.token_expires_at)

    async def edit_by_token(self, message: Message, screen: Screen) -> None:
        hook = self._webhook(message)
        if not message.is_original:
            await hook.edit_message(message.message_id, **message_parts(screen))
            return
        # discord.py offers this only on an Interaction object, which would not outlive a restart.
        await async_context.get().edit_original_interaction_response(
            hook.id, message.token or "", session=hook.session, payload=payload(screen)
        )

    async def edit_in_channel(self, message: Message, screen: Screen) -> None:
        await self._partial(message).edit(attachments=files(screen), **message_parts(screen))

    async def confirm(self, message: Message, title: str) -> Message | None:
        """Finds a public response by its token. None if it gave some other answer, or none."""
        if message.token is None:
            return None
        hook = self._webhook(message)
        try:
            found: Any = await async_context.get().get_original_interaction_response(
                hook.id, message.token or "", session=hook.session
            )
        except discord.HTTPException as error:
            if error.code not in UNREACHABLE_BY_TOKEN:
                raise
            return None
        is_private = discord.MessageFlags._from_value(found.get("flags", 0)).ephemeral
        if is_private or [embed.get("title") for embed in found["embeds"]] != [title]:
            return None
        return replace(message, message_id=int(found["id"]))

    async def remove(self, message: Message, now: float, *, ephemeral: bool) -> None:
        """Only tidiness depends on this, so a refusal is let be. An outage is worth a retry."""
        if message.live_token(now):
            hook = self._webhook(message)
            with _unless_refused():
                if message.is_original:
                    return await async_context.get().delete_original_interaction_response(
                        hook.id, message.token or "", session=hook.session
                    )
                return await hook.delete_message(message.message_id)
        if not ephemeral:
            with _unless_refused():
                await self._partial(message).delete()
        return None

    def _partial(self, message: Message) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(message.channel_id)
        return channel.get_partial_message(message.message_id)

    def _webhook(self, message: Message) -> discord.Webhook:
        client = self._client
        hook = discord.Webhook.partial(
            client.application_id or 0, message.token or "", client=client
        )
        hook.type = discord.WebhookType.application
        return hook


@contextmanager
def _unless_refused() -> Iterator[None]:
    try:
        yield
    except discord.HTTPException as error:
        if error.status == 429 or error.status >= 500:
            raise
