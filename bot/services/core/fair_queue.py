"""Turns at anything scarce: by server, then by member, and play before announcements."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import NamedTuple

MOST_PLAY_IN_A_ROW = 9
"""Then an announcement has a turn, since on a busy bot there is always play waiting."""


class Asker(NamedTuple):
    """Whom a piece of work is for."""

    guild_id: int | None = None
    member: Hashable = None
    """A user, or a table or bulletin, which takes turns as a member does."""
    can_wait: bool = False
    """Whether it gives way to play, as an announcement does."""


ASKER: ContextVar[Asker] = ContextVar("asker", default=Asker())  # noqa: B039
"""Set once at the start of each task, so that nothing in between need pass it on."""

_Members = dict[Hashable, deque[asyncio.Future[None]]]


class FairQueue:
    """Gives out `width` turns at a time, and at most one of them to any member."""

    def __init__(self, width: int = 1) -> None:
        self._width = width
        self._serving: list[Asker] = []
        # By `can_wait`, then server, then member. Whoever is served goes to the back.
        self._waiting: tuple[dict[int | None, _Members], ...] = ({}, {})
        self._passed_over = 0  # The turns that play has taken from a waiting announcement.

    @property
    def has_waiters(self) -> bool:
        return any(self._waiting)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        asker, given = ASKER.get(), asyncio.get_running_loop().create_future()
        members = self._waiting[asker.can_wait].setdefault(asker.guild_id, {})
        members.setdefault(asker.member, deque()).append(given)
        self._give_turns()
        try:
            await given
            yield
        finally:
            if not given.cancelled():
                self._serving.remove(asker)
                self._send_to_back(asker)
                self._give_turns()

    def _give_turns(self) -> None:
        while len(self._serving) < self._width and (asker := self._next()):
            servers = self._waiting[asker.can_wait]
            members = servers[asker.guild_id]
            given = members[asker.member].popleft()
            if not members[asker.member]:
                del members[asker.member]
            if not members:
                del servers[asker.guild_id]
            if not given.cancelled():
                self._serving.append(asker)
                self._send_to_back(asker)
                is_passing = not asker.can_wait and self._waiting[True]
                self._passed_over = self._passed_over + 1 if is_passing else 0
                given.set_result(None)

    def _next(self) -> Asker | None:
        first = self._passed_over >= MOST_PLAY_IN_A_ROW
        waiting = (
            Asker(guild_id, member, can_wait)
            for can_wait in (first, not first)
            for guild_id, members in self._waiting[can_wait].items()
            for member in members
        )
        return next((a for a in waiting if a.member is None or a not in self._serving), None)

    def _send_to_back(self, asker: Asker) -> None:
        """Done as a turn ends too, so that whoever came during it waits for no second one."""
        servers = self._waiting[asker.can_wait]
        if members := servers.pop(asker.guild_id, None):
            servers[asker.guild_id] = members
            if turns := members.pop(asker.member, None):
                members[asker.member] = turns
