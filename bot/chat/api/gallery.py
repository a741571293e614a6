"""Draws each picture once, off the event loop, keeps the latest, and attaches them."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import TypeVar

import discord
from cachetools import LRUCache

from bot.chat.api import render
from bot.chat.api.refusals import NO_UPLOADS
from bot.screens.core.screen import Image, Picture, Screen
from bot.services.core.runner import Runner

T = TypeVar("T")
MOST_KEPT = 64


class Gallery:
    def __init__(self, runner: Runner) -> None:
        self.unfinished = 0
        self._runner = runner
        # By key, since a picture itself could keep a large policy alive.
        self._drawings: LRUCache[Hashable, asyncio.Task[Image]] = LRUCache(MOST_KEPT)

    async def send(
        self, screen: Screen, request: Callable[[Screen, list[discord.File]], Awaitable[T]]
    ) -> T:
        """Makes a request with the screen's files, and again without them if they are refused."""
        try:
            return await request(screen, await self.files(screen))
        except discord.HTTPException as error:
            # Whoever sends an illustration must know that it is not there.
            if error.code != NO_UPLOADS or screen.illustration:
                raise
        return await request(screen.without_files(), [])

    async def files(self, screen: Screen) -> list[discord.File]:
        """The screen's attachments. They are made anew, since a file can be sent only once."""
        image = await asyncio.shield(self.drawing(screen.picture)) if screen.picture else None
        return render.files(screen, image)

    def drawing(self, picture: Picture) -> asyncio.Task[Image]:
        drawing = self._drawings.get(picture.key)
        if drawing is None or (drawing.done() and (drawing.cancelled() or drawing.exception())):
            drawing = self._drawings[picture.key] = asyncio.create_task(self._draw(picture))
        return drawing

    async def _draw(self, picture: Picture) -> Image:
        self.unfinished += 1
        try:
            return await self._runner.compute(picture.drawn)
        finally:
            self.unfinished -= 1
