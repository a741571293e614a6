"""Slows a member who floods the bot, and nobody else. Drops an interaction that comes twice."""

from cachetools import LRUCache

BURST = 40
PER_SECOND = 4
MOST_REMEMBERED = 10_000


class FloodGuard:
    """Limits each user's rate. It is only a cache: after a restart everyone starts afresh."""

    def __init__(self) -> None:
        self._clear_at: LRUCache[str, float] = LRUCache(MOST_REMEMBERED)
        self._seen: LRUCache[int, None] = LRUCache(MOST_REMEMBERED)

    def is_repeat(self, interaction_id: int) -> bool:
        """Whether this was seen already. The gateway can send an event again when it resumes."""
        if interaction_id in self._seen:
            return True
        self._seen[interaction_id] = None
        return False

    def allows(self, user: str, now: float) -> bool:
        clear_at = max(self._clear_at.get(user, now), now) + 1 / PER_SECOND
        if clear_at - now > BURST / PER_SECOND:
            return False
        self._clear_at[user] = clear_at
        return True
