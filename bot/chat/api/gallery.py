"""Draws each picture once, off the event loop, keeps the latest, and attaches them."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import TypeVar

import discord
from cachetools import LRUCache

from bot.chat.api import render
from bot.screens.core.screen import Image, Picture, Screen
from bot.services.core.runner import Runner

T = TypeVar("T")
MOST_KEPT = 64
NO_UPLOADS = 400001


class Gallery:
    def __init__(self, runner: Runner) -> None:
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
            if error.code != NO_UPLOADS:
                raise
        return await request(screen.without_files(), [])

    async def files(self, screen: Screen) -> list[discord.File]:
        """The screen's attachments. They are made anew, since a file can be sent only once."""
        return render.files(screen, await self.image(screen.picture) if screen.picture else None)

    async def image(self, picture: Picture) -> Image:
        drawing = self._drawings.get(picture.key)
        if drawing is None or (drawing.done() and (drawing.cancelled() or drawing.exception())):
            drawing = asyncio.create_task(self._runner.compute(picture.drawn))
            self._drawings[picture.key] = drawing
        return await asyncio.shield(drawing)
