"""The one loop: does the chores that are due, and finds the messages that are out of date."""

from functools import partial

from discord.ext import tasks as loops
from discord.utils import utcnow

from bot.chat.api.courier import Courier
from bot.chat.delivery.redraw import Redraws
from bot.chat.delivery.strain import Strain
from bot.chat.delivery.tables import Tables
from bot.chat.delivery.tasks import Tasks
from bot.services.core.fair_queue import ASKER, Asker
from bot.services.core.runner import Runner
from bot.services.core.shards import Shards
from bot.services.core.transaction import Tx
from bot.services.people.members import Recipient
from bot.services.play import uninstalled
from bot.services.posts import messages
from bot.services.posts.messages import Lag, Outcome, Source, Subject
from bot.services.schedule import chores, outages
from bot.services.schedule.chores import Chore
from bot.services.views import contacts, dms

SWEEP_SECONDS = 0.25


class Sweeper:
    def __init__(
        self,
        runner: Runner,
        courier: Courier,
        redraws: Redraws,
        tables: Tables,
        tasks: Tasks,
        strain: Strain,
    ) -> None:
        self._strain = strain
        self._runner = runner
        self._courier = courier
        self._redraws = redraws
        self._tables = tables
        self._tasks = tasks
        self._lagged: set[Subject] = set()
        self._connected: set[int] = set()
        self._unannounced: set[int] = set()
        self._last_heartbeat = self._last_search = 0.0
        self._last_opened_for = 0

    def connected(self, shard: int) -> None:
        self._connected.add(shard)
        self._unannounced.add(shard)
        if not self._tick.is_running():
            self._tick.start()

    def disconnected(self, shard: int) -> None:
        """Stops sweeping a shard, so that no deadline passes while no move can reach us."""
        self._connected.discard(shard)

    def stop(self) -> None:
        self._tick.cancel()

    @loops.loop(seconds=SWEEP_SECONDS)
    async def _tick(self) -> None:
        if next_due := self._tick.next_iteration:
            self._strain.sample((utcnow() - next_due).total_seconds() + SWEEP_SECONDS)
        self._runner.database.space_commits(self._strain.gather_seconds)
        if self._connected:
            self._tasks.start("The sweep", self._sweep)
            self._tasks.start("Noting what is shown", self._redraws.store_shown)

    async def _sweep(self) -> None:
        now, shards = self._runner.clock(), self._runner.shards.only(self._connected)
        await self._beat(now, shards)
        for chore, subject in await self._runner.glance(chores.due, shards, self._strain.patience):
            self._tasks.start(f"{chore.name} {subject}", partial(self._do, chore, subject))
        if abs(now - self._last_search) >= self._strain.search_seconds:
            self._last_search = now
            await self._catch_up(shards)

    async def _catch_up(self, shards: Shards) -> None:
        lagging, newcomers = await self._runner.glance(_undelivered, shards)
        for lagger, lag in lagging.items():
            # A table's change that has only just been committed is about to be shown by its maker.
            if lagger.source == Source.BULLETIN or lagger in self._lagged:
                self._redraws.catch_up(lagger, lag)
        self._lagged = set(lagging)
        if newcomers:
            self._tasks.start("Opening DMs", partial(self._open_dms, newcomers))

    async def _open_dms(self, newcomers: dict[int, Recipient]) -> None:
        """Opens one for each server, while the budget lasts. The next sweep goes on from there."""
        for guild_id in sorted(newcomers, key=lambda each: (each <= self._last_opened_for, each)):
            ASKER.set(Asker(guild_id, can_wait=True))
            outcome = await self._courier.open_dm_ahead(newcomers[guild_id])
            if outcome is None:
                return
            self._last_opened_for = guild_id
            if outcome == Outcome.REFUSED:
                await self._runner.transact(dms.close_dms, newcomers[guild_id].person_id)

    async def _beat(self, now: float, shards: Shards) -> None:
        """Writes the heartbeat before any chore, so that an outage is made up for first."""
        if back := shards.ids & self._unannounced:
            await self._runner.transact(outages.heartbeat, True, shards.only(back))
            await self._runner.transact(uninstalled.close_tables, shards.only(back))
            self._unannounced -= back
        if abs(now - self._last_heartbeat) >= outages.HEARTBEAT_SECONDS:
            await self._runner.transact(outages.heartbeat, False, shards)
            self._last_heartbeat = now

    async def _do(self, chore: Chore, subject: int) -> None:
        ASKER.set(Asker(member=(chore.name, subject), can_wait=chore.can_wait))
        try:
            while await self._runner.transact(chore.do, subject) and not self._tasks.finishing:
                pass  # It is a long job, and each step takes a new turn.
        except Exception as error:
            if not chore.of_table:
                raise
            await self._tables.set_aside(subject, error)


def _undelivered(tx: Tx, shards: Shards) -> tuple[dict[Subject, Lag], dict[int, Recipient]]:
    return messages.lagging(tx, shards), contacts.without_a_dm_channel(tx, shards)
