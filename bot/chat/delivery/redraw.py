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
from typing import Any, NamedTuple

from bot.chat.delivery.painter import Painter
from bot.chat.delivery.plan import Plan
from bot.chat.delivery.strain import Strain
from bot.chat.delivery.tasks import Tasks
from bot.services.core.fair_queue import ASKER, Asker
from bot.services.core.runner import Runner
from bot.services.core.transaction import Change, Tx
from bot.services.play import clock
from bot.services.posts import messages
from bot.services.posts.messages import PUBLIC, Lag, Place, Source, Subject, SubjectGone
from bot.services.posts.outbox import Topic
from bot.services.views import contacts

log = logging.getLogger(__name__)

Planner = Callable[[int, Any], Awaitable[Plan]]
"""Takes a subject's id, and any snapshot of it. Raises `SubjectGone` if it is not to be drawn."""


class _Calm(NamedTuple):
    revision: int
    """All that cannot wait has been shown, up to this."""
    patience: float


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
        self._unread: dict[Subject, Change] = {}
        self._calm: dict[Subject, _Calm] = {}
        self._folded_until: dict[Subject, float] = {}
        self._shown: dict[Subject, int] = {}
        self._prompted: dict[Subject, int] = {}

    def wake(self, change: Change) -> None:
        """Redraws a changed table. Redraws may overlap, so a slow message holds up no other."""
        subject = Subject(Source.TABLE, change.table_id)
        if not self._runner.shards.include(change.guild_id):
            return
        if waiting := self._unread.get(subject):
            self._unread[subject] = change if change.revision > waiting.revision else waiting
            return
        self._strain.tables.note(subject)
        calm = self._calm.get(subject)
        is_minor = change.is_minor and self._strain.tables.is_crowded
        if is_minor and calm and calm.revision == change.revision - 1:
            self._fold(subject, _Calm(change.revision, calm.patience))
        else:
            self._unread[subject] = change
            self._tasks.start(object(), partial(self._redraw_once, subject, change.guild_id))

    def catch_up(self, subject: Subject, lag: Lag) -> None:
        """Redraws what still lags, unless that is under way. Failures back off."""
        is_under_way = subject in self._passes or subject in self._unread
        is_minor = subject in self._calm and self._calm[subject].revision >= lag.revision
        if is_minor and self._runner.clock() < self._folded_until.get(subject, 0):
            return
        if not is_under_way and self._shown.get(subject, 0) < lag.revision:
            can_wait = is_minor or bool(lag.topic and Topic(lag.topic).can_wait)
            asker = Asker(lag.guild_id, subject, can_wait)
            self._tasks.start(f"Redrawing {subject}", partial(self._redraw, subject, asker))

    async def store_shown(self) -> None:
        """Notes what has been drawn, in one commit. If that is lost, it is only drawn again."""
        shown, prompted = dict(self._shown), dict(self._prompted)
        if shown or prompted:
            await self._runner.transact(_note_progress, shown, prompted)
            self._shown = dict(self._shown.items() - shown.items())
            self._prompted = dict(self._prompted.items() - prompted.items())

    def _fold(self, subject: Subject, calm: _Calm) -> None:
        """Leaves minor news to the sweep, unless other news comes first and carries it."""
        self._calm[subject] = calm
        if subject not in self._folded_until:
            seconds = self._strain.fold_seconds(calm.patience)
            self._folded_until[subject] = self._runner.clock() + seconds

    async def _redraw_once(self, subject: Subject, guild_id: int) -> None:
        try:
            await self._redraw(subject, Asker(guild_id, subject))
        except Exception as error:  # It still lags, so the sweep will come back to it.
            log.warning("The redraw of %s must wait: %s %s", subject, type(error), error)

    async def _redraw(self, subject: Subject, asker: Asker) -> None:
        ASKER.set(asker)
        self._passes[subject] += 1
        try:
            await self._strain.give_way()
            change = self._unread.pop(subject, None)
            plan = self._planners[subject.source](subject.id, change and change.snapshot)
            await self._show(await plan)
        except SubjectGone:
            self._painter.forget(subject, inf)
            self._calm.pop(subject, None)
            self._folded_until.pop(subject, None)
        finally:
            self._passes[subject] -= 1
            if not self._passes[subject]:
                del self._passes[subject]

    async def _show(self, plan: Plan) -> None:
        ASKER.set(plan.asker)
        places, subject = list({**plan.placed, **plan.wanted}), plan.subject
        plan.is_overdue = self._runner.clock() >= self._folded_until.get(subject, inf)
        prompts = [place for place, each in plan.wanted.items() if each.is_prompt]
        if plan.timer_waits:
            rest = [place for place in places if place not in prompts]
            is_shown = await _all_succeed(self._prompt(plan, prompts), self._draw(plan, rest))
        else:
            is_shown = await self._draw(plan, places)
        late = self._painter.awaiting_pictures(plan) if is_shown else []
        if is_shown and await _all_succeed(*(self._painter.finish(plan, each) for each in late)):
            await self._note_drawn(plan)

    async def _note_drawn(self, plan: Plan) -> None:
        subject, gist = plan.subject, plan.wanted[PUBLIC].gist if PUBLIC in plan.wanted else None
        if gist and self._painter.is_behind(subject):
            self._fold(subject, _Calm(plan.revision, gist.patience))
            return
        self._folded_until.pop(subject, None)
        self._calm.pop(subject, None)
        if gist:
            self._calm[subject] = _Calm(plan.revision, gist.patience)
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
