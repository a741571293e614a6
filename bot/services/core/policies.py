"""Equilibria and grades, worked out off the event loop and kept for whoever next needs them."""

import asyncio
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from cachetools import LRUCache

from engine.game import AnyGame
from engine.policy import Policy, bytes_in
from engine.solvers import solve

MOST_BYTES = 96 * 2**20
T = TypeVar("T")
Key = tuple[Callable[..., Any], tuple[Hashable, ...]]
"""A pure function, and its arguments."""


class Unsolved(Exception):
    """A result is not ready. The runner works it out, and then runs the transaction again."""

    def __init__(self, key: Key, wanted_by: int) -> None:
        self.key = key
        self.wanted_by = wanted_by


class Policies:
    def __init__(self) -> None:
        self._solved: LRUCache[Key, Any] = LRUCache(MOST_BYTES, getsizeof=_size)
        self._guard = Lock()  # Lengthy transactions run on the writer's thread.
        self._solver = ThreadPoolExecutor(1, thread_name_prefix="solver")
        self._turns: WeakValueDictionary[Key | int, asyncio.Lock] = WeakValueDictionary()

    def get(self, game: AnyGame, seats: int, wanted_by: int) -> Policy:
        return self.result(solve, game, seats, wanted_by=wanted_by)

    def result(self, work: Callable[..., T], *arguments: Hashable, wanted_by: int) -> T:
        """What a pure function gives that is too slow for a transaction."""
        key = (work, arguments)
        with self._guard:
            if key not in self._solved:
                raise Unsolved(key, wanted_by)
            return cast(T, self._solved[key])

    async def prepare(self, need: Unsolved) -> None:
        # A person has one place in the solver's queue, so nobody can fill it with odd tables.
        async with self._turn(need.wanted_by), self._turn(need.key):
            if need.key not in self._solved:
                loop, (work, arguments) = asyncio.get_running_loop(), need.key
                result = await loop.run_in_executor(self._solver, work, *arguments)
                with self._guard:
                    self._solved[need.key] = result

    async def solved(self, game: AnyGame, seats: int, wanted_by: int) -> Policy:
        """A policy, solved first if need be. It is for use outside a transaction."""
        if (key := (solve, (game, seats))) not in self._solved:
            await self.prepare(Unsolved(key, wanted_by))
        return self.get(game, seats, wanted_by)

    def _turn(self, name: Key | int) -> asyncio.Lock:
        return self._turns.setdefault(name, asyncio.Lock())


def _size(result: Any) -> int:
    """At most the whole cache, which would refuse anything larger."""
    overhead = 10_000  # So that tiny policies cannot pile up without limit either.
    return min(MOST_BYTES, overhead + (bytes_in(result) if isinstance(result, Mapping) else 0))
