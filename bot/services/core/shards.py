"""Which servers a process looks after. Discord sends each server's events to one shard."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from engine.reading import BadInput, number_between, tidy

DM_SHARD = 0
"""Every DM arrives here, wherever its table is."""
MOST_SHARDS = 4_096


@dataclass(frozen=True)
class Shards:
    count: int = 1
    ids: frozenset[int] = frozenset({0})

    @property
    def is_all(self) -> bool:
        return len(self.ids) == self.count

    def of(self, guild_id: int) -> int:
        return (guild_id >> 22) % self.count

    def include(self, guild_id: int) -> bool:
        return self.of(guild_id) in self.ids

    def only(self, ids: Iterable[int]) -> "Shards":
        return Shards(self.count, frozenset(ids))


EVERY_SERVER = Shards()
"""One shard of one holds them all."""


def read_shards(count: str | None, chosen: str | None) -> Shards:
    """`chosen` is like `0,1` or `0-3`. Without it, the process holds them all."""
    if count is None and chosen is not None:
        raise BadInput("`--shards` needs `--shard-count`: how many there are, over all processes.")
    total = number_between("--shard-count", "1" if count is None else count, 1, MOST_SHARDS)
    if chosen is None:
        return Shards(total, frozenset(range(total)))
    ids: set[int] = set()
    for part in re.findall(r"[^\s,;\[\]]+", re.sub(r" ?[-–] ?", "-", tidy(chosen))) or [""]:
        first, last = (
            number_between("--shards", end, 0, total - 1)
            for end in (part.split("-", 1) if "-" in part else (part, part))
        )
        ids.update(range(min(first, last), max(first, last) + 1))
    return Shards(total, frozenset(ids))
