"""Turns at anything scarce: by server, then by member, and play before announcements."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Asker(NamedTuple):
    """Whom a piece of work is for."""

    guild_id: int | None = None
    member: Hashable = None
    """A user, or a table or bulletin, which takes turns as a member does."""
    can_wait: bool = False
    """Whether it goes only when no play is waiting, as an announcement does."""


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
                given.set_result(None)

    def _next(self) -> Asker | None:
        waiting = (
            Asker(guild_id, member, bool(can_wait))
            for can_wait, servers in enumerate(self._waiting)
            for guild_id, members in servers.items()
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
