"""The one loop: meets stored deadlines, and finds tables whose messages lag."""

import logging
from functools import partial

from discord.ext import tasks as loops

from bot.chat.bulletins import Bulletins
from bot.chat.delivery import Delivery
from bot.chat.tasks import Tasks
from bot.services import bulletins, chores, deadlines, dealer, messages
from bot.services.runner import Runner
from bot.services.tables import Ending
from bot.services.transaction import Tx
from bot.storage.database import is_outage

log = logging.getLogger(__name__)

SWEEP_SECONDS = 0.25
CHORE_SECONDS = 1


class Sweeper:
    def __init__(
        self, runner: Runner, delivery: Delivery, bulletins: Bulletins, tasks: Tasks
    ) -> None:
        self._runner = runner
        self._delivery = delivery
        self._bulletins = bulletins
        self._tasks = tasks
        self._last_chores = 0.0
        self._connected = False
        self._last_heartbeat: float | None = None

    def connected(self) -> None:
        self._connected = True
        if not self._tick.is_running():
            self._tick.start()

    def disconnected(self) -> None:
        """While no move can reach us, no deadline may pass."""
        self._connected, self._last_heartbeat = False, None

    def stop(self) -> None:
        self._tick.cancel()

    @loops.loop(seconds=SWEEP_SECONDS)
    async def _tick(self) -> None:
        if self._connected:
            self._tasks.start("The sweep", self._sweep)

    async def _sweep(self) -> None:
        now, last = self._runner.clock(), self._last_heartbeat
        if last is None or now >= last + deadlines.HEARTBEAT_SECONDS:
            await self._runner.transact(deadlines.heartbeat, just_started=last is None)
            self._last_heartbeat = now if self._connected else None
        due, lagging, posts = await self._runner.glance(_work_waiting)
        for table_id in due:
            self._tasks.start(f"The deadline of table {table_id}", partial(self._meet, table_id))
        for table_id in lagging:
            self._delivery.catch_up(table_id)
        for bulletin_id in posts:
            send = partial(self._bulletins.send, bulletin_id)
            self._tasks.start(f"Bulletin {bulletin_id}", send)
        if now >= self._last_chores + CHORE_SECONDS:
            self._last_chores = now
            for chore, subject in await self._runner.read(chores.due):
                do = partial(self._runner.transact, chore.meet, subject)
                self._tasks.start(f"{chore.name} {subject}", do)

    async def _meet(self, table_id: int) -> None:
        try:
            await self._runner.transact(deadlines.meet, table_id)
        except Exception as error:
            if is_outage(error):
                raise
            log.exception("Table %s is broken, so it is being refunded and closed", table_id)
            await self._runner.transact(dealer.refund_and_close, table_id, Ending.FAULT)


def _work_waiting(tx: Tx) -> tuple[list[int], list[int], list[int]]:
    return deadlines.due_tables(tx), messages.lagging_tables(tx), bulletins.lagging(tx)
