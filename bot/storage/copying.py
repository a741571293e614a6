"""Copies every row between SQLite and PostgreSQL, to move a database or to back it up."""

from pathlib import Path

from sqlalchemy import (
    URL,
    Connection,
    MetaData,
    NullPool,
    Table,
    create_engine,
    func,
    inspect,
    literal,
    select,
    text,
)

from bot.storage import statement_log
from bot.storage.backups import forget_commands
from bot.storage.files import whole_or_absent
from bot.storage.migrate import is_current, upgrade
from bot.storage.schema import metadata
from bot.storage.shard_locks import lock_schema
from engine.reading import BadInput

BATCH = 2_000


def to_postgresql(source: Connection, target: Connection) -> int:
    """Copies, and returns how many rows. The caller owns both transactions, and can undo it."""
    statement_log.refuse_logging(target.scalar(text(statement_log.WHAT_LOGS_PARAMETERS)))
    lock_schema(target)
    is_current(target)  # Refuses a newer one, whose tables would otherwise seem a stranger's.
    _require_empty(target)
    upgrade(target)
    copied = 0
    for table in metadata.sorted_tables:
        copied += _copy_table(source, target, table)
        _continue_ids(source, target, table)
    return copied


def to_file(source: Connection, schema: str, path: Path) -> None:
    """Saves a PostgreSQL database of any schema as a SQLite file, which `copy-to` can put back."""
    with whole_or_absent(path) as partial:
        engine = create_engine(URL.create("sqlite", database=str(partial)), poolclass=NullPool)
        with engine.begin() as target:
            upgrade(target, schema)
            (found := MetaData()).reflect(target, only=lambda name, _: name != "alembic_version")
            for table in found.tables.values():
                _copy_table(source, target, table)
                _remember_ids(source, target, table)
        forget_commands(partial)


def _copy_table(source: Connection, target: Connection, table: Table) -> int:
    copied = 0
    with source.execute(select(table).execution_options(yield_per=BATCH)) as found:
        for rows in found.mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
            copied += len(rows)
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


def _remember_ids(source: Connection, target: Connection, table: Table) -> None:
    """The reverse of `_continue_ids`."""
    if "id" not in table.c:
        return
    given = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))")
    if last := source.scalar(given, {"name": table.name}):
        counter = {"name": table.name, "last": last}
        target.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), counter)
        target.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), counter)
