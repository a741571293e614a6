"""Copies every row of a SQLite database into an empty PostgreSQL one."""

from sqlalchemy import Connection, Table, func, inspect, literal, select, text

from bot.storage.migrate import is_current, upgrade
from bot.storage.postgresql import MIGRATION_LOCK
from bot.storage.schema import metadata
from engine.reading import BadInput

BATCH = 2_000


def copy_rows(source: Connection, target: Connection) -> int:
    """Copies, and returns how many rows. The caller owns both transactions, and can undo it."""
    # Auditing a large database leaves long gaps between statements.
    target.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
    target.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    is_current(target)  # Refuses a newer one, whose tables would otherwise seem a stranger's.
    _require_empty(target)
    upgrade(target)
    copied = 0
    for table in metadata.sorted_tables:
        for rows in source.execute(select(table)).mappings().partitions(BATCH):
            target.execute(table.insert(), [dict(row) for row in rows])
            copied += len(rows)
        _continue_ids(source, target, table)
    return copied


def _require_empty(target: Connection) -> None:
    """Refuses a target with any rows, or with any table that is not Nashville's."""
    for name in sorted(set(inspect(target).get_table_names()) - {"alembic_version"}):
        if (table := metadata.tables.get(name)) is not None:
            target.execute(text(f'LOCK TABLE "{name}" IN EXCLUSIVE MODE'))  # So it stays empty.
        if table is None or target.scalar(select(literal(1)).select_from(table).limit(1)):
            raise BadInput(
                f"The target is not empty: see its table `{name}`. Copy to a new database."
            )


def _continue_ids(source: Connection, target: Connection, table: Table) -> None:
    if (column := table.autoincrement_column) is None:
        return
    # A deleted row's id may still be on a button, and only SQLite's own counter remembers it.
    given = text("SELECT seq FROM sqlite_sequence WHERE name = :name").bindparams(name=table.name)
    last = max(source.scalar(given) or 0, source.scalar(select(func.max(column))) or 0)
    if last:
        target.execute(
            text("SELECT setval(pg_get_serial_sequence(:table, :column), :last)"),
            {"table": table.name, "column": column.name, "last": last},
        )
