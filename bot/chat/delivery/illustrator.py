"""Adds a screen's illustration once its words are out, so that a picture delays nothing."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import aiohttp
import discord

from bot.chat.api.courier import Courier
from bot.chat.delivery.tasks import Tasks
from bot.screens.core.screen import Picture, Screen
from bot.services.core.fair_queue import ASKER, Asker
from bot.services.core.runner import Clock
from bot.services.views.messages import Message

log = logging.getLogger(__name__)

MOST_SUBJECTS, BUSY_SECONDS = 8, 2
"""When more tables than this want a new picture within that time, none gets one."""
MOST_REMEMBERED = 10_000


class _Hung(NamedTuple):
    key: Hashable
    upload: asyncio.Task[bool] | None
    """None if the picture was dropped."""

    @property
    def is_there(self) -> bool:
        upload = self.upload
        return bool(upload and upload.done() and not upload.cancelled() and upload.result())


class Illustrator:
    """What it remembers is only a cache. Without it, an edit clears a picture and adds it anew."""

    def __init__(self, courier: Courier, tasks: Tasks, clock: Clock) -> None:
        self._courier = courier
        self._tasks = tasks
        self._clock = clock
        self._hung: OrderedDict[int, _Hung] = OrderedDict()
        self._asked_at: OrderedDict[Hashable, float] = OrderedDict()

    def before_edit(self, message_id: int, screen: Screen) -> Screen:
        """Stops an upload that is in the way. The screen keeps a picture that is still right."""
        hung = self._hung.get(message_id)
        if hung is None:
            return screen
        is_right = screen.illustration is not None and hung.key == screen.illustration.key
        if hung.upload and not hung.upload.done():
            hung.upload.cancel()
            del self._hung[message_id]
        elif not is_right:
            del self._hung[message_id]
        return replace(screen, keeps_files=True) if is_right and hung.is_there else screen

    def after_sending(
        self, message: Message, screen: Screen, subject: Hashable, *, is_private: bool = False
    ) -> None:
        picture = screen.illustration
        if picture is None or message.message_id in self._hung or self._tasks.finishing:
            return
        upload = None
        if not self._is_busy(subject):
            upload = asyncio.create_task(self._upload(message, picture, subject, is_private))
        self._hung[message.message_id] = _Hung(picture.key, upload)
        if len(self._hung) > MOST_REMEMBERED:
            self._hung.popitem(last=False)

    def _is_busy(self, subject: Hashable) -> bool:
        now = self._clock()
        self._asked_at[subject] = now
        self._asked_at.move_to_end(subject)
        while next(iter(self._asked_at.values())) < now - BUSY_SECONDS:
            self._asked_at.popitem(last=False)
        return len(self._asked_at) > MOST_SUBJECTS

    async def _upload(
        self, message: Message, picture: Picture, subject: Hashable, is_private: bool
    ) -> bool:
        self._tasks.adopt_current()
        ASKER.set(Asker(ASKER.get().guild_id, ("picture", subject), can_wait=True))
        try:
            return await self._courier.illustrate(message, picture, is_private=is_private)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            log.warning("A picture did not reach Discord: %s", error)
        except Exception:
            log.exception("A picture could not be drawn")
        return False
