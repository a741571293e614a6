"""The one reconciler: makes the messages of each table and bulletin match its plan.

It merges bursts, and mends failed edits, deleted messages and crashes, all in one way: draw what
the database says now, and note the revision once all of it is shown.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from math import inf

from bot.chat.delivery.painter import Painter
from bot.chat.delivery.plan import Plan
from bot.chat.delivery.strain import Strain
from bot.chat.delivery.tasks import Tasks
from bot.services.core.fair_queue import ASKER, Asker
from bot.services.core.runner import Runner
from bot.services.core.transaction import Change, Tx
from bot.services.play import clock
from bot.services.posts import messages
from bot.services.posts.messages import Lag, Place, Source, Subject, SubjectGone
from bot.services.posts.outbox import Topic
from bot.services.views import contacts

log = logging.getLogger(__name__)

Planner = Callable[[int], Awaitable[Plan]]
"""Takes a subject's id. Raises `SubjectGone` if there is nothing to draw."""


class Redraws:
    def __init__(
        self,
        runner: Runner,
        tasks: Tasks,
        painter: Painter,
        strain: Strain,
        planners: Mapping[Source, Planner],
    ) -> None:
        self._runner = runner
        self._tasks = tasks
        self._painter = painter
        self._strain = strain
        self._planners = planners
        self._passes: Counter[Subject] = Counter()
        self._unread: set[Subject] = set()
        self._shown: dict[Subject, int] = {}
        self._prompted: dict[Subject, int] = {}

    def wake(self, change: Change) -> None:
        """Redraws a changed table. Redraws may overlap, so a slow message holds up no other."""
        subject = Subject(Source.TABLE, change.table_id)
        if self._runner.shards.include(change.guild_id) and subject not in self._unread:
            self._unread.add(subject)
            self._strain.tables.note(subject)
            self._tasks.start(object(), partial(self._redraw_once, subject))

    def catch_up(self, subject: Subject, lag: Lag) -> None:
        """Redraws what still lags, unless that is under way. Failures back off."""
        is_under_way = subject in self._passes or subject in self._unread
        if not is_under_way and self._shown.get(subject, 0) < lag.revision:
            asker = Asker(lag.guild_id, subject, bool(lag.topic and Topic(lag.topic).can_wait))
            self._tasks.start(f"Redrawing {subject}", partial(self._redraw, subject, asker))

    async def store_shown(self) -> None:
        """Notes what has been drawn, in one commit. If that is lost, it is only drawn again."""
        shown, prompted = dict(self._shown), dict(self._prompted)
        if shown or prompted:
            await self._runner.transact(_note_progress, shown, prompted)
            self._shown = dict(self._shown.items() - shown.items())
            self._prompted = dict(self._prompted.items() - prompted.items())

    async def _redraw_once(self, subject: Subject) -> None:
        try:
            await self._redraw(subject, Asker())
        except Exception as error:  # It still lags, so the sweep will come back to it.
            log.warning("The redraw of %s must wait: %s %s", subject, type(error), error)

    async def _redraw(self, subject: Subject, asker: Asker) -> None:
        ASKER.set(asker)
        self._unread.discard(subject)
        self._passes[subject] += 1
        try:
            await self._show(await self._planners[subject.source](subject.id))
        except SubjectGone:
            self._painter.forget(subject, inf)
        finally:
            self._passes[subject] -= 1
            if not self._passes[subject]:
                del self._passes[subject]

    async def _show(self, plan: Plan) -> None:
        ASKER.set(plan.asker)
        places, subject = list({**plan.placed, **plan.wanted}), plan.subject
        prompts = [place for place, each in plan.wanted.items() if each.is_prompt]
        if plan.timer_waits:
            rest = [place for place in places if place not in prompts]
            is_shown = await _all_succeed(self._prompt(plan, prompts), self._draw(plan, rest))
        else:
            is_shown = await self._draw(plan, places)
        unfinished = [place for place in places if self._painter.is_unfinished(plan, place)]
        if not (
            is_shown and await _all_succeed(*(self._painter.finish(plan, p) for p in unfinished))
        ):
            return
        if final := [place for place, each in plan.wanted.items() if each.final]:
            await self._runner.transact(_note_finished, plan, final)
        else:
            self._shown[subject] = max(self._shown.get(subject, 0), plan.revision)
        if plan.is_at_rest:
            self._painter.forget(subject, plan.revision)

    async def _draw(self, plan: Plan, places: list[Place]) -> bool:
        """Returns whether all is shown. Only a message that needs a request costs a task."""
        due = [place for place in places if not self._painter.is_current(plan, place)]
        return await _all_succeed(*(self._painter.draw(plan, place) for place in due))

    async def _prompt(self, plan: Plan, prompts: list[Place]) -> bool:
        """Draws the prompts, and starts the timer as soon as they are shown."""
        if not await self._draw(plan, prompts):
            return False
        if self._strain.tables.is_crowded:  # It can share the sweep's commit.
            self._prompted[plan.subject] = max(self._prompted.get(plan.subject, 0), plan.revision)
        else:
            await self._runner.transact(clock.start, plan.subject.id, plan.revision)
        return True


def _note_progress(tx: Tx, shown: Mapping[Subject, int], prompted: Mapping[Subject, int]) -> None:
    # Tables before bulletins, which is the order in which services lock them.
    for subject in sorted(
        {*shown, *prompted}, key=lambda each: (each.source != Source.TABLE, each)
    ):
        if subject in prompted:
            clock.start(tx, subject.id, prompted[subject])
        if subject in shown:
            messages.mark_shown(tx, subject, shown[subject])


def _note_finished(tx: Tx, plan: Plan, final: list[Place]) -> None:
    contacts.carry_over(tx, plan.lasting_tokens)
    messages.mark_shown(tx, plan.subject, plan.revision, final)


async def _all_succeed(*work: Awaitable[bool]) -> bool:
    """Waits for them all, even if one fails, and then raises its error."""
    if len(work) <= 1:
        return all([await each for each in work])
    outcomes = await asyncio.gather(*work, return_exceptions=True)
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
    return all(outcomes)
