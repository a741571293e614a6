"""Reads tables' snapshots, and keeps the latest so that a sealed move needs no read.

It is only a cache: a kept snapshot serves only while no later revision is known.
"""

import asyncio
from dataclasses import dataclass, replace
from math import inf

from cachetools import TTLCache

from bot.services.core.runner import Runner
from bot.services.play.moves import Made
from bot.services.play.tables import Phase
from bot.services.views import snapshots
from bot.services.views.messages import Kind, Message, Place
from bot.services.views.snapshots import Snapshot

KEPT_SECONDS = 60  # A name or a balance can change without a new revision.


@dataclass
class Kept:
    snapshot: Snapshot
    newest: int
    """The latest revision that we have heard of."""
    shown: Snapshot | None = None
    """One that is wholly on Discord, and differs only by moves."""


class Reader:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._next_read: dict[int, asyncio.Task[Snapshot]] = {}
        self._kept: TTLCache[int, Kept] = TTLCache(inf, KEPT_SECONDS, runner.clock)
        self._heard: dict[int, int] = {}  # While a read is under way.

    async def read(self, table_id: int) -> Snapshot:
        """Reads afresh. Changes that were committed together, and their redraw, share one read."""
        if table_id not in self._next_read:
            self._next_read[table_id] = asyncio.create_task(self._read(table_id))
        return await asyncio.shield(self._next_read[table_id])

    async def latest(self, table_id: int) -> Snapshot:
        kept = self.kept(table_id)
        return kept.snapshot if kept else await self.read(table_id)

    async def after(self, made: Made) -> Snapshot:
        kept = self._kept.get(made.table_id)
        if kept and made.is_all and kept.snapshot.revision == made.revision - 1:
            kept.snapshot = snapshots.after(kept.snapshot, made)
        self.heard_of(made.table_id, made.revision)
        return await self.latest(made.table_id)

    def remembered(self, place: Place, message: Message, revision: int) -> None:
        """Takes in a new private message, such as the reply to each typed move."""
        kept = self._kept.get(place.table_id)
        if kept and place.kind == Kind.PRIVATE and kept.snapshot.revision == revision - 1:
            kept.snapshot = snapshots.with_private(kept.snapshot, place, message)

    def kept(self, table_id: int) -> Kept | None:
        kept = self._kept.get(table_id)
        return kept if kept and kept.snapshot.revision >= kept.newest else None

    def heard_of(self, table_id: int, revision: int) -> None:
        if kept := self._kept.get(table_id):
            kept.newest = max(kept.newest, revision)
        if table_id in self._heard:
            self._heard[table_id] = max(self._heard[table_id], revision)

    def note_shown(self, kept: Kept, snapshot: Snapshot) -> None:
        kept.shown = snapshot
        if kept.snapshot.timer_waits:  # Showing it has started the timer.
            kept.snapshot = replace(kept.snapshot, timer_waits=False)

    def forget(self, table_id: int) -> None:
        self._kept.pop(table_id, None)

    def tidy(self) -> None:
        self._kept.expire()

    async def _read(self, table_id: int) -> Snapshot:
        del self._next_read[table_id]  # Later callers need a new read, to see their own commits.
        is_alone = table_id not in self._heard
        self._heard.setdefault(table_id, 0)
        try:
            snapshot = await self._runner.glance(snapshots.snapshot, table_id)
        finally:
            newest = self._heard.pop(table_id) if is_alone else None
        self.forget(table_id)
        table = snapshot.table
        is_ours = self._runner.shards.include(table.guild_id)
        if newest is not None and is_ours and table.phase in (Phase.HAND, Phase.PAUSE):
            self._kept[table_id] = Kept(snapshot, newest)
        return snapshot
