"""Statements that every move needs, built and compiled once.

On SQLite, SQLAlchemy's own work for a small statement takes several times as long as the
database's, so these go straight to the driver. Elsewhere they run as any other statement does.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Boolean, Connection, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError

_SQLITE = sqlite.dialect()


class _Compiled(NamedTuple):
    text: str
    constants: dict[str, Any]
    order: list[str]
    """Of its parameters, which the driver takes sooner by position than by name."""


class Prepared:
    """A statement that is compiled once. It takes no expanding `IN`, and returns named tuples."""

    def __init__(self, statement: Any, on_postgresql: Any = None) -> None:
        self._statement = statement
        self._on_postgresql = statement if on_postgresql is None else on_postgresql
        self._compiled: dict[tuple[str, ...], _Compiled] = {}
        returned = statement.exported_columns
        row: Any = namedtuple("Row", map(str, returned.keys()), rename=True)  # type: ignore[misc]
        self._row = partial(tuple.__new__, row)
        self._flags = [at for at, column in enumerate(returned) if isinstance(column.type, Boolean)]

    @classmethod
    def upsert(cls, table: Table, on_conflict: Callable[[Any], Any]) -> "Prepared":
        """`on_conflict` completes an INSERT, once for each dialect."""
        return cls(on_conflict(sqlite.insert(table)), on_conflict(postgresql.insert(table)))

    @classmethod
    def put(cls, table: Table, *columns: str) -> "Prepared":
        """Inserts a row. If its key is there already, replaces those columns."""
        return cls.upsert(
            table,
            lambda add: add.on_conflict_do_update(
                index_elements=table.primary_key,
                set_={name: add.excluded[name] for name in columns},
            ),
        )

    def run(self, connection: Connection, parameter_sets: Sequence[Mapping[str, Any]]) -> list[Any]:
        """Runs once for each set, and returns all their rows. The sets have the same keys."""
        if not parameter_sets:
            return []
        if connection.dialect.driver == "pysqlite":
            return self._run_directly(connection, parameter_sets)
        is_sqlite = connection.dialect.name == "sqlite"
        statement = self._statement if is_sqlite else self._on_postgresql
        result = connection.execute(statement, list(parameter_sets))
        return list(result) if result.returns_rows else []

    def _run_directly(
        self, connection: Connection, parameter_sets: Sequence[Mapping[str, Any]]
    ) -> list[Any]:
        text, constants, order = self._compile(tuple(parameter_sets[0]))
        if constants:
            parameter_sets = [{**constants, **each} for each in parameter_sets]
        rows = directly(
            connection, text, *[[*map(each.__getitem__, order)] for each in parameter_sets]
        )
        return list(map(self._row, map(self._with_flags, rows) if self._flags else rows))

    def _compile(self, keys: tuple[str, ...]) -> _Compiled:
        """An INSERT or an UPDATE sets the columns that its parameters name."""
        if keys not in self._compiled:
            compiled = self._statement.compile(dialect=_SQLITE, column_keys=list(keys))
            names = compiled.bind_names.items()
            constants = {name: bind.effective_value for bind, name in names if not bind.required}
            self._compiled[keys] = _Compiled(str(compiled), constants, compiled.positiontup)
        return self._compiled[keys]

    def _with_flags(self, row: tuple[Any, ...]) -> list[Any]:
        values = list(row)
        for at in self._flags:
            values[at] = None if values[at] is None else bool(values[at])
        return values


def directly(connection: Connection, text: str, *parameter_sets: Any) -> list[Any]:
    """Runs SQL on SQLite's own driver. It fails with the errors that SQLAlchemy would raise."""
    driver: Any = connection.connection.dbapi_connection
    cursor, rows = driver.cursor(), []
    try:
        for parameters in parameter_sets or [()]:
            rows += cursor.execute(text, parameters)
    except sqlite3.Error as error:
        raise DBAPIError.instance(text, None, error, sqlite3.Error) from error
    return rows
