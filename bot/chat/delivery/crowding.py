"""How many tables, or other subjects, have been active in the last moments."""

from collections import OrderedDict
from collections.abc import Hashable

from bot.services.core.runner import Clock

MOST_SUBJECTS, BUSY_SECONDS = 8, 2


class Crowding:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._active_at: OrderedDict[Hashable, float] = OrderedDict()

    def note(self, subject: Hashable) -> None:
        self._active_at[subject] = self._clock()
        self._active_at.move_to_end(subject)

    def count(self) -> int:
        since = self._clock() - BUSY_SECONDS
        while self._active_at and next(iter(self._active_at.values())) < since:
            self._active_at.popitem(last=False)
        return len(self._active_at)

    @property
    def is_crowded(self) -> bool:
        return self.count() > MOST_SUBJECTS
