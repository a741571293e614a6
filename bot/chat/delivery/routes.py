"""Gets one message onto Discord, or off it, by the cheapest way that works, and never twice."""

from dataclasses import replace
from functools import partial
from zlib import crc32

from bot.chat.api.courier import Courier, Sent
from bot.chat.api.pings import Pings
from bot.chat.api.render import payload, words_hash
from bot.chat.delivery.canvas import Canvas
from bot.chat.delivery.illustrator import Illustrator
from bot.chat.delivery.plan import Plan
from bot.screens.core.screen import Screen
from bot.services.core.runner import Runner
from bot.services.posts import messages
from bot.services.posts.messages import PUBLIC, UNCONFIRMED, Kind, Message, Outcome, Place
from bot.services.schedule import undelivered
from bot.services.views import contacts


class Routes:
    """Each method but `remove` needs the place's canvas to be locked."""

    def __init__(self, runner: Runner, courier: Courier, illustrator: Illustrator) -> None:
        self._runner = runner
        self._courier = courier
        self._illustrator = illustrator
        self._pings = Pings(courier)

    async def put_up(
        self, plan: Plan, place: Place, canvas: Canvas, screen: Screen
    ) -> Outcome | None:
        """Edits the place's message, or else posts one. None if nothing could be tried."""
        message = plan.placed.get(place)
        if message and not message.is_confirmed:
            message = await self._recover(plan, place, canvas, message, screen)
        elif message and plan.is_outdated(place, message):
            message = None
        if message:
            outcome = await self._edit(plan, place, canvas, message, screen)
            if outcome != Outcome.GONE:
                return outcome
        canvas.picture = None
        return await self._post(plan, place, canvas, screen)

    async def take_down(self, plan: Plan, place: Place, home: Canvas) -> Outcome:
        """Removes the place's message. `home` is the canvas of `place.home`."""
        stored = plan.placed[place]
        if place.kind == Kind.DM and not stored.is_confirmed:  # Refused, so not worth a search.
            return Outcome.GONE
        outcome, message = await self._find(plan, place, stored)
        if message is None:
            return outcome
        if place.is_replaced:
            async with home.lock:  # A press may be making it the current message again.
                current = (await self._runner.glance(messages.placed, plan.subject)).get(place.home)
            if current and current.message_id == message.message_id:
                return outcome
        may_be_shared = place.is_ping and not message.token
        sharing = messages.let_go_if_shared, plan.subject, place, message
        if may_be_shared and await self._runner.transact(*sharing):
            return outcome
        return await self.remove(plan, place, home, message)

    async def remove(self, plan: Plan, place: Place, home: Canvas, message: Message) -> Outcome:
        """Deletes a message. That is noted before any wait, so that no press can take it back."""
        if not message.is_confirmed or message.message_id in home.removed:
            return Outcome.GONE
        ephemeral = place.kind == Kind.PRIVATE
        if place.is_ping and message.token:  # A follow-up, which is private unless it is in a DM.
            ephemeral = message.channel_id != plan.people[place.member_id].dm_channel_id
        home.removed.add(message.message_id)
        outcome = None
        try:
            outcome = await self._courier.remove(message, ephemeral=ephemeral)
        finally:
            is_out_of_reach = ephemeral and outcome == Outcome.GONE  # Its owner still sees it.
            if is_out_of_reach or outcome in (None, Outcome.BARRED):
                home.removed.remove(message.message_id)
        return outcome

    async def remember(self, plan: Plan, place: Place, canvas: Canvas, message: Message) -> None:
        wanted, old = plan.wanted[place], plan.placed.get(place)
        is_same = old and old.is_confirmed and old.message_id == message.message_id
        message = replace(
            message,
            edition=old.edition if old and is_same else wanted.edition,
            title_hash=title_hash(wanted.screen.title) if wanted.screen else None,
        )
        if wanted.screen and not message.is_confirmed:
            words = words_hash(payload(wanted.screen))
            message = replace(message, tried_at=self._runner.clock(), words_hash=words)
        canvas.message = None
        is_renewal = place.kind == Kind.PRIVATE and old and old.edition == message.edition
        store = messages.renew if is_renewal and not canvas.late_picture else messages.remember
        canvas.revision = await self._runner.transact(store, plan.subject, place, message)
        canvas.message = message

    async def _edit(
        self, plan: Plan, place: Place, canvas: Canvas, message: Message, screen: Screen
    ) -> Outcome:
        """`GONE` if it takes a new message."""
        is_private = place.kind == Kind.PRIVATE
        if not is_private and self._courier.is_too_old_to_edit(message):
            return Outcome.GONE
        by_token = bool(message.live_token(self._runner.clock()))
        in_channel = not (is_private or self._is_barred(plan, place, canvas))
        was_refused = place == PUBLIC and (plan.is_barred or message.refused_at)

        async def edit(screen: Screen) -> Sent:
            outcome = await self._courier.edit_by_token(message, screen)
            if outcome == Outcome.GONE and in_channel:
                outcome = await self._courier.edit_in_channel(message, screen)
                if outcome == Outcome.SENT and was_refused:
                    await self._runner.transact(
                        undelivered.channel_works, plan.subject, plan.guild_id
                    )
            return outcome, message

        if not (by_token or in_channel):
            return Outcome.GONE
        return (await self._illustrator.send(canvas, screen, edit, by_token=by_token))[0]

    async def _post(
        self, plan: Plan, place: Place, canvas: Canvas, screen: Screen
    ) -> Outcome | None:
        old, to = plan.placed.get(place), plan.people.get(place.member_id)
        addressed = screen.calling(to.user or "") if to and place.is_ping else screen
        outcome, message = Outcome.SENT, await self._follow_up(plan, place, addressed)
        if message:
            self._illustrator.follow(canvas, addressed)
        elif place.kind == Kind.PRIVATE:  # Only a press can make a new one.
            if old:
                await self._runner.transact(messages.lose, plan.subject, place, old)
            return None
        elif self._is_barred(plan, place, canvas):
            return None
        elif to and place.is_ping and plan.wanted[place].by_dm:
            outcome, message = await self._courier.send_dm(to, addressed, _cause(plan, place))
        elif to and place.is_ping:
            cause = _cause(plan, place)
            outcome, message = await self._pings.send(plan.channel_id, to.user or "", screen, cause)
        else:
            outcome, message = await self._post_noted(plan, place, canvas, screen)
        if message:
            await self.remember(plan, place, canvas, message)
            if old and place.kind == Kind.PRIVATE:
                await self.remove(plan, place, canvas, old)
            elif old and old.refused_at and place == PUBLIC:
                await self._runner.transact(undelivered.channel_works, plan.subject, plan.guild_id)
        return outcome

    async def _post_noted(self, plan: Plan, place: Place, canvas: Canvas, screen: Screen) -> Sent:
        """Stores a post before it is made, so that it can be found if its reply is lost."""
        note, to = plan.placed.get(place), plan.people.get(place.member_id)
        channel_id = 0 if to else plan.channel_id
        is_a_repeat = note and not note.is_confirmed and note.attempt is not None
        if not (note and is_a_repeat and note.channel_id == channel_id):
            note = Message(channel_id, UNCONFIRMED, attempt=plan.revision)
            await self.remember(plan, place, canvas, note)
        post = partial(self._courier.send_dm, to) if to else partial(self._courier.post, channel_id)
        send = partial(post, cause=_cause(plan, place, note))
        outcome, message = await self._illustrator.send(canvas, screen, send, by_token=False)
        return outcome, message and replace(message, attempt=note.attempt)

    async def _follow_up(self, plan: Plan, place: Place, screen: Screen) -> Message | None:
        wanted = plan.wanted[place]
        for carrier in wanted.carriers:
            message = None
            if carrier.live_token(self._runner.clock()):
                _, message = await self._courier.follow_up(
                    carrier, screen, ephemeral=not wanted.by_dm
                )
            if not carrier.is_confirmed:  # A contact, which is used once.
                await self._runner.transact(contacts.forget, place.member_id, carrier)
            if message:
                return message
        return None

    async def _recover(
        self, plan: Plan, place: Place, canvas: Canvas, note: Message, screen: Screen
    ) -> Message | None:
        """Takes up a message whose reply was lost. If it never arrived, notes the try to come."""
        if not note.token and self._is_barred(plan, place, canvas):
            return None
        outcome, message = await self._find(plan, place, note)
        if message:
            await self.remember(plan, place, canvas, message)
        elif outcome == Outcome.SENT and not note.token:
            words = words_hash(payload(screen))
            await self._runner.transact(messages.note_try, plan.subject, place, words)
        return message

    async def _find(self, plan: Plan, place: Place, stored: Message) -> Sent:
        """The message itself. One that was noted and never confirmed has to be looked for."""
        if stored.is_confirmed:
            return Outcome.SENT, stored
        if stored.live_token(self._runner.clock()):
            return Outcome.SENT, await self._courier.confirm(stored, plan.is_its_title)
        to = plan.people.get(place.member_id)
        channel_id = to.dm_channel_id if to else stored.channel_id
        if not channel_id:
            return Outcome.SENT, None
        known = {each.message_id for each in plan.placed.values()}
        return await self._courier.find_post(channel_id, stored, known)

    def _is_barred(self, plan: Plan, place: Place, canvas: Canvas) -> bool:
        """Whether to leave the channel alone for now. Discord counts its refusals against us."""
        wanted, stored = plan.wanted[place], plan.placed.get(place)
        if wanted.by_dm:
            return False
        if place != PUBLIC:
            return plan.is_barred
        is_held = stored and stored.retry_at and stored.channel_id == plan.channel_id
        return bool(is_held) or (self._runner.clock() < canvas.quiet_until and not wanted.final)


def title_hash(title: str) -> int | None:
    return crc32(title.strip().encode()) if title else None


def _cause(plan: Plan, place: Place, note: Message | None = None) -> object:
    """Names a new message. It is the same for a retry, even after a crash, and for no other."""
    occasion = (note.channel_id, note.attempt) if note else place.kind
    return plan.salt, plan.guild_id, str(plan.subject), place.member_id, occasion
