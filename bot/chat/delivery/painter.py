"""Makes one of a table's messages show a screen, by whatever way is still open."""

import asyncio
import logging
from collections import defaultdict
from dataclasses import dataclass, field, replace
from hashlib import sha256

import discord

from bot.chat.api import courier, permissions
from bot.chat.api.courier import Courier
from bot.screens.core.screen import Screen
from bot.screens.play.table import title
from bot.services.core.runner import Runner
from bot.services.events import night_actions
from bot.services.people import members
from bot.services.play import dealer
from bot.services.play.tables import Ending, Phase
from bot.services.views import messages
from bot.services.views.messages import Kind, Message, Place
from bot.services.views.snapshots import Snapshot, TableView

log = logging.getLogger(__name__)

BARRED_SECONDS = 60
LAST_TRIES = 7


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
    last_tries: int = 0
    """How often its channel has refused it since the table closed."""


class Painter:
    def __init__(self, client: discord.Client, runner: Runner, sender: Courier) -> None:
        self._client = client
        self._runner = runner
        self._courier = sender
        self._canvases: dict[int, dict[Place, Canvas]] = defaultdict(lambda: defaultdict(Canvas))

    def canvas(self, snapshot: Snapshot, place: Place) -> Canvas:
        """Only the process that holds a table's server redraws it, so only that one keeps any."""
        is_ours = self._runner.shards.include(snapshot.table.guild_id)
        return self._canvases[place.table_id][place] if is_ours else Canvas()

    def forget(self, table_id: int) -> None:
        """Not while one is being drawn: a new canvas would have a new lock, and race with it."""
        if not any(each.lock.locked() for each in self._canvases[table_id].values()):
            del self._canvases[table_id]

    async def draw(self, snapshot: Snapshot, place: Place, screen: Screen | None) -> bool:
        """False if a newer snapshot has overtaken this one, or it must be tried again later."""
        canvas = self.canvas(snapshot, place)
        canvas.revision = max(canvas.revision, snapshot.revision)
        async with canvas.lock:
            if canvas.revision > snapshot.revision:
                return False
            if canvas.last_tries and self._runner.clock() < canvas.barred_until:
                return False
            message = snapshot.messages.get(place)
            if message and screen and self._will_do(canvas, snapshot, place, screen):
                canvas.table = snapshot.table
                return True
            canvas.screen, canvas.message = None, message  # If this fails, we cannot know.
            try:
                await self._make_so(snapshot, place, screen)
            except discord.HTTPException as error:
                if not await self._give_up(snapshot, place, error.code):
                    raise
                is_last = place.kind == Kind.TABLE and snapshot.table.phase == Phase.CLOSED
                may_pass = error.code in courier.NOT_PERMITTED and canvas.last_tries < LAST_TRIES
                if is_last and may_pass:
                    # No later change will bring another chance, so this one waits for its own.
                    canvas.last_tries += 1
                    canvas.barred_until = self._runner.clock() + 2**canvas.last_tries
                    return False
            canvas.screen, canvas.table = screen, snapshot.table
            return True

    async def _make_so(self, snapshot: Snapshot, place: Place, screen: Screen | None) -> None:
        stored = message = snapshot.messages.get(place)
        if stored and stored.message_id == messages.UNCONFIRMED:
            message = await self._courier.confirm(stored, title(snapshot.table))
            if message and screen:
                await self.remember(self.canvas(snapshot, place), place, message)
        if screen is None:
            assert stored is not None
            # A press on an old table message makes that one the table's again.
            is_spare = message and message.message_id != snapshot.table.message_id
            if message and is_spare and place.kind != Kind.CONTACT:
                await self.remove(place, message)
            await self._runner.transact(messages.forget, place, stored)
        elif message is None or not await self._edit(snapshot, place, message, screen):
            await self._post(snapshot, place, screen)

    async def remember(self, canvas: Canvas, place: Place, message: Message) -> None:
        canvas.message = None
        canvas.revision = await self._runner.transact(messages.remember, place, message)
        canvas.message = message

    def _is_barred(self, snapshot: Snapshot, place: Place) -> bool:
        """Discord counts refusals against us, so such a channel is tried only now and then."""
        table = snapshot.table
        if table.missing_permissions is None or _goes_by_dm(snapshot, place):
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
            and (snapshot.table.terms.timer or 0) <= dealer.LIVE_TIMER_SECONDS
            and message == canvas.message
            and None not in (canvas.screen, canvas.table)
            and _apart_from_who_has_moved(canvas.table) == _apart_from_who_has_moved(snapshot.table)
            and not self._courier.take_spare_edit(message.channel_id, now)
        )

    async def remove(self, place: Place, message: Message) -> None:
        if message.message_id == messages.UNCONFIRMED:
            return
        ephemeral = place.kind == Kind.PRIVATE or (place.kind == Kind.NUDGE and bool(message.token))
        await self._courier.remove(message, self._runner.clock(), ephemeral=ephemeral)

    async def _edit(
        self, snapshot: Snapshot, place: Place, message: Message, screen: Screen
    ) -> bool:
        """False if the message can no longer be edited."""
        if message.live_token(self._runner.clock()):
            try:
                await self._courier.edit_by_token(message, screen)
                return True
            except discord.HTTPException as error:
                if error.code not in courier.UNREACHABLE_BY_TOKEN:
                    raise
        if place.kind == Kind.PRIVATE or self._is_barred(snapshot, place):
            return False
        try:
            await self._courier.edit_in_channel(message, screen)
        except discord.HTTPException as error:
            if error.code not in courier.MESSAGE_GONE:
                raise
            return False
        if place.kind == Kind.TABLE and snapshot.table.missing_permissions:
            await self._runner.transact(messages.set_missing_permissions, place.table_id, None)
        return True

    async def _post(self, snapshot: Snapshot, place: Place, screen: Screen) -> None:
        old = snapshot.messages.get(place)
        message = await self._follow_up(snapshot, place, screen)
        if message is None and place.kind == Kind.PRIVATE:  # Only a press can make a new one.
            if old:
                await self._runner.transact(messages.forget, place, old)
            return
        if message is None:
            if self._is_barred(snapshot, place):
                return
            channel_id = snapshot.table.channel_id or 0
            if _goes_by_dm(snapshot, place):
                channel_id = await self._dm_channel(snapshot, place)
            if place.kind in (Kind.TABLE, Kind.DM) and old is None:
                # Noted first, so that it is not given up if the table closes after a lost reply.
                old = Message(channel_id, messages.UNCONFIRMED)
                await self.remember(self.canvas(snapshot, place), place, old)
            message = await self._courier.post(channel_id, screen, _nonce(snapshot, place, old))
        await self.remember(self.canvas(snapshot, place), place, message)

    async def _follow_up(self, snapshot: Snapshot, place: Place, screen: Screen) -> Message | None:
        """A nudge goes by the token of the player's own screen, and a first hand by their press."""
        if place.kind == Kind.NUDGE:
            kind = Kind.DM if _goes_by_dm(snapshot, place) else Kind.PRIVATE
        elif place.kind == Kind.PRIVATE:
            kind = Kind.CONTACT
        else:
            return None
        beside = snapshot.messages.get(place._replace(kind=kind))
        if not beside or not beside.live_token(self._runner.clock()):
            return None
        if not beside.is_original and kind == Kind.PRIVATE:
            return None  # They have pressed nothing on it, so only a real ping may reach them.
        try:
            return await self._courier.follow_up(beside, screen, ephemeral=kind != Kind.DM)
        except discord.HTTPException as error:
            if error.code not in courier.TOKEN_DEAD:
                raise
            return None

    async def _dm_channel(self, snapshot: Snapshot, place: Place) -> int:
        sitter = snapshot.seats[place.member_id].sitter
        if sitter.dm_channel_id:
            return sitter.dm_channel_id
        channel_id = await self._courier.open_dm(sitter.user or "")
        await self._runner.transact(members.remember_dm_channel, sitter.person_id, channel_id)
        return channel_id

    async def _give_up(self, snapshot: Snapshot, place: Place, code: int) -> bool:
        """Acts on a refusal that a retry would not cure. False for any other error."""
        table, transact = snapshot.table, self._runner.transact
        canvas = self.canvas(snapshot, place)
        if _goes_by_dm(snapshot, place):
            if code not in courier.DMS_CLOSED | courier.CHANNEL_GONE | courier.NOT_PERMITTED:
                return False
            person_id = snapshot.seats[place.member_id].sitter.person_id
            canvas.revision = await transact(messages.dm_refused, table.id, person_id)
        elif code in courier.NOT_PERMITTED:
            canvas.barred_until = self._runner.clock() + BARRED_SECONDS
            if table.missing_permissions:
                return True
            lacking = permissions.likely_missing(self._client, table.channel_id or 0)
            log.warning("Table %s cannot be shown in its channel. It needs: %s", table.id, lacking)
            canvas.revision = await transact(messages.set_missing_permissions, table.id, lacking)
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
    replaces = (old.message_id or old.token_expires_at or None) if old else None
    cause = (table.commitment, *map(str, place), turn, past_dms, replaces)
    return sha256(repr(cause).encode()).hexdigest()[:24]
