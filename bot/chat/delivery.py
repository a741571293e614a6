"""Redraws whatever lags its table.

One mechanism merges bursts and mends failed edits, deleted messages and crashes: draw what the
database says now, and note the revision once all of it is shown.
"""

import asyncio
import logging
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256

import discord

from bot.chat import courier, permissions
from bot.chat.courier import Courier
from bot.chat.tasks import Tasks
from bot.screens.layout import wanted_messages
from bot.screens.screen import Screen
from bot.screens.table import title
from bot.services import dealer, members, messages, night_actions, views
from bot.services.messages import Kind, Message, Place
from bot.services.runner import Runner
from bot.services.tables import Ending, Phase
from bot.services.views import Snapshot, TableView

log = logging.getLogger(__name__)

BARRED_SECONDS = 60


@dataclass
class Canvas:
    """What we believe one message shows. Only a cache: losing it costs one more edit."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    screen: Screen | None = None
    message: Message | None = None
    """As stored then. Another process that edits it stores a new token, which tells us."""
    table: TableView | None = None
    """What the screen was drawn from."""
    revision: int = 0
    """Snapshots older than this are no longer worth drawing."""
    barred_until: float = 0


class Delivery:
    def __init__(
        self, client: discord.Client, runner: Runner, tasks: Tasks, sender: Courier
    ) -> None:
        self._client = client
        self._runner = runner
        self._tasks = tasks
        self.courier = sender
        self._canvases: dict[int, dict[Place, Canvas]] = defaultdict(lambda: defaultdict(Canvas))
        self._passes: dict[int, int] = {}
        self._unread: set[int] = set()
        self._loading: dict[int, asyncio.Task[Snapshot]] = {}

    def canvas(self, snapshot: Snapshot, place: Place) -> Canvas:
        """Only the process that holds a table's server redraws it, so only that one keeps any."""
        is_ours = self._runner.shards.hold(snapshot.table.guild_id)
        return self._canvases[place.table_id][place] if is_ours else Canvas()

    async def snapshot(self, table_id: int) -> Snapshot:
        """A move's answer and its redraw want the same one, so they share a read."""

        def forget(done: asyncio.Task[Snapshot]) -> None:
            if self._loading.get(table_id) is done:
                del self._loading[table_id]

        if table_id not in self._loading:
            self._loading[table_id] = asyncio.create_task(
                self._runner.glance(views.snapshot, table_id)
            )
            self._loading[table_id].add_done_callback(forget)
        return await self._loading[table_id]

    def wake(self, table_id: int, guild_id: int) -> None:
        """The table has changed. Passes may overlap, so that a slow message holds up no other."""
        self._loading.pop(table_id, None)
        if self._runner.shards.hold(guild_id) and table_id not in self._unread:
            self._unread.add(table_id)
            self._tasks.start(object(), partial(self._redraw_once, table_id))

    def catch_up(self, table_id: int) -> None:
        """The table lags. Unless that is being seen to, tries again, ever less often."""
        if table_id not in self._passes and table_id not in self._unread:
            self._tasks.start(f"Redrawing table {table_id}", partial(self._redraw, table_id))

    async def _redraw_once(self, table_id: int) -> None:
        try:
            await self._redraw(table_id)
        except Exception as error:  # The table still lags, so the sweep will come back to it.
            log.warning("Table %s is not redrawn yet: %r", table_id, error)

    async def _redraw(self, table_id: int) -> None:
        self._unread.discard(table_id)
        self._passes[table_id] = self._passes.get(table_id, 0) + 1
        try:
            snapshot = await self.snapshot(table_id)
            wanted = wanted_messages(snapshot, self._runner.clock())
            drawn = await asyncio.gather(
                *(self._draw(snapshot, place, each.screen) for place, each in wanted.items()),
                return_exceptions=True,
            )
            for outcome in drawn:
                if isinstance(outcome, BaseException):
                    raise outcome
            if all(drawn):
                final = [place for place, each in wanted.items() if each.final]
                await self._runner.transact(messages.mark_shown, table_id, snapshot.revision, final)
                if snapshot.table.phase == Phase.CLOSED:
                    self._canvases.pop(table_id, None)
        finally:
            self._passes[table_id] -= 1
            if not self._passes[table_id]:
                del self._passes[table_id]

    async def _draw(self, snapshot: Snapshot, place: Place, screen: Screen | None) -> bool:
        """False if a newer snapshot has overtaken this one."""
        canvas = self.canvas(snapshot, place)
        canvas.revision = max(canvas.revision, snapshot.revision)
        async with canvas.lock:
            if canvas.revision > snapshot.revision:
                return False
            message = snapshot.messages.get(place)
            if message and screen and self._will_do(canvas, snapshot, place, screen):
                return True
            canvas.screen, canvas.message = None, message  # If this fails, we cannot know.
            try:
                await self._make_so(snapshot, place, screen)
            except discord.HTTPException as error:
                if not await self._give_up(snapshot, place, error.code):
                    raise
            canvas.screen, canvas.table = screen, snapshot.table
            return True

    async def _make_so(self, snapshot: Snapshot, place: Place, screen: Screen | None) -> None:
        stored = message = snapshot.messages.get(place)
        if stored and stored.message_id == messages.UNCONFIRMED:
            message = await self.courier.confirm(stored, title(snapshot.table))
            if message and screen:
                await self._remember(snapshot, place, message)
        if screen is None:
            assert stored is not None
            # A press on an old table message makes that one the table's again.
            if message and message.message_id != snapshot.table.message_id:
                await self.remove(place, message)
            await self._runner.transact(messages.forget, place, stored)
        elif message is None or not await self._edit(snapshot, place, message, screen):
            await self._post(snapshot, place, screen)

    async def _remember(self, snapshot: Snapshot, place: Place, message: Message) -> None:
        canvas = self.canvas(snapshot, place)
        canvas.revision = await self._runner.transact(messages.remember, place, message)
        canvas.message = message

    def _is_barred(self, snapshot: Snapshot, place: Place) -> bool:
        """Discord counts refusals against us, so such a channel is tried only now and then."""
        table = snapshot.table
        if table.trouble is None or _goes_by_dm(snapshot, place):
            return False
        if place.kind != Kind.TABLE:
            return True
        waiting = self._runner.clock() < self.canvas(snapshot, place).barred_until
        return waiting and table.phase != Phase.CLOSED

    def _will_do(self, canvas: Canvas, snapshot: Snapshot, place: Place, screen: Screen) -> bool:
        """Whether a message can be left as it is. Under pressure, "who has moved" goes first."""
        message, now = snapshot.messages[place], self._runner.clock()
        if place.kind == Kind.NUDGE or (message, screen) == (canvas.message, canvas.screen):
            return True
        return (
            place.kind == Kind.TABLE
            and not message.live_token(now)
            and message == canvas.message
            and None not in (canvas.screen, canvas.table)
            and _apart_from_who_has_moved(canvas.table) == _apart_from_who_has_moved(snapshot.table)
            and not self.courier.take_spare_edit(message.channel_id, now)
        )

    async def remove(self, place: Place, message: Message) -> None:
        ephemeral = place.kind == Kind.PRIVATE or (place.kind == Kind.NUDGE and bool(message.token))
        await self.courier.remove(message, self._runner.clock(), ephemeral=ephemeral)

    async def _edit(
        self, snapshot: Snapshot, place: Place, message: Message, screen: Screen
    ) -> bool:
        """False if the message can no longer be edited."""
        if message.live_token(self._runner.clock()):
            try:
                await self.courier.edit_by_token(message, screen)
                return True
            except discord.HTTPException as error:
                if error.code not in courier.UNREACHABLE_BY_TOKEN:
                    raise
        if place.kind == Kind.PRIVATE or self._is_barred(snapshot, place):
            return False
        try:
            await self.courier.edit_in_channel(message, screen)
        except discord.HTTPException as error:
            if error.code not in courier.MESSAGE_GONE:
                raise
            return False
        if place.kind == Kind.TABLE and snapshot.table.trouble:
            await self._runner.transact(messages.set_trouble, place.table_id, None)
        return True

    async def _post(self, snapshot: Snapshot, place: Place, screen: Screen) -> None:
        old = snapshot.messages.get(place)
        if place.kind == Kind.PRIVATE:  # Only its owner's press can make a new one.
            assert old is not None
            await self._runner.transact(messages.forget, place, old)
            return
        message = await self._follow_up(snapshot, place, screen)
        if message is None:
            if self._is_barred(snapshot, place):
                return
            in_dm = _goes_by_dm(snapshot, place)
            channel_id = await self._dm_channel(snapshot, place) if in_dm else None
            nonce = _nonce(snapshot, place, old)
            message = await self.courier.post(
                channel_id or snapshot.table.channel_id or 0, screen, nonce
            )
        await self._remember(snapshot, place, message)

    async def _follow_up(self, snapshot: Snapshot, place: Place, screen: Screen) -> Message | None:
        """A nudge goes beside the player's own screen, by that screen's token if it is alive."""
        kind = Kind.DM if _goes_by_dm(snapshot, place) else Kind.PRIVATE
        beside = snapshot.messages.get(place._replace(kind=kind))
        if place.kind != Kind.NUDGE or not beside or not beside.live_token(self._runner.clock()):
            return None
        try:
            return await self.courier.follow_up(beside, screen, ephemeral=kind == Kind.PRIVATE)
        except discord.HTTPException as error:
            if error.code not in courier.TOKEN_DEAD:
                raise
            return None

    async def _dm_channel(self, snapshot: Snapshot, place: Place) -> int:
        sitter = snapshot.seats[place.member_id].sitter
        if sitter.dm_channel_id:
            return sitter.dm_channel_id
        channel_id = await self.courier.open_dm(sitter.user or "")
        await self._runner.transact(members.remember_dm_channel, sitter.person_id, channel_id)
        return channel_id

    async def _give_up(self, snapshot: Snapshot, place: Place, code: int) -> bool:
        """Acts on a refusal that a retry would not cure. False for any other error."""
        table, canvas, transact = (
            snapshot.table,
            self.canvas(snapshot, place),
            self._runner.transact,
        )
        if _goes_by_dm(snapshot, place):
            if code not in courier.DMS_CLOSED | courier.CHANNEL_GONE | courier.NOT_PERMITTED:
                return False
            person_id = snapshot.seats[place.member_id].sitter.person_id
            canvas.revision = await transact(messages.dm_refused, table.id, person_id)
        elif code in courier.NOT_PERMITTED:
            canvas.barred_until = self._runner.clock() + BARRED_SECONDS
            if table.trouble:
                return True
            lacking = permissions.likely_missing(self._client, table.channel_id or 0)
            log.warning("Table %s cannot be shown in its channel. It needs: %s", table.id, lacking)
            canvas.revision = await transact(messages.set_trouble, table.id, lacking)
        elif code not in courier.CHANNEL_GONE:
            return False
        elif table.contest:  # It can go on without a channel, so that its scores are whole.
            canvas.revision = await transact(
                night_actions.leave_thread, table.id, table.contest.night_id
            )
        elif table.phase != Phase.CLOSED:
            await transact(dealer.refund_and_close, table.id, Ending.FAULT)
        return True


def _apart_from_who_has_moved(table: TableView | None) -> TableView | None:
    if table is None or table.hand is None:
        return table
    return replace(table, hand=replace(table.hand, moved=frozenset(), waiting=frozenset()))


def _goes_by_dm(snapshot: Snapshot, place: Place) -> bool:
    if place.kind == Kind.NUDGE:
        return place.member_id not in snapshot.table.without_dms
    return place.kind == Kind.DM


def _nonce(snapshot: Snapshot, place: Place, old: Message | None) -> str:
    """The same for a retry of this message, even after a crash, and for no other."""
    table = snapshot.table
    turn = (table.hand.number, table.hand.step) if table.hand and place.kind == Kind.NUDGE else ()
    past_dms = snapshot.seats[place.member_id].sitter.past_dms if place.member_id else 0
    replaces = old and (old.message_id or old.token_expires_at)
    cause = (table.commitment, *map(str, place), turn, past_dms, replaces)
    return sha256(repr(cause).encode()).hexdigest()[:24]
