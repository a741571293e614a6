"""Decides what each message needs: nothing, an edit, a new one or removal."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable

from bot.chat.api.courier import Courier, Sent
from bot.chat.delivery.canvas import Canvas
from bot.chat.delivery.illustrator import Illustrator
from bot.chat.delivery.plan import Plan
from bot.chat.delivery.routes import Routes
from bot.chat.delivery.strain import Strain
from bot.screens.core.screen import Screen
from bot.services.core.runner import Runner
from bot.services.posts import messages
from bot.services.posts.messages import PUBLIC, Message, Outcome, Place, Subject
from bot.services.schedule import undelivered
from bot.services.schedule.undelivered import Refused
from engine.phrases import phrase

log = logging.getLogger(__name__)

QUIET_SECONDS = 60
RENEW_TOKEN_SECONDS = 6 * 60
_UNBLOCKING = phrase("a look at what blocks my messages, such as AutoMod")

Respond = Callable[[Screen], Awaitable[Message | None]]


class Painter:
    def __init__(
        self, runner: Runner, courier: Courier, illustrator: Illustrator, strain: Strain
    ) -> None:
        self.routes = Routes(runner, courier, illustrator)
        self._runner = runner
        self._courier = courier
        self._illustrator = illustrator
        self._strain = strain
        self._canvases: dict[Subject, dict[Place, Canvas]] = defaultdict(
            lambda: defaultdict(Canvas)
        )

    def canvas(self, subject: Subject, guild_id: int, place: Place) -> Canvas:
        """Only the process that has the subject's server keeps a canvas between calls."""
        return self._canvases[subject][place] if self._runner.shards.include(guild_id) else Canvas()

    def forget(self, subject: Subject, shown: float) -> None:
        """Drops a subject's canvases, unless one is in use or knows of a later revision."""
        canvases = self._canvases[subject].values()
        if not any(each.lock.locked() or each.revision > shown for each in canvases):
            del self._canvases[subject]

    def is_current(self, plan: Plan, place: Place) -> bool:
        """Whether a message is known to show its screen, with nothing on its way to it."""
        canvas = self.canvas(plan.subject, plan.guild_id, place)
        canvas.revision = max(canvas.revision, plan.revision)
        wanted, message = plan.wanted.get(place), plan.placed.get(place)
        if not (wanted and wanted.screen and message) or plan.is_outdated(place, message):
            return False
        is_settled = canvas.revision == plan.revision and not canvas.lock.locked()
        if is_current := is_settled and canvas.shows(message, wanted.screen):
            canvas.gist, canvas.is_behind = wanted.gist, False
        return is_current

    async def draw(self, plan: Plan, place: Place) -> bool:
        """Does all that cannot wait. Returns False if a newer plan has replaced this one."""
        canvas = self.canvas(plan.subject, plan.guild_id, place)
        canvas.revision = max(canvas.revision, plan.revision)
        if place.is_ping and canvas.lock.locked():
            return False  # It is waiting to share a message, and the rest need not wait with it.
        async with canvas.lock:
            if canvas.revision > plan.revision:
                return False
            wanted = plan.wanted.get(place)
            if wanted is None:
                await self._take_down(plan, place, canvas)
            elif wanted.screen and not self._can_stay(plan, place, canvas):
                await self._put_up(plan, place, canvas, wanted.screen)
            return True

    async def finish(self, plan: Plan, place: Place) -> bool:
        """Waits for a late picture, and draws the message again. Returns as `draw` does."""
        canvas = self.canvas(plan.subject, plan.guild_id, place)
        while awaited := canvas.late_picture:
            await asyncio.wait([awaited])
            if not await self.draw(plan, place):
                return False
            if awaited is canvas.late_picture:  # No screen is wanted there now.
                break
        return True

    def awaiting_pictures(self, plan: Plan) -> list[Place]:
        canvases = self._canvases[plan.subject]
        return [
            place for place in plan.wanted if place in canvases and canvases[place].late_picture
        ]

    def is_behind(self, subject: Subject) -> bool:
        """Whether its post has news that is waiting to share an edit."""
        return self._canvases[subject][PUBLIC].is_behind

    async def answer(
        self, plan: Plan, place: Place, canvas: Canvas, respond: Respond, pressed_id: int | None
    ) -> Message | None:
        """Draws a place as the answer to a request, with its canvas locked.

        `respond` updates the pressed message, or else sends a new one. Unless it is being removed,
        that becomes the place's message, and is returned. Its token keeps it current.
        """
        wanted, old = plan.wanted[place], plan.placed.get(place)
        assert wanted.screen is not None
        if pressed_id in canvas.removed:
            await respond(wanted.screen)
            return None
        if not (old and old == canvas.message and old.message_id == pressed_id):
            canvas.picture = None
        canvas.screen, canvas.refused, canvas.is_behind = None, None, False

        async def send(screen: Screen) -> Sent:
            return Outcome.SENT, await respond(screen)

        is_ours = self._runner.shards.include(plan.guild_id)
        if pressed_id and is_ours:
            _, message = await self._illustrator.send(canvas, wanted.screen, send, by_token=True)
        elif (message := await respond(wanted.screen)) and is_ours:
            self._illustrator.follow(canvas, wanted.screen)
        if message is None:
            return None
        canvas.screen, canvas.gist = wanted.screen, wanted.gist
        canvas.revision = max(canvas.revision, plan.revision)
        if old != canvas.message or plan.is_barred or canvas.late_picture or _renews(message, old):
            await self.routes.remember(plan, place, canvas, message)
        return message

    def _can_stay(self, plan: Plan, place: Place, canvas: Canvas) -> bool:
        """Whether a message needs no edit just now."""
        wanted, message = plan.wanted[place], plan.placed.get(place)
        canvas.is_behind = False
        if canvas.late_picture and canvas.late_picture.done():
            canvas.late_picture = canvas.screen = canvas.picture = None
        if canvas.refused == (plan.channel_id, wanted.screen):
            return True
        if message is None or plan.is_outdated(place, message):
            return False
        if place.is_ping or canvas.shows(message, wanted.screen):
            canvas.gist = wanted.gist
            return True
        is_known = canvas.screen is not None and message == canvas.message
        if not (is_known and wanted.gist and wanted.gist == canvas.gist):
            return False
        if self._strain.tables.is_crowded and not plan.is_overdue:
            canvas.is_behind = True
            return True
        has_token = message.live_token(self._runner.clock())
        return not (has_token or self._courier.take_spare_edit(message.channel_id))

    async def _put_up(self, plan: Plan, place: Place, canvas: Canvas, screen: Screen) -> None:
        stored = plan.placed.get(place)
        if stored != canvas.message:
            canvas.picture = None
        canvas.screen, canvas.message = None, stored  # After an error, it could show either.
        outcome = await self.routes.put_up(plan, place, canvas, screen)
        if outcome == Outcome.SENT:
            canvas.screen, canvas.gist, canvas.refused = screen, plan.wanted[place].gist, None
        elif outcome and plan.wanted[place].by_dm:
            person_id = plan.people[place.member_id].person_id
            canvas.revision = await self._runner.transact(
                undelivered.by_dm, plan.subject, person_id
            )
        elif outcome and not await self._report(plan, place, canvas, outcome):
            canvas.refused = plan.channel_id, screen
            if outcome != Outcome.GONE:
                canvas.quiet_until = self._runner.clock() + QUIET_SECONDS

    async def _take_down(self, plan: Plan, place: Place, canvas: Canvas) -> None:
        stored, public = plan.placed[place], plan.placed.get(PUBLIC)
        is_awaited = public and not public.is_confirmed and PUBLIC in plan.wanted
        if not place.member_id and is_awaited and not plan.wanted[PUBLIC].final:
            return  # The old post stays until there is a new one, which Discord may yet refuse.
        if place.is_replaced and stored.retry_at:
            return
        canvas.screen = canvas.message = canvas.late_picture = None
        home = self.canvas(plan.subject, plan.guild_id, place.home)
        outcome = await self.routes.take_down(plan, place, home)
        is_barred = outcome == Outcome.BARRED and place.is_replaced and not place.member_id
        if not (is_barred and await self._report(plan, place, canvas, outcome)):
            await self._runner.transact(messages.forget, plan.subject, place, stored)

    async def _report(self, plan: Plan, place: Place, canvas: Canvas, outcome: Outcome) -> bool:
        """Tells the services of a channel's refusal. Returns whether it will be tried again."""
        is_blocked = outcome == Outcome.REFUSED
        lacking = _UNBLOCKING if is_blocked else self._courier.likely_missing(plan.channel_id)
        refused = Refused(plan.subject, place, plan.guild_id, plan.channel_id, outcome, lacking)
        if outcome == Outcome.GONE:
            others = self._courier.usable_channels(plan.guild_id)
            await self._runner.transact(undelivered.channel_gone, refused, others)
            return False
        if not (canvas.message and canvas.message.refused_at):
            log.warning("A channel has refused %s. It needs: %s", plan.subject, lacking)
        retry_revision = await self._runner.transact(undelivered.in_channel, refused)
        canvas.revision = max(canvas.revision, retry_revision or 0)
        return retry_revision is not None


def _renews(new: Message, old: Message | None) -> bool:
    """Whether to store `new` over `old`. A token that is nearly as fresh is not worth a write."""
    return (
        old is None
        or (old.message_id, old.is_original) != (new.message_id, new.is_original)
        or old.token_expires_at + RENEW_TOKEN_SECONDS < new.token_expires_at
    )
