"""Builds a record from a row by its columns' names, so that their order never matters."""

from enum import Enum
from functools import cache
from typing import Any, TypeVar, get_args, get_type_hints

T = TypeVar("T")


def from_row(record: type[T], row: Any, **more: Any) -> T:
    """Builds the record. Other columns are left out, and a field typed as an enum gets one."""
    for name, place, enum in _fields(record, row._fields):  # type: ignore[arg-type]
        more.setdefault(name, enum(row[place]) if enum and row[place] else row[place])
    return record(**more)


@cache
def _fields(record: type, columns: tuple[str, ...]) -> list[tuple[str, int, type[Enum] | None]]:
    hints = get_type_hints(record)
    return [(name, at, _enum_in(hints[name])) for at, name in enumerate(columns) if name in hints]


def _enum_in(hint: Any) -> type[Enum] | None:
    kinds = (hint, *get_args(hint))
    return next((each for each in kinds if isinstance(each, type(Enum))), None)
