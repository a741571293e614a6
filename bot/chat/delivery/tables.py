"""Plans a table's messages, and draws one of them as the answer to a request."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from math import inf

from cachetools import TTLCache

from bot.chat.delivery.canvas import Canvas
from bot.chat.delivery.painter import Painter
from bot.chat.delivery.plan import Plan
from bot.screens.core.screen import Screen
from bot.screens.core.wanted import Wanted
from bot.screens.play.labels import is_title_of
from bot.screens.play.layout import wanted_at, wanted_messages
from bot.services.core.runner import Runner
from bot.services.core.transaction import Tx
from bot.services.people.members import Recipient
from bot.services.play import dealer
from bot.services.play.moves import Moved
from bot.services.play.tables import Phase
from bot.services.posts.messages import PUBLIC, Kind, Message, Place, Source, Subject, SubjectGone
from bot.services.views import snapshots
from bot.services.views.snapshots import BACKDROP_SECONDS, Backdrop, Snapshot
from bot.storage.database import is_outage

log = logging.getLogger(__name__)

Note = Callable[[Message], Awaitable[None]]
"""Stores a message that is about to be sent."""
Respond = Callable[[Snapshot, Note, Screen], Awaitable[Message | None]]
Transact = Callable[[Callable[[Tx], Snapshot]], Awaitable[Snapshot]]


class Tables:
    def __init__(self, runner: Runner, painter: Painter) -> None:
        self._runner = runner
        self._painter = painter
        self._backdrops: TTLCache[int, Backdrop] = TTLCache(inf, BACKDROP_SECONDS, runner.clock)
        self._next_read: dict[int, asyncio.Task[Snapshot]] = {}

    async def read(self, table_id: int) -> Snapshot:
        """Changes that were committed together, and their redraw, share one read."""
        if table_id not in self._next_read:
            self._next_read[table_id] = asyncio.create_task(self._read(table_id))
        return await asyncio.shield(self._next_read[table_id])

    async def after(self, move: Callable[[Tx], Moved], transact: Transact) -> Snapshot:
        """Makes a move, and reads its table in the same transaction."""

        def move_and_read(tx: Tx) -> Snapshot:
            moved = move(tx)
            return snapshots.after(tx, moved, self._backdrops.get(moved.table.id))

        return self._with_backdrop_kept(await transact(move_and_read))

    async def plan(self, table_id: int, snapshot: Snapshot | None) -> Plan:
        try:
            snapshot = snapshot or await self.read(table_id)
            return _plan(snapshot, wanted_messages(snapshot, self._runner.clock()))
        except Exception as error:
            await self.set_aside(table_id, error)
            raise SubjectGone(table_id) from None

    async def set_aside(self, table_id: int, error: Exception) -> None:
        """Refunds and closes a table that raised `error`. A database outage is raised again."""
        if is_outage(error):
            raise error
        log.error("Table %s is broken, so it is refunded and closed", table_id, exc_info=error)
        await self._runner.transact(dealer.set_aside, table_id)

    async def post(self, table_id: int, guild_id: int, respond: Respond) -> Snapshot:
        """Answers with a new post. It locks before it reads, or a redraw might post one first."""
        canvas = self._painter.canvas(Subject(Source.TABLE, table_id), guild_id, PUBLIC)
        async with canvas.lock:
            snapshot = await self.read(table_id)
            await self._draw(snapshot, PUBLIC, canvas, respond, None)
        return snapshot

    async def answer(
        self, snapshot: Snapshot, place: Place, respond: Respond, pressed_id: int | None = None
    ) -> None:
        """`respond` updates the message that was pressed, if one is named, or sends a new one."""
        table = snapshot.table
        canvas = self._painter.canvas(Subject(Source.TABLE, table.id), table.guild_id, place)
        async with canvas.lock:
            if snapshot.revision < canvas.revision:
                snapshot = await self._runner.glance(snapshots.snapshot, table.id)
            plan, new = await self._draw(snapshot, place, canvas, respond, pressed_id)
        old = plan.placed.get(place)
        if place.kind == Kind.PRIVATE and old and new and old.message_id != new.message_id:
            await self._painter.routes.remove(plan, place, canvas, old)

    async def _draw(
        self,
        snapshot: Snapshot,
        place: Place,
        canvas: Canvas,
        respond: Respond,
        pressed_id: int | None,
    ) -> tuple[Plan, Message | None]:
        plan = _plan(snapshot, {place: wanted_at(snapshot, place)})
        note = partial(self._painter.routes.remember, plan, place, canvas)
        send = partial(respond, snapshot, note)
        return plan, await self._painter.answer(plan, place, canvas, send, pressed_id)

    async def _read(self, table_id: int) -> Snapshot:
        del self._next_read[table_id]  # Later callers need a new read, to see their own commits.
        earlier = self._backdrops.get(table_id)
        snapshot = await self._runner.glance(snapshots.snapshot, table_id, earlier)
        return self._with_backdrop_kept(snapshot)

    def _with_backdrop_kept(self, snapshot: Snapshot) -> Snapshot:
        if snapshot.backdrop is not self._backdrops.get(snapshot.table.id):
            self._backdrops[snapshot.table.id] = snapshot.backdrop
        return snapshot


def _plan(snapshot: Snapshot, wanted: Mapping[Place, Wanted]) -> Plan:
    table = snapshot.table
    return Plan(
        subject=Subject(Source.TABLE, table.id),
        revision=snapshot.revision,
        guild_id=table.guild_id,
        channel_id=table.channel_id or 0,
        placed=snapshot.messages,
        wanted=wanted,
        people={
            each.member_id: Recipient(each.person_id, each.user, each.dm_channel_id)
            for each in table.sitters
        },
        is_at_rest=table.phase == Phase.CLOSED,
        salt=table.commitment,
        is_barred=table.missing_permissions is not None,
        timer_waits=snapshot.timer_waits,
        is_its_title=partial(is_title_of, table),
        lasting_tokens=_for_the_next_round(snapshot, wanted),
    )


def _for_the_next_round(snapshot: Snapshot, wanted: Mapping[Place, Wanted]) -> dict[int, Message]:
    """By member: the private messages whose tokens can bring the hand of a night's next round."""
    contest = snapshot.table.contest
    if not (contest and contest.has_next_round):
        return {}
    return {
        place.member_id: message
        for place, message in snapshot.messages.items()
        if place.kind == Kind.PRIVATE and place in wanted and wanted[place].final
        if place.member_id not in snapshot.contacts and message.channel_id == contest.channel_id
    }
