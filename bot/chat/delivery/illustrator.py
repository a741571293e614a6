"""Adds a screen's illustration once its words are out, so that a picture delays nothing."""

import asyncio
import logging
from collections.abc import Hashable
from dataclasses import dataclass, replace

import aiohttp
import discord
from cachetools import LRUCache

from bot.chat.api.courier import Courier
from bot.chat.delivery.crowding import Crowding
from bot.chat.delivery.strain import Shed, Strain
from bot.chat.delivery.tasks import Tasks
from bot.screens.core.screen import Picture, Screen
from bot.services.core.fair_queue import ASKER, Asker
from bot.services.core.runner import Clock
from bot.services.views.messages import Message, Outcome

log = logging.getLogger(__name__)

MOST_REMEMBERED = 5_000


@dataclass
class _Hung:
    key: Hashable
    """Of the picture that the message should have. None if it should have none."""
    screen: Screen
    """The latest that the message was given."""
    is_there: bool = False
    upload: asyncio.Task[None] | None = None
    """The latest. It is never cancelled, since that can leave discord.py's locks held."""


class Illustrator:
    """What it remembers is only a cache. Without it, an edit clears a picture and adds it anew."""

    def __init__(self, courier: Courier, tasks: Tasks, strain: Strain, clock: Clock) -> None:
        self._strain = strain
        self._courier = courier
        self._tasks = tasks
        self._hung: LRUCache[int, _Hung] = LRUCache(MOST_REMEMBERED)
        self._crowding = Crowding(clock)

    def before_edit(self, message_id: int, screen: Screen) -> Screen:
        """The screen as it should be sent: it keeps a picture that is still right."""
        hung, picture = self._hung.get(message_id), screen.illustration
        if hung is None:
            return screen
        hung.screen = screen
        if picture is None or hung.key != picture.key:
            hung.key = None
        elif hung.upload and not hung.is_there:  # It may land first, and must not be wiped.
            return replace(screen, keeps_files=True, illustration=None)
        return _as_sent(hung)

    def after_sending(
        self, message: Message, screen: Screen, subject: Hashable, *, is_private: bool = False
    ) -> None:
        picture, old = screen.illustration, self._hung.get(message.message_id)
        if picture is None or (old and old.key == picture.key) or self._tasks.finishing:
            return
        self._crowding.note(subject)
        is_dropped = self._crowding.is_crowded or self._strain.level >= Shed.PICTURES
        self._strain.shed[Shed.PICTURES] += is_dropped
        hung = _Hung(picture.key, screen, upload=old.upload if old else None)
        if not is_dropped:
            upload = self._upload(message, picture, subject, is_private, hung, hung.upload)
            hung.upload = asyncio.create_task(upload)
        self._hung[message.message_id] = hung

    async def _upload(
        self,
        message: Message,
        picture: Picture,
        subject: Hashable,
        is_private: bool,
        hung: _Hung,
        earlier: asyncio.Task[None] | None,
    ) -> None:
        self._tasks.adopt_current()
        ASKER.set(Asker(ASKER.get().guild_id, ("picture", subject), can_wait=True))
        try:
            image = await self._courier.gallery.image(picture)
            if earlier:  # It must not land after this one.
                await asyncio.wait([earlier])
            if hung.key == picture.key:
                sent = hung.screen
                try:
                    hung.is_there = await self._courier.illustrate(
                        message, sent, image, is_private=is_private
                    )
                finally:
                    await self._catch_up(message, sent, is_private)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            log.warning("A picture did not reach Discord: %s", error)
        except Exception:
            log.exception("A picture could not be drawn")
        hung.upload = None

    async def _catch_up(self, message: Message, sent: Screen, is_private: bool) -> None:
        """An upload carries the card's words, so it undoes any edit that overtook it."""
        while (hung := self._hung.get(message.message_id)) and hung.screen is not sent:
            sent, screen = hung.screen, _as_sent(hung)
            outcome = await self._courier.edit_by_token(message, screen)
            if outcome == Outcome.GONE and not is_private:
                await self._courier.edit_in_channel(message, screen)


def _as_sent(hung: _Hung) -> Screen:
    return replace(hung.screen, keeps_files=hung.key is not None and hung.is_there)
