"""The database's tables. A change here needs a migration. Times are Unix seconds.

Each table has a `guild_id`, or a foreign key that leads to one, unless it is about a person. Rows
name a member only by `member_id` or `host_id`. Erasing relies on both. Each such column begins an
index, so that a server can be deleted in small steps.
"""

from bot.storage.schema import contests, rounds, seasons, servers
from bot.storage.schema.columns import metadata
from bot.storage.schema.core import (
    accounts,
    awards,
    bulletins,
    challenges,
    contacts,
    guilds,
    hand_seats,
    hands,
    lessons,
    members,
    messages,
    moves,
    notes,
    people,
    promises,
    reads,
    sitters,
    tables,
    totals,
    transfers,
)
