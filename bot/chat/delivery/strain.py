"""How near the process is to its limit, and what it does without for now."""

import asyncio
import logging
import time
from collections import Counter, deque
from enum import IntEnum

from bot.chat.api.throttle import Throttle
from bot.chat.delivery.crowding import Crowding
from bot.services.core.fair_queue import ASKER, FairQueue
from bot.services.core.runner import Clock
from bot.services.play.clock import LONGEST_DELIVERY_SECONDS

log = logging.getLogger(__name__)


class Shed(IntEnum):
    """In the order in which they are given up."""

    PICTURES = 1
    WHO_MOVED = 2
    NEW_TABLES = 3


LAG_SECONDS = {Shed.PICTURES: 0.01, Shed.WHO_MOVED: 0.03, Shed.NEW_TABLES: 0.07}
WAIT_SECONDS = {Shed.PICTURES: 0.1, Shed.WHO_MOVED: 0.3, Shed.NEW_TABLES: 0.7}
LONGEST_BACKLOG_SECONDS = LONGEST_DELIVERY_SECONDS / 2
"""At the rate limit. Much longer, and a timer would start before its prompt had arrived."""
FEWEST_TABLES = 25  # With fewer in play, lag has some other cause, which shedding would not mend.
HOLD_SECONDS = 10  # Shedding lowers the lag, which must not end it at once.
LATE_PRESS_SECONDS = 5
SHORTEST_FOLD_SECONDS, FOLD_SECONDS_A_TABLE, TABLES_WITH_ROOM = 1, 0.25, 40
GATHER_SECONDS_A_TABLE, LONGEST_GATHER = 0.001, 0.1
SEARCH_SECONDS_A_TABLE, LONGEST_BETWEEN_SEARCHES = 0.004, 1
OVERLOADED_FOLD_SECONDS = 30  # By then, most hands have been revealed.
MOST_CPU_FOR_PICTURES = 0.7
"""Of a core. By lag alone, pictures would all come back after each hold, and swamp the loop."""
SLOW_UPLOADS, NO_UPLOADS_SECONDS = 5, 60  # So many in a row, and pictures rest for so long.
_LARGEST_LAG, _LARGEST_WAIT, _WEIGHT = 0.5, 5, 0.1  # So that one stall is not taken for overload.


class Strain:
    def __init__(
        self, clock: Clock, throttle: Throttle, cpu_clock: Clock = time.process_time
    ) -> None:
        self.throttle = throttle
        self.tables = Crowding(clock)
        self.lag = 0.0
        """How late the event loop runs its timers, averaged over a few seconds."""
        self.wait = 0.0
        """How long prompts and reveals wait in `give_way`, averaged in the same way."""
        self.level = 0
        """The last `Shed` that is in force."""
        self.shed: Counter[Shed] = Counter()
        self._clock, self._cpu_clock = clock, cpu_clock
        self._redraws, self._longest_wait = FairQueue(), 0.0
        self._cpu_times: deque[tuple[float, float]] = deque(maxlen=5)  # The last second's.
        self._slow_uploads = 0
        self._until = dict.fromkeys(Shed, 0.0)

    async def give_way(self) -> None:
        """Lets redraws start one at a time, each in its own round of the event loop.

        An answer takes several rounds. If each of those ran every redraw that was due, a busy
        bot would be slow to answer long before it ran out of CPU.
        """
        asked_at = self._clock()
        async with self._redraws.turn():
            await asyncio.sleep(0)
        if not ASKER.get().can_wait:
            self._longest_wait = max(self._longest_wait, self._clock() - asked_at)

    def sample(self, lag: float) -> None:
        self.lag += _WEIGHT * (min(max(lag, 0), _LARGEST_LAG) - self.lag)
        self.wait += _WEIGHT * (min(self._longest_wait, _LARGEST_WAIT) - self.wait)
        self._longest_wait = 0
        now, is_busy = self._clock(), self.tables.count() >= FEWEST_TABLES
        self._cpu_times.append((now, self._cpu_clock()))
        for each in Shed:
            is_slow = self.lag > LAG_SECONDS[each] or self.wait > WAIT_SECONDS[each]
            if (is_busy and is_slow) or self.throttle.backlog > LONGEST_BACKLOG_SECONDS:
                self._until[each] = max(self._until[each], now + HOLD_SECONDS)
        level = max((each for each in Shed if now < self._until[each]), default=0)
        if level == Shed.NEW_TABLES != self.level:
            log.warning("Overloaded: new tables are refused until those in play have room")
        self.level = level

    @property
    def has_room_for_pictures(self) -> bool:
        if self.level >= Shed.PICTURES:
            return False
        if self.tables.count() < FEWEST_TABLES or not self._cpu_times:
            return True
        since, cpu = self._cpu_times[0]
        return self._cpu_clock() - cpu <= MOST_CPU_FOR_PICTURES * (self._clock() - since)

    def note_upload(self, was_slow: bool) -> None:
        """Each slow one has held up a reveal."""
        self._slow_uploads = self._slow_uploads + 1 if was_slow else 0
        if self._slow_uploads >= SLOW_UPLOADS:
            self._until[Shed.PICTURES] = self._clock() + NO_UPLOADS_SECONDS

    def fold_seconds(self, patience: float) -> float:
        """How long minor news waits to share an edit: longer, once very many tables are busy."""
        if self.sheds(Shed.WHO_MOVED):
            return OVERLOADED_FOLD_SECONDS
        seconds = (self.tables.count() - TABLES_WITH_ROOM) * FOLD_SECONDS_A_TABLE
        return min(patience, max(SHORTEST_FOLD_SECONDS, seconds))

    @property
    def gather_seconds(self) -> float:
        """How long a write may wait for others to share its commit."""
        busy = self.tables.count()
        return min(LONGEST_GATHER, busy * GATHER_SECONDS_A_TABLE) if busy >= FEWEST_TABLES else 0

    @property
    def search_seconds(self) -> float:
        """How long between searches for what lags, since each reads a row of every busy table."""
        return min(LONGEST_BETWEEN_SEARCHES, self.tables.count() * SEARCH_SECONDS_A_TABLE)

    def sheds(self, what: Shed) -> bool:
        """Whether to do without one. If so, it is counted."""
        self.shed[what] += self.level >= what
        return self.level >= what

    @property
    def patience(self) -> float:
        """How long a hand waits past its deadline, since we may be what is late."""
        backlog = self.throttle.backlog
        for_prompts = backlog if backlog > LONGEST_BACKLOG_SECONDS else 0
        return for_prompts + LATE_PRESS_SECONDS * (self.level >= Shed.WHO_MOVED)
