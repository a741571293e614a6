"""Whether so many tables are active at once that what they can do without should give way."""

from collections import OrderedDict
from collections.abc import Hashable

from bot.services.core.runner import Clock

MOST_SUBJECTS, BUSY_SECONDS = 8, 2


class Crowding:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._asked_at: OrderedDict[Hashable, float] = OrderedDict()

    def is_crowded_with(self, subject: Hashable) -> bool:
        """Counts the subject among those that have asked lately."""
        now = self._clock()
        self._asked_at[subject] = now
        self._asked_at.move_to_end(subject)
        while next(iter(self._asked_at.values())) < now - BUSY_SECONDS:
            self._asked_at.popitem(last=False)
        return len(self._asked_at) > MOST_SUBJECTS
