"""How many tables, or other subjects, have been active in the last moments."""

from collections.abc import Hashable
from math import inf

from cachetools import TTLCache

from bot.services.core.runner import Clock

MOST_SUBJECTS, BUSY_SECONDS = 8, 2


class Crowding:
    def __init__(self, clock: Clock) -> None:
        self._active: TTLCache[Hashable, None] = TTLCache(inf, BUSY_SECONDS, clock)

    def note(self, subject: Hashable) -> None:
        self._active[subject] = None

    def count(self) -> int:
        return len(self._active)

    @property
    def is_crowded(self) -> bool:
        return self.count() > MOST_SUBJECTS
