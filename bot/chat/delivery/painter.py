"""Keeps each of a table's messages showing its screen: edits it, or else posts a new one."""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot.chat.api.courier import Courier, Sent
from bot.chat.api.pings import Pings
from bot.chat.delivery.canvas import Canvas, essentials
from bot.chat.delivery.illustrator import Illustrator
from bot.chat.delivery.reader import Reader
from bot.chat.delivery.strain import Strain
from bot.screens.core.screen import Screen
from bot.screens.play.labels import is_title_of
from bot.screens.play.layout import edition_at, is_buried, screen_at
from bot.services.core.runner import Runner
from bot.services.people.members import Recipient
from bot.services.play import clock
from bot.services.play.tables import Phase
from bot.services.schedule import undelivered
from bot.services.views import contacts, messages, snapshots
from bot.services.views.messages import Kind, Message, Outcome, Place
from bot.services.views.snapshots import Snapshot
from engine.phrases import phrase

log = logging.getLogger(__name__)

BARRED_SECONDS = 60
LAST_TRIES = 7
RENEW_TOKEN_SECONDS = 6 * 60
_UNBLOCKING = phrase("a look at what blocks my messages, such as AutoMod")


class Painter:
    def __init__(
        self,
        runner: Runner,
        courier: Courier,
        pings: Pings,
        illustrator: Illustrator,
        strain: Strain,
    ) -> None:
        self.illustrator = illustrator
        self.reader = Reader(runner)
        self._runner = runner
        self._courier = courier
        self._pings = pings
        self._strain = strain
        self._canvases: dict[int, dict[Place, Canvas]] = defaultdict(lambda: defaultdict(Canvas))

    def canvas(self, snapshot: Snapshot, place: Place) -> Canvas:
        """A place's canvas. Only the process that has the table's server keeps it between calls."""
        is_ours = self._runner.shards.include(snapshot.table.guild_id)
        return self._canvases[place.table_id][place] if is_ours else Canvas()

    def forget(self, table_id: int) -> None:
        """Drops a table's canvases, unless one is being drawn: a new one would race with it."""
        if not any(each.lock.locked() for each in self._canvases[table_id].values()):
            del self._canvases[table_id]

    async def draw(self, snapshot: Snapshot, place: Place, screen: Screen | None) -> bool:
        """Returns False if a newer snapshot has replaced this one, or it must be tried again."""
        canvas = self.canvas(snapshot, place)
        canvas.revision = max(canvas.revision, snapshot.revision)
        if place.is_ping and canvas.lock.locked():
            return False  # It is waiting to share a message, and the rest need not wait with it.
        async with canvas.lock:
            if canvas.revision > snapshot.revision:
                return False
            if canvas.last_tries and self._runner.clock() < canvas.barred_until:
                return False
            if screen and screen == canvas.refused:
                return True
            message = snapshot.messages.get(place)
            if message and screen and self._can_stay(canvas, snapshot, place, screen):
                canvas.table = snapshot.table
                return True
            canvas.screen, canvas.message = None, message  # After an error, it could show either.
            canvas.refused = None
            if place.is_replaced:
                return await self._tidy(snapshot, place, canvas)
            outcome = await self._deliver(snapshot, place, screen)
            if outcome not in (None, Outcome.SENT):
                await self._report(snapshot, place, outcome)
                if outcome == Outcome.REFUSED and place.kind == Kind.TABLE:
                    canvas.refused = screen
                is_last = place.kind == Kind.TABLE and snapshot.table.phase == Phase.CLOSED
                if is_last and self._tries_later(canvas, outcome):
                    return False
            canvas.screen, canvas.table = screen, snapshot.table
            if screen and outcome == Outcome.SENT and canvas.message:
                self._illustrate(snapshot, place, canvas.message, screen)
            return True

    async def answer(
        self,
        snapshot: Snapshot,
        place: Place,
        respond: Callable[[Snapshot, Screen], Awaitable[Message | None]],
    ) -> None:
        """Draws a place as the answer to a request, which `respond` sends.

        That answer becomes the place's message, and its token the way to keep it current.
        """
        canvas = self.canvas(snapshot, place)
        async with canvas.lock:
            if snapshot.revision < canvas.revision:
                snapshot = await self._runner.glance(snapshots.snapshot, place.table_id)
            screen, old = screen_at(snapshot, place), snapshot.messages.get(place)
            canvas.screen = canvas.refused = None
            if (message := await respond(snapshot, screen)) is None:
                return
            canvas.screen, canvas.table = screen, snapshot.table
            canvas.revision = max(canvas.revision, snapshot.revision)
            if old != canvas.message or snapshot.table.missing_permissions or _renews(message, old):
                await self.remember(snapshot, place, message)
            self._illustrate(snapshot, place, message, screen)
        if place.kind == Kind.PRIVATE and old and old.message_id != message.message_id:
            await self._remove(snapshot, place, old)

    async def remember(self, snapshot: Snapshot, place: Place, message: Message) -> None:
        canvas, old = self.canvas(snapshot, place), snapshot.messages.get(place)
        is_same = old and old.message_id == message.message_id != messages.UNCONFIRMED
        edition = old.edition if old and is_same else edition_at(snapshot, place)
        message = replace(message, edition=edition)
        canvas.message = None
        canvas.revision = await self._runner.transact(messages.remember, place, message)
        canvas.message = message
        self.reader.remembered(place, message, canvas.revision)

    def _illustrate(
        self, snapshot: Snapshot, place: Place, message: Message, screen: Screen
    ) -> None:
        if self._runner.shards.include(snapshot.table.guild_id):
            is_private = place.kind == Kind.PRIVATE
            self.illustrator.after_sending(message, screen, place.table_id, is_private=is_private)

    def _tries_later(self, canvas: Canvas, outcome: Outcome) -> bool:
        """For what no later change will bring another chance: waits out a barred channel."""
        if outcome != Outcome.BARRED or canvas.last_tries >= LAST_TRIES:
            return False
        canvas.last_tries += 1
        canvas.barred_until = self._runner.clock() + 2**canvas.last_tries
        return True

    async def _tidy(self, snapshot: Snapshot, place: Place, canvas: Canvas) -> bool:
        """Removes a replaced message. Returns False if that must be tried again."""
        stored = snapshot.messages[place]
        outcome, message = await self._find(snapshot, place, stored)
        if message and not _is_back_in_use(snapshot, place, message):
            outcome = await self._remove(snapshot, place, message)
        if self._tries_later(canvas, outcome):
            return False
        await self._runner.transact(messages.forget, place, stored)
        return True

    async def _deliver(
        self, snapshot: Snapshot, place: Place, screen: Screen | None
    ) -> Outcome | None:
        """Edits, posts or removes the place's message. None if nothing could be tried."""
        stored = message = snapshot.messages.get(place)
        if stored and stored.message_id == messages.UNCONFIRMED:
            _, message = await self._find(snapshot, place, stored)
            if message and screen:
                await self.remember(snapshot, place, message)
        if screen is None:
            assert stored is not None
            if message and not await self._is_shared(place, message):
                await self._remove(snapshot, place, message)
            await self._runner.transact(messages.forget, place, stored)
            return None
        outcome = Outcome.GONE
        if message and (message is not stored or not is_buried(snapshot, place)):
            outcome = await self._edit(snapshot, place, message, screen)
        return await self._post(snapshot, place, screen) if outcome == Outcome.GONE else outcome

    async def _find(self, snapshot: Snapshot, place: Place, note: Message) -> Sent:
        """The message itself. One that was noted and never confirmed has to be looked for."""
        if note.message_id != messages.UNCONFIRMED:
            return Outcome.SENT, note
        if note.token:
            is_ours = partial(is_title_of, snapshot.table)
            return Outcome.SENT, await self._courier.confirm(note, is_ours)
        seat = snapshot.seats.get(place.member_id)
        channel_id = seat.sitter.dm_channel_id if seat else note.channel_id
        if not (place.is_replaced and channel_id):
            return Outcome.GONE, None  # If it is still wanted, it is posted under the same nonce.
        return await self._courier.find_post(channel_id, _cause(snapshot, place, note))

    async def _is_shared(self, place: Place, message: Message) -> bool:
        if not place.is_ping or message.token:
            return False
        return await self._runner.transact(messages.let_go_if_shared, place, message)

    def _is_barred(self, snapshot: Snapshot, place: Place) -> bool:
        """Whether to leave a channel alone for now. Discord counts its refusals against us."""
        table = snapshot.table
        if table.missing_permissions is None or _goes_by_dm(snapshot, place):
            return False
        if place.kind != Kind.TABLE:
            return True
        waiting = self._runner.clock() < self.canvas(snapshot, place).barred_until
        return waiting and table.phase != Phase.CLOSED

    def _can_stay(self, canvas: Canvas, snapshot: Snapshot, place: Place, screen: Screen) -> bool:
        """Whether a message needs no edit. Near a limit, only essentials get one."""
        message = snapshot.messages[place]
        if is_buried(snapshot, place):
            return False
        if place.is_ping or (message, screen) == (canvas.message, canvas.screen):
            return True
        table, has_token = snapshot.table, message.live_token(self._runner.clock())
        is_spare_tick = table.hand and table.hand.paced and self._strain.tables.is_crowded
        return (
            place.kind == Kind.TABLE
            and (is_spare_tick or not has_token)
            and clock.is_live(table.terms.timer)
            and message == canvas.message
            and None not in (canvas.screen, canvas.table)
            and essentials(canvas.table) == essentials(table)
            and bool(is_spare_tick or not self._courier.take_spare_edit(message.channel_id))
        )

    async def _remove(self, snapshot: Snapshot, place: Place, message: Message) -> Outcome:
        ephemeral = place.kind == Kind.PRIVATE
        if place.is_ping and message.token:  # A follow-up, which is private unless it is in a DM.
            ephemeral = message.channel_id != snapshot.seats[place.member_id].sitter.dm_channel_id
        canvas = self.canvas(snapshot, place)
        if message.message_id == messages.UNCONFIRMED or message == canvas.removed:
            return Outcome.GONE
        outcome = await self._courier.remove(message, ephemeral=ephemeral)
        if outcome != Outcome.BARRED or not place.is_replaced:
            canvas.removed = message
        return outcome

    async def _edit(
        self, snapshot: Snapshot, place: Place, message: Message, screen: Screen
    ) -> Outcome:
        if place.kind != Kind.PRIVATE and self._courier.is_too_old_to_edit(message):
            return Outcome.GONE
        screen = self.illustrator.before_edit(message.message_id, screen)
        outcome = await self._courier.edit_by_token(message, screen)
        if (
            outcome != Outcome.GONE
            or place.kind == Kind.PRIVATE
            or self._is_barred(snapshot, place)
        ):
            return outcome
        outcome = await self._courier.edit_in_channel(message, screen)
        was_barred = place.kind == Kind.TABLE and snapshot.table.missing_permissions
        if was_barred and outcome == Outcome.SENT:
            await self._runner.transact(messages.channel_works, place.table_id)
        return outcome

    async def _post(self, snapshot: Snapshot, place: Place, screen: Screen) -> Outcome | None:
        old, channel_id = snapshot.messages.get(place), snapshot.table.channel_id or 0
        user = snapshot.seats[place.member_id].sitter.user or "" if place.member_id else ""
        addressed = screen.calling(user) if place.is_ping else screen
        outcome, message = Outcome.SENT, await self._follow_up(snapshot, place, addressed)
        if message is None and place.kind == Kind.PRIVATE:  # Only a press can make a new one.
            if old:
                await self._runner.transact(messages.forget, place, old)
            return None
        if message is None:
            if self._is_barred(snapshot, place):
                return None
            note = None if place.is_ping else await self._note(snapshot, place)
            cause = _cause(snapshot, place, note)
            if _goes_by_dm(snapshot, place):
                sitter = snapshot.seats[place.member_id].sitter
                to = Recipient(sitter.person_id, sitter.user, sitter.dm_channel_id)
                outcome, message = await self._courier.send_dm(to, addressed, cause)
            elif place.is_ping:
                outcome, message = await self._pings.send(channel_id, user, screen, cause)
            else:
                outcome, message = await self._courier.post(channel_id, screen, cause)
            if message and note:
                message = replace(message, attempt=note.attempt)
        if message:
            await self.remember(snapshot, place, message)
            if old and place.kind == Kind.PRIVATE:
                await self._remove(snapshot, place, old)
        return outcome

    async def _note(self, snapshot: Snapshot, place: Place) -> Message:
        """Stores a post before it is made, so that it can be found if its reply is lost."""
        note = snapshot.messages.get(place)
        if not (note and note.message_id == messages.UNCONFIRMED and note.attempt is not None):
            channel_id = 0 if place.member_id else snapshot.table.channel_id or 0
            note = Message(channel_id, messages.UNCONFIRMED, attempt=snapshot.revision)
            await self.remember(snapshot, place, note)
        return note

    async def _follow_up(self, snapshot: Snapshot, place: Place, screen: Screen) -> Message | None:
        """Sends a first private hand or a ping by one of the player's tokens, if one will do."""
        by_dm = _goes_by_dm(snapshot, place)
        if place.kind == Kind.PRIVATE and (contact := snapshot.contacts.get(place.member_id)):
            _, message = await self._courier.follow_up(contact, screen, ephemeral=True)
            await self._runner.transact(contacts.forget, place.member_id, contact)
            if message:
                return message
        beside = snapshot.messages.get(place._replace(kind=Kind.DM if by_dm else Kind.PRIVATE))
        if not beside or not beside.live_token(self._runner.clock()):
            return None
        if place.kind == Kind.PRIVATE and is_buried(snapshot, place):
            return (await self._courier.follow_up(beside, screen, ephemeral=True))[1]
        if not place.is_ping or not (by_dm or (beside.is_original and place.kind == Kind.NUDGE)):
            return None  # A private message notifies nobody, and they may not be looking.
        return (await self._courier.follow_up(beside, screen, ephemeral=not by_dm))[1]

    async def _report(self, snapshot: Snapshot, place: Place, outcome: Outcome) -> None:
        """Tells the services of a lasting refusal. They decide what becomes of the table."""
        table, canvas, transact = (
            snapshot.table,
            self.canvas(snapshot, place),
            self._runner.transact,
        )
        if _goes_by_dm(snapshot, place):
            person_id = snapshot.seats[place.member_id].sitter.person_id
            canvas.revision = await transact(undelivered.by_dm, table.id, person_id)
            return
        is_blocked = outcome == Outcome.REFUSED
        lacking = _UNBLOCKING if is_blocked else self._courier.likely_missing(table.channel_id or 0)
        if outcome != Outcome.GONE:
            canvas.barred_until = self._runner.clock() + BARRED_SECONDS
            if not table.missing_permissions:
                log.warning(
                    "Table %s cannot be shown in its channel. It needs: %s", table.id, lacking
                )
        canvas.revision = await transact(undelivered.in_channel, table.id, outcome, lacking)


def _goes_by_dm(snapshot: Snapshot, place: Place) -> bool:
    if place.is_ping:
        return place.member_id not in snapshot.table.without_dms
    return place.kind == Kind.DM


def _cause(snapshot: Snapshot, place: Place, note: Message | None) -> object:
    """Names a new message. It is the same for a retry, even after a crash, and for no other."""
    table = snapshot.table
    if note:
        return table.commitment, place.member_id, note.attempt
    turn = (table.hand.number, table.hand.step) if table.hand else ()
    return table.commitment, *map(str, place), turn


def _is_back_in_use(snapshot: Snapshot, place: Place, message: Message) -> bool:
    """A press on a replaced message makes that one the table's, or the player's, again."""
    kind = Kind.DM if place.member_id else Kind.TABLE
    current = snapshot.messages.get(place._replace(kind=kind))
    return current is not None and current.message_id == message.message_id


def _renews(new: Message, old: Message | None) -> bool:
    """Whether to store `new` over `old`. A token that is nearly as fresh is not worth a write."""
    return (
        old is None
        or (old.message_id, old.is_original) != (new.message_id, new.is_original)
        or old.token_expires_at + RENEW_TOKEN_SECONDS < new.token_expires_at
    )
