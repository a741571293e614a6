"""Which rows depend on which, as the schema has it."""

from functools import cache
from typing import Any

from sqlalchemy import Column, Table

from bot.storage.schema.columns import metadata
from bot.storage.schema.core import guilds


@cache
def links_to(parent: Table) -> tuple[Column[Any], ...]:
    """The columns that refer to a table's `id`, children first. Each needs an index."""
    return tuple(
        column
        for table in reversed(metadata.sorted_tables)
        for column in table.c
        if any(link.references(parent) for link in column.foreign_keys)
        or (parent is guilds and column.name == "guild_id")
    )
