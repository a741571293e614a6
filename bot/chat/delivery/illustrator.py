"""Sends a screen's illustration with its words, unless that would delay them or lose them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.chat.api import internals
from bot.chat.api.courier import Sent
from bot.chat.api.gallery import Gallery
from bot.chat.api.refusals import UNDELIVERED, is_lasting
from bot.chat.delivery.canvas import Canvas
from bot.chat.delivery.strain import Shed, Strain
from bot.chat.delivery.tasks import Tasks
from bot.screens.core.screen import Image, Picture, Screen
from bot.services.core.fair_queue import ASKER
from bot.services.posts.messages import Outcome

log = logging.getLogger(__name__)

DRAWING_SECONDS = 0.5
UPLOAD_SECONDS = 2
CHANNEL_UPLOAD_SECONDS = 10  # A channel's rate limit can take five of these.
MOST_DRAWINGS = 50  # About a second's work.

Send = Callable[[Screen], Awaitable[Sent]]


class Illustrator:
    def __init__(self, gallery: Gallery, tasks: Tasks, strain: Strain) -> None:
        self._gallery = gallery
        self._tasks = tasks
        self._strain = strain

    async def send(self, canvas: Canvas, screen: Screen, send: Send, *, by_token: bool) -> Sent:
        """Makes a request that may be made twice: an edit, or a post under a nonce."""
        picture, had, canvas.picture = screen.illustration, canvas.picture, None
        if picture and picture.key == had:
            sent = await send(replace(screen, keeps_files=True))
            canvas.picture = had
            return sent
        tried: Sent | None = None
        if picture and (drawing := self._start(canvas, picture)):
            await asyncio.wait([drawing], timeout=None if ASKER.get().can_wait else DRAWING_SECONDS)
            if not drawing.done():
                canvas.late_picture = drawing
                return await send(screen)
            tried = await self._upload(canvas, screen, send, drawing, by_token)
            if tried and tried[0] == Outcome.SENT:
                canvas.picture = picture.key
                return tried
            canvas.picture_given_up = picture.key
        sent = await send(screen)
        canvas.refuses_pictures |= tried is not None and sent[0] == Outcome.SENT
        return sent

    def follow(self, canvas: Canvas, screen: Screen) -> None:
        """Has a picture follow words that went where none can: in a first response, say."""
        canvas.picture = None
        if screen.illustration and (drawing := self._start(canvas, screen.illustration)):
            canvas.late_picture = drawing

    def _start(self, canvas: Canvas, picture: Picture) -> asyncio.Task[Image] | None:
        """The drawing of a picture. None if the message must do without, at least for now."""
        if canvas.late_picture or canvas.refuses_pictures or canvas.picture_given_up == picture.key:
            return None
        is_swamped = self._gallery.unfinished > MOST_DRAWINGS and not ASKER.get().can_wait
        if is_swamped or self._tasks.finishing or not self._strain.has_room_for_pictures:
            self._strain.shed[Shed.PICTURES] += 1
            canvas.picture_given_up = picture.key
            return None
        return self._gallery.drawing(picture)

    async def _upload(
        self, canvas: Canvas, screen: Screen, send: Send, drawn: asyncio.Task[Image], by_token: bool
    ) -> Sent | None:
        """None if Discord has not answered."""
        if error := drawn.exception():
            log.error("A picture could not be drawn", exc_info=error)
            return None
        upload = asyncio.create_task(self._try(send, replace(screen, picture=screen.illustration)))
        seconds = UPLOAD_SECONDS if by_token else CHANNEL_UPLOAD_SECONDS
        await asyncio.wait([upload], timeout=None if ASKER.get().can_wait else seconds)
        if by_token:
            self._strain.note_upload(was_slow=not upload.done())
        if upload.done():
            return upload.result()
        if not by_token:  # discord.py would queue the words behind it. It may land all the same.
            upload.cancel()
        canvas.late_picture = upload if by_token else asyncio.create_task(asyncio.sleep(seconds))
        return None

    async def _try(self, send: Send, screen: Screen) -> Sent | None:
        self._tasks.adopt_current()
        internals.leave_token_queues()  # Or the words alone would wait behind it.
        try:
            return await send(screen)
        except (*UNDELIVERED, OSError) as error:
            log.warning("A picture did not reach Discord: %s", error)
            return (Outcome.REFUSED, None) if is_lasting(error) else None
