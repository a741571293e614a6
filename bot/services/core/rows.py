"""Builds a record from a row by its columns' names, so that their order never matters."""

from collections.abc import Callable
from enum import Enum
from functools import cache
from inspect import signature
from typing import Any, NamedTuple, TypeVar, get_args, get_type_hints

T = TypeVar("T")


class _Recipe(NamedTuple):
    leading: list[int]
    """Where the first fields' values are. Passing them by position takes half the time."""
    named: list[tuple[str, int]]
    enums: list[tuple[int, Callable[[Any], Enum]]]


def from_row(record: type[T], row: Any, **more: Any) -> T:
    """Builds the record. Other columns are left out, and a field typed as an enum gets one."""
    leading, named, enums = _recipe(record, row._fields, *more)  # type: ignore[arg-type]
    values = [*more.values(), *row]
    for at, enum in enums:
        values[at] = values[at] and enum(values[at])
    if named:
        return record(*map(values.__getitem__, leading), **{name: values[at] for name, at in named})
    return record(*map(values.__getitem__, leading))


@cache
def _recipe(record: type, columns: tuple[str, ...], *more: str) -> _Recipe:
    given, hints, recipe = [*more, *columns], get_type_hints(record), _Recipe([], [], [])
    for nth, name in enumerate(signature(record).parameters):
        if name not in given:
            continue
        at = given.index(name)
        if nth == len(recipe.leading):
            recipe.leading.append(at)
        else:
            recipe.named.append((name, at))
        if name not in more and (enum := _enum_in(hints[name])):
            recipe.enums.append((at, enum))
    return recipe


def _enum_in(hint: Any) -> type[Enum] | None:
    kinds = (hint, *get_args(hint))
    return next((each for each in kinds if isinstance(each, type(Enum))), None)
