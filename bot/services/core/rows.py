"""Builds a record from a row by its columns' names, so that their order never matters."""

from enum import Enum
from functools import cache
from typing import Any, TypeVar, get_args, get_type_hints

T = TypeVar("T")


def from_row(record: type[T], row: Any, **more: Any) -> T:
    """Builds the record. Other columns are left out, and a field typed as an enum gets one."""
    names, places, enums = _fields(record, row._fields)  # type: ignore[arg-type]
    given = dict(zip(names, map(row.__getitem__, places), strict=False))
    for name, enum in enums:
        given[name] = given[name] and enum(given[name])
    return record(**given | more)


@cache
def _fields(
    record: type, columns: tuple[str, ...]
) -> tuple[list[str], list[int], list[tuple[str, type[Enum]]]]:
    """The record's fields that are among the columns, their places, and those that are enums."""
    hints = get_type_hints(record)
    names = [name for name in dict.fromkeys(columns) if name in hints]
    enums = [(name, enum) for name in names if (enum := _enum_in(hints[name]))]
    return names, list(map(columns.index, names)), enums


def _enum_in(hint: Any) -> type[Enum] | None:
    kinds = (hint, *get_args(hint))
    return next((each for each in kinds if isinstance(each, type(Enum))), None)
