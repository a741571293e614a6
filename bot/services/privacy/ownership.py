"""Whose rows are whose, worked out from the schema, so that a new table is never overlooked."""

from sqlalchemy import ColumnElement, Table, select

from bot.storage.schema import guilds, metadata, people


def of_guild(table: Table, guild_id: int) -> ColumnElement[bool] | None:
    """Picks out a server's rows. None if the table's rows belong to no server."""
    if table is guilds:
        return guilds.c.id == guild_id
    if "guild_id" in table.c:
        return table.c.guild_id == guild_id
    for column in table.c:
        for link in () if column.nullable else column.foreign_keys:
            parent = link.column.table
            if parent is not table and (owned := of_guild(parent, guild_id)) is not None:
                return column.in_(select(link.column).where(owned))
    return None


def personal_tables() -> list[Table]:
    """Those about a person rather than a server, children first."""
    return [
        table
        for table in reversed(metadata.sorted_tables)
        if table is people or ("person_id" in table.c and of_guild(table, 0) is None)
    ]
