"""The real services on a real database, behind calls that block, since Hypothesis cannot await.

It also plays Discord's part: who is in which server, who has which role, and what was posted.
"""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack

import bot.chat.commands  # noqa: F401 (It registers the bulletins' writers.)
from bot.chat.delivery.bulletins import WRITERS, Context
from bot.screens.play.layout import wanted_messages
from bot.services.admin import roll_call
from bot.services.core.roster import Sighting
from bot.services.core.runner import running
from bot.services.people.members import Caller
from bot.services.play import clock
from bot.services.posts import messages, outbox
from bot.services.posts.messages import PUBLIC, Message, Outcome, Source, Subject
from bot.services.schedule import chores
from bot.services.views import snapshots
from engine.reading import BadInput
from tests.club import Clock, lagging
from tests.services.state_machine import winners

MOST_SWEEPS = 500


class World:
    def __init__(self, config, policies):
        self._loop, self._exits = asyncio.Runner(), AsyncExitStack()
        self.runner = self._loop.run(self._exits.enter_async_context(running(config, Clock())))
        self.runner.policies = policies  # Shared between runs, so that each is solved once.
        self.runner.roster.look_up = self._look_up
        self.absent = {}
        """By server and user: a sighting of each who has left, or has been timed out."""
        self.servers_left = set()
        self.posts = {}
        """By topic and subject: what each bulletin last said."""
        self.roles = defaultdict(set)
        """By server and role: its holders."""
        self.refusal = None

    def close(self):
        with self._loop:
            self._loop.run(self._exits.aclose())

    @property
    def now(self):
        return self.runner.clock.now

    def do(self, service, *args, **kwargs):
        return self._loop.run(self.runner.transact(service, *args, **kwargs))

    def read(self, service, *args):
        return self._loop.run(self.runner.glance(service, *args))

    def ask(self, service, caller: Caller, *args, **kwargs):
        """A request. Returns its result or True, or False if it was refused or cannot be made."""
        self.refusal = None
        if caller.guild_id:
            seen = self._sighting(caller.guild_id, caller.user)
            if not (seen and seen.is_member and seen.timed_out_until <= self.now):
                return False
            if self.runner.roster.note(caller.guild_id, caller.user, seen):
                self._loop.run(self._look_up(caller.guild_id, caller.user))
        try:
            return self.do(service, caller, *args, **kwargs) or True
        except BadInput as refusal:
            self.refusal = refusal
            return False

    def notice(self, guild, user):
        """Looks someone up, as the bot does now and then while they play."""
        self.runner.roster.note(guild, user, self._loop.run(self._look_up(guild, user)))

    def ids(self, statement):
        found = self.read(lambda tx: tx.connection.exec_driver_sql(statement).all())
        return sorted(row[0] for row in found)

    def snapshot(self, table):
        return self.read(snapshots.snapshot, table)

    def wait(self, seconds):
        self.runner.clock.now += seconds

    def sweep(self):
        """Does each chore that is due, or one step of it. Returns their names."""
        due = self.read(chores.due)
        for chore, subject in due:
            self.do(chore.do, subject)
        return [f"{chore.name} {subject}" for chore, subject in due]

    def settle(self):
        """Does chores until none is due."""
        for _ in range(MOST_SWEEPS):
            if not (done := self.sweep()):
                return
        raise AssertionError(f"Done again and again, and still due: {done}")

    def deliver(self):
        """Words each message that is out of date, and notes that it has reached Discord."""
        for table in self.read(lagging, "table"):
            snapshot = self.snapshot(table)
            wanted_messages(snapshot, self.now)
            if snapshot.timer_waits:
                self.do(clock.start, table, snapshot.revision)
            self.do(messages.mark_shown, Subject(Source.TABLE, table), snapshot.revision)
        for each in self.read(lagging, "bulletin"):
            post = self.read(outbox.load, each)
            screen = self._loop.run(WRITERS[post.kind](Context(self.runner, courier=self), post))
            if screen:
                self.read(winners.is_fit_to_send, post, screen)
                self.posts[post.kind, post.subject] = screen
            subject, revision = Subject(Source.BULLETIN, each), post.revision
            if screen and not (post.member_id or post.message_id):
                sent = Message(post.channel_id, post.id)
                revision = self.do(messages.remember, subject, PUBLIC, sent)
            self.do(messages.mark_shown, subject, revision)

    def catch_up(self):
        """Until no chore is due, and no bulletin waits."""
        for _ in range(MOST_SWEEPS):
            self.settle()
            if not self.read(lagging, "bulletin"):
                return
            self.deliver()
        raise AssertionError("Bulletins are sent again and again.")

    async def set_role(self, guild, user, role, is_given, reason):
        (set.add if is_given else set.discard)(self.roles[guild, role], user)
        return Outcome.SENT

    def _sighting(self, guild, user):
        seen = self.absent.get((guild, user), Sighting(True, user))
        return None if guild in self.servers_left else seen

    async def _look_up(self, guild, user):
        seen = self._sighting(guild, user)
        if seen and await self.runner.glance(roll_call.needs_storing, guild, user, seen):
            await self.runner.transact(roll_call.store, guild, user, seen)
        return seen
