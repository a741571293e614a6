"""What Discord last said of each member, kept briefly. It is only a cache.

A DM does not say whether its sender is still in a server. A service that needs to know asks the
roster, which has the runner look the member up and run the service again.
"""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from math import inf
from threading import Lock
from typing import Any, NamedTuple

from cachetools import TTLCache

from bot.services.core.fair_queue import ASKER, Asker

LONGEST_MEMORY = 600


class Sighting(NamedTuple):
    is_member: bool
    name: str = ""
    username: str | None = None
    role_ids: frozenset[int] = frozenset()
    joined_at: float | None = None
    timed_out_until: float = 0


class Unchecked(Exception):
    def __init__(self, guild_id: int, users: list[str], patience: float) -> None:
        self.guild_id = guild_id
        self.users = users
        self.patience = patience


LookUp = Callable[[int, str], Coroutine[Any, Any, Sighting | None]]


class Roster:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.look_up: LookUp | None = None
        """Asks Discord, and returns None if it cannot say. The terminal has nobody to ask."""
        self._clock = clock
        self._guard = Lock()  # Lengthy transactions run on the writer's thread.
        # No limit on size: a service runs again until all whom it asks about are here at once.
        self._seen: TTLCache[tuple[int, str], tuple[float, Sighting | None]] = TTLCache(
            inf, LONGEST_MEMORY, clock
        )
        self._asking: dict[tuple[int, str], asyncio.Task[None]] = {}

    def note(self, guild_id: int, user: str, sighting: Sighting | None) -> bool:
        """Returns whether it is news."""
        with self._guard:
            _, before = self._seen.get((guild_id, user), (0, None))
            self._seen[guild_id, user] = self._clock(), sighting
        return sighting != before

    def recall(
        self, guild_id: int, users: Iterable[str], since: float, patience: float
    ) -> dict[str, Sighting | None]:
        """What is known of each. Raises `Unchecked` for any not asked about since then."""
        with self._guard:
            found = {user: self._seen.get((guild_id, user), (0, None)) for user in users}
        if self.look_up and (stale := [user for user, (at, _) in found.items() if at < since]):
            raise Unchecked(guild_id, stale, patience)
        return {user: seen if at >= since else None for user, (at, seen) in found.items()}

    async def check(self, need: Unchecked) -> None:
        """Looks them up. An answer that comes too late still counts for the next who asks."""
        asking = {user: self._ask(need.guild_id, user, ASKER.get()) for user in need.users}
        await asyncio.wait(asking.values(), timeout=None if ASKER.get().can_wait else need.patience)
        for user, task in asking.items():
            if not task.done():
                self.note(need.guild_id, user, None)

    def check_now_and_then(self, guild_id: int, user: str) -> None:
        """For a move, which must not wait: looks its player up in the background, if it is time."""
        with self._guard:
            is_known = (guild_id, user) in self._seen
        if self.look_up and not is_known:
            self._ask(guild_id, user, Asker(guild_id, user, can_wait=True))

    def _ask(self, guild_id: int, user: str, asker: Asker) -> asyncio.Task[None]:
        async def ask() -> None:
            ASKER.set(asker)
            sighting = None
            try:
                sighting = await self.look_up(guild_id, user) if self.look_up else None
            finally:
                self.note(guild_id, user, sighting)
                del self._asking[guild_id, user]

        if (guild_id, user) not in self._asking:
            self._asking[guild_id, user] = asyncio.create_task(ask())
        return self._asking[guild_id, user]
