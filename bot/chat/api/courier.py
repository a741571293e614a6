"""The one sender of messages.

A lasting refusal is returned as an `Outcome`. Any other error is raised, and is worth a retry.
Requests by an interaction token are exempt from the limit of 50 a second for the whole bot.
"""

from collections import deque
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from typing import Any

import discord

from bot.chat.api import events, internals, permissions
from bot.chat.api.first_dms import FirstDms
from bot.chat.api.gallery import Gallery
from bot.chat.api.refusals import (
    MESSAGE_DELETED,
    NO_SUCH_CHANNEL,
    attempt,
    is_done,
    is_lasting,
    outcome_of,
)
from bot.chat.api.render import payload, shows, words_hash
from bot.chat.api.sightings import NOT_A_MEMBER
from bot.chat.api.throttle import Throttle
from bot.screens.core.screen import Screen
from bot.services.core.runner import Runner
from bot.services.people import members
from bot.services.posts.messages import Message, Outcome

# A channel takes about five writes in five seconds. Most are kept for prompts and reveals.
SPARE_CHANNEL_EDITS, CHANNEL_SECONDS = 2, 5
# Edits to a message over an hour old can draw a 429, which discord.py sleeps through five times.
EDITABLE_SECONDS = 55 * 60
NO_THREADS_SECONDS = 6 * 60 * 60  # Longer than a game night.
CLOCK_ERROR_SECONDS, MOST_HISTORY_PAGES = 60, 5

Sent = tuple[Outcome, Message | None]
"""With the new message, if it was sent."""


class Courier:
    def __init__(self, client: discord.Client, runner: Runner, global_throttle: Throttle) -> None:
        self.gallery = Gallery(runner)
        self._client = client
        self._runner = runner
        self._global_throttle = global_throttle
        self._spare_edits: deque[tuple[float, int]] = deque()
        self._first_dms = FirstDms(client, runner)
        self._no_threads_until: dict[int, float] = {}

    def take_spare_edit(self, channel_id: int) -> bool:
        """Whether the rate limits have room for an edit that could be done without."""
        now = self._runner.clock()
        while self._spare_edits and self._spare_edits[0][0] <= now - CHANNEL_SECONDS:
            self._spare_edits.popleft()
        used = sum(channel == channel_id for _, channel in self._spare_edits)
        if used >= SPARE_CHANNEL_EDITS or self._global_throttle.is_tight:
            return False
        self._spare_edits.append((now, channel_id))
        return True

    async def post(self, channel_id: int, screen: Screen, cause: object) -> Sent:
        """Sends a new message. A retry gives the same `cause`, so that none arrives twice.

        It is `GONE` only if the channel is, since what was in it is then closed or moved.
        """
        try:
            return Outcome.SENT, await self._post(channel_id, screen, cause)
        except discord.HTTPException as error:
            outcome = outcome_of(error)
            is_there = outcome == Outcome.GONE and error.code != NO_SUCH_CHANNEL
            return Outcome.REFUSED if is_there else outcome, None

    def is_too_old_to_edit(self, message: Message) -> bool:
        return message.age(self._runner.clock()) > EDITABLE_SECONDS

    async def send_dm(self, to: members.Recipient, screen: Screen, cause: object) -> Sent:
        """Any lasting refusal is `REFUSED`, and so is having no budget to open their channel."""
        try:
            if channel_id := to.dm_channel_id or await self._first_dms.open(to, is_needed=True):
                return Outcome.SENT, await self._post(channel_id, screen, cause)
        except discord.HTTPException as error:
            if not is_lasting(error):
                raise
            await self._first_dms.heed(error)
        return Outcome.REFUSED, None

    async def open_dm_ahead(self, to: members.Recipient) -> Outcome | None:
        """None if it must wait for the budget."""
        try:
            return Outcome.SENT if await self._first_dms.open(to, is_needed=False) else None
        except discord.HTTPException as error:
            if not is_lasting(error):
                raise
        return Outcome.REFUSED

    async def follow_up(self, earlier: Message, screen: Screen, *, ephemeral: bool) -> Sent:
        async def send(screen: Screen, files: list[discord.File]) -> Message:
            sent = await self._token(earlier).follow_up(payload(screen, ephemeral), files)
            return replace(earlier, message_id=sent, is_original=False)

        return await attempt(self.gallery.send(screen, send))

    async def edit_by_token(self, message: Message, screen: Screen) -> Outcome:
        """`GONE` if the token will not do. The channel may still reach a public message."""

        async def edit(screen: Screen, files: list[discord.File]) -> None:
            listed = None if screen.keeps_files else files
            await self._token(message).edit(address_of(message), payload(screen), listed)

        if not message.live_token(self._runner.clock()):
            return Outcome.GONE
        outcome, _ = await attempt(self.gallery.send(screen, edit))
        return Outcome.GONE if outcome == Outcome.REFUSED else outcome

    async def edit_in_channel(self, message: Message, screen: Screen) -> Outcome:
        outcome, _ = await attempt(
            self.gallery.send(screen, partial(self._edit_in_channel, message))
        )
        return outcome

    async def confirm(self, message: Message, is_title: Callable[[str], bool]) -> Message | None:
        """Finds a public response by its token. None if it gave some other answer, or none."""
        _, found = await attempt(self._token(message).original()) if message.token else (0, None)
        if not found or found.get("flags", 0) & discord.MessageFlags.ephemeral.flag:
            return None
        is_ours = any(is_title(embed.get("title", "")) for embed in found["embeds"])
        return replace(message, message_id=int(found["id"])) if is_ours else None

    async def find_post(self, channel_id: int, note: Message, known: Collection[int]) -> Sent:
        """Looks in a channel for a post whose reply was lost, among ours that are not `known`."""
        if note.tried_at is None:
            return Outcome.SENT, None
        channel, me = internals.Channel(self._client, channel_id), self._client.user
        since = datetime.fromtimestamp(note.tried_at - CLOCK_ERROR_SECONDS, UTC)
        last_seen = discord.utils.time_snowflake(since)
        for _ in range(MOST_HISTORY_PAGES):
            outcome, page = await attempt(channel.after(last_seen))
            if page is None:
                return outcome, None
            for each in page:
                is_ours = me and int(each["author"]["id"]) == me.id and int(each["id"]) not in known
                if is_ours and words_hash(each) == note.words_hash:
                    return outcome, replace(note, channel_id=channel_id, message_id=int(each["id"]))
            if len(page) < internals.HISTORY_PAGE:
                break
            last_seen = max(int(each["id"]) for each in page)
        return Outcome.SENT, None

    async def remove(self, message: Message, *, ephemeral: bool = False) -> Outcome:
        """Deletes a message, by its token if that will do."""
        has_token = message.live_token(self._runner.clock())
        if has_token and await is_done(self._token(message).delete(address_of(message))):
            return Outcome.SENT
        return Outcome.GONE if ephemeral else (await attempt(self._partial(message).delete()))[0]

    async def create_thread(self, channel_id: int, name: str) -> int | None:
        """None if there can be none. A channel that has too many is not asked again that night."""
        channel, now = self._client.get_channel(channel_id), self._runner.clock()
        is_waiting = now < self._no_threads_until.get(channel_id, 0)
        if is_waiting or not isinstance(channel, discord.TextChannel):
            return None
        kinds = discord.ChannelType
        kind = kinds.news_thread if channel.is_news() else kinds.public_thread
        outcome, thread = await attempt(channel.create_thread(name=name, type=kind))
        if outcome == Outcome.REFUSED:
            self._no_threads_until[channel_id] = now + NO_THREADS_SECONDS
        return thread.id if thread else None

    async def set_role(
        self, guild_id: int, user: str, role_id: int, given: bool, why: str
    ) -> Outcome:
        """Gives or takes a role. Someone who has left needs no change, so that counts as sent."""
        try:
            await internals.set_role(self._client, guild_id, user, role_id, given, why)
        except discord.HTTPException as error:
            if error.code not in NOT_A_MEMBER:
                return outcome_of(error)
        return Outcome.SENT

    async def keep_event(self, guild_id: int, name: str, wanted: events.Event | None) -> None:
        """Makes, moves or removes a scheduled event. A refusal is ignored."""
        if guild := self._client.get_guild(guild_id):
            await is_done(events.keep(guild, name, wanted))

    def usable_channels(self, guild_id: int) -> list[int]:
        guild = self._client.get_guild(guild_id)
        return permissions.usable_channels(guild) if guild else []

    def likely_missing(self, channel_id: int) -> str:
        return permissions.likely_missing(self._client, channel_id)

    async def _post(self, channel_id: int, screen: Screen, cause: object) -> Message:
        """Posts under a nonce. Discord answers a repeated nonce with the message it made then."""
        channel, nonce = internals.Channel(self._client, channel_id), _nonce(cause)
        shown = screen

        async def post(screen: Screen, files: list[discord.File]) -> Any:
            nonlocal shown
            shown = screen
            return await channel.post(payload(screen), files or None, nonce)

        sent = await self.gallery.send(screen, post)
        message = Message(channel_id, int(sent["id"]))
        if not shows(sent, shown):  # An earlier try got through, with an older screen.
            try:
                await self.gallery.send(screen, partial(self._edit_in_channel, message))
            except discord.HTTPException as error:
                if error.code != MESSAGE_DELETED:
                    raise
                # The same nonce would keep bringing back the one that is gone.
                return await self._post(channel_id, screen, message.message_id)
        return message

    async def _edit_in_channel(
        self, message: Message, screen: Screen, files: list[discord.File]
    ) -> None:
        listed = None if screen.keeps_files else files
        channel = internals.Channel(self._client, message.channel_id)
        await channel.edit(message.message_id, payload(screen), listed)

    def _partial(self, message: Message) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(message.channel_id)
        return channel.get_partial_message(message.message_id)

    def _token(self, message: Message) -> internals.Token:
        return internals.Token(self._client, message.token or "")


def address_of(message: Message) -> int | str:
    """How a request by its token names it."""
    return internals.ORIGINAL if message.is_original else message.message_id


def _nonce(cause: object) -> str:
    return sha256(repr(cause).encode()).hexdigest()[:24]
