"""Redraws the messages of any table that has changed.

One mechanism merges bursts and mends failed edits, deleted messages and crashes: draw what the
database says now, and note the revision once all of it is shown.
"""

import asyncio
import logging
from collections.abc import Awaitable, Mapping
from functools import partial

from bot.chat.delivery.painter import Painter
from bot.chat.delivery.strain import Shed, Strain
from bot.chat.delivery.tasks import Tasks
from bot.screens.play.layout import Wanted, wanted_messages
from bot.services.core.fair_queue import ASKER, Asker
from bot.services.core.runner import Runner
from bot.services.core.transaction import Change, Tx
from bot.services.play import clock, dealer
from bot.services.play.tables import Phase
from bot.services.views import contacts, messages
from bot.services.views.messages import Kind, Message, Place
from bot.services.views.snapshots import Snapshot
from bot.storage.database import is_outage

log = logging.getLogger(__name__)

FOLD_SECONDS = 1.25
"""On a crowded bot, how long news of who has moved waits for other news to share its edit."""
SHED_SECONDS = 30
"""The same on an overloaded one. By then, most hands have been revealed."""


class Redraws:
    def __init__(self, runner: Runner, tasks: Tasks, painter: Painter, strain: Strain) -> None:
        self.reader = painter.reader
        self._runner = runner
        self._tasks = tasks
        self._painter = painter
        self._strain = strain
        self._passes: dict[int, int] = {}
        self._unread: set[int] = set()
        self._folded_until: dict[int, float] = {}
        self._shown: dict[int, int] = {}
        self._prompted: dict[int, int] = {}

    def wake(self, change: Change) -> None:
        """Redraws a changed table. Redraws may overlap, so a slow message holds up no other."""
        table_id = change.table_id
        self.reader.heard_of(table_id, change.revision)
        if self._runner.shards.include(change.guild_id) and table_id not in self._unread:
            self._unread.add(table_id)
            self._strain.tables.note(table_id)
            self._tasks.start(object(), partial(self._redraw_once, table_id))

    def catch_up(self, table_id: int, revision: int) -> None:
        """Redraws a table that still lags, unless that is under way. Failures back off."""
        self.reader.heard_of(table_id, revision)
        is_under_way = table_id in self._passes or table_id in self._unread
        is_folded = self._runner.clock() < self._folded_until.get(table_id, 0)
        if not (is_under_way or is_folded or self._shown.get(table_id, 0) >= revision):
            self._tasks.start(f"Redrawing table {table_id}", partial(self._redraw, table_id))

    async def store_shown(self) -> None:
        """Notes what has been drawn, in one commit. If that is lost, it is only drawn again."""
        self.reader.tidy()
        shown, prompted = dict(self._shown), dict(self._prompted)
        if shown or prompted:
            await self._runner.transact(_note_progress, shown, prompted)
            self._shown = dict(self._shown.items() - shown.items())
            self._prompted = dict(self._prompted.items() - prompted.items())

    async def set_aside(self, table_id: int, error: Exception) -> None:
        """Refunds and closes a table that raised `error`. A database outage is raised again."""
        if is_outage(error):
            raise error
        log.error("Table %s is broken, so it is refunded and closed", table_id, exc_info=error)
        self._painter.forget(table_id)
        await self._runner.transact(dealer.set_aside, table_id)

    async def _redraw_once(self, table_id: int) -> None:
        kept = self.reader.kept(table_id)
        if kept and kept.shown and self._strain.tables.is_crowded:
            self._unread.discard(table_id)  # Only who has moved is new. The sweep will draw it.
            seconds = SHED_SECONDS if self._strain.sheds(Shed.WHO_MOVED) else FOLD_SECONDS
            self._folded_until.setdefault(table_id, self._runner.clock() + seconds)
            return
        try:
            await self._redraw(table_id)
        except Exception as error:  # The table still lags, so the sweep will come back to it.
            log.warning("Table %s is not redrawn yet: %s %s", table_id, type(error), error)

    async def _redraw(self, table_id: int) -> None:
        self._unread.discard(table_id)
        self._folded_until.pop(table_id, None)
        self._passes[table_id] = self._passes.get(table_id, 0) + 1
        is_reusable = False
        try:
            is_reusable = await self._show(table_id)
        finally:
            if not is_reusable:
                self.reader.forget(table_id)
            self._passes[table_id] -= 1
            if not self._passes[table_id]:
                del self._passes[table_id]

    async def _show(self, table_id: int) -> bool:
        """Returns whether the snapshot is still true, as it is not once a message is let go."""
        try:
            snapshot = await self.reader.latest(table_id)
            kept = self.reader.kept(table_id)
            kept = kept if kept and kept.snapshot is snapshot else None
            current = _unchanged_seats(kept.shown, snapshot) if kept and kept.shown else ()
            wanted = wanted_messages(snapshot, self._runner.clock(), current)
        except Exception as error:
            await self.set_aside(table_id, error)
            return False
        ASKER.set(Asker(snapshot.table.guild_id, f"table {table_id}"))
        if not await self._draw(snapshot, wanted):
            return False
        if final := [place for place, each in wanted.items() if each.final]:
            if privates := _worth_keeping(snapshot, final):
                await self._runner.transact(contacts.carry_over, privates)
            await self._runner.transact(messages.mark_shown, table_id, snapshot.revision, final)
        else:
            self._shown[table_id] = max(self._shown.get(table_id, 0), snapshot.revision)
        if snapshot.table.phase == Phase.CLOSED:
            self._painter.forget(table_id)
        if kept:
            self.reader.note_shown(kept, snapshot)
        return not final and all(each.screen for each in wanted.values())

    async def _draw(self, snapshot: Snapshot, wanted: Mapping[Place, Wanted]) -> bool:
        """Returns whether all is shown. The timer starts as soon as the prompts are."""

        async def draw(places: list[Place], starts_timer: bool) -> bool:
            each = (self._painter.draw(snapshot, place, wanted[place].screen) for place in places)
            is_shown = await _all_succeed(*each)
            if is_shown and starts_timer:
                await self._start_timer(snapshot.table.id, snapshot.revision)
            return is_shown

        if not snapshot.timer_waits:
            return await draw(list(wanted), False)
        return await _all_succeed(
            draw([place for place in wanted if wanted[place].is_prompt], True),
            draw([place for place in wanted if not wanted[place].is_prompt], False),
        )

    async def _start_timer(self, table_id: int, revision: int) -> None:
        if self._strain.tables.is_crowded:  # It can share the sweep's commit.
            self._prompted[table_id] = max(self._prompted.get(table_id, 0), revision)
        else:
            await self._runner.transact(clock.start, table_id, revision)


def _note_progress(tx: Tx, shown: Mapping[int, int], prompted: Mapping[int, int]) -> None:
    for table_id in sorted({*shown, *prompted}):
        if table_id in prompted:
            clock.start(tx, table_id, prompted[table_id])
        if table_id in shown:
            messages.mark_shown(tx, table_id, shown[table_id], ())


def _unchanged_seats(shown: Snapshot, snapshot: Snapshot) -> list[int]:
    return [member for member, seat in snapshot.seats.items() if seat is shown.seats[member]]


def _worth_keeping(snapshot: Snapshot, final: list[Place]) -> dict[int, Message]:
    """By member: the private messages whose tokens can bring the hand of a night's next round."""
    contest = snapshot.table.contest
    return {
        place.member_id: message
        for place, message in snapshot.messages.items()
        if contest and contest.has_next_round and place in final and place.kind == Kind.PRIVATE
        if place.member_id not in snapshot.contacts and message.channel_id == contest.channel_id
    }


async def _all_succeed(*work: Awaitable[bool]) -> bool:
    """Waits for them all, even if one fails, and then raises its error."""
    outcomes = await asyncio.gather(*work, return_exceptions=True)
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
    return all(outcomes)
