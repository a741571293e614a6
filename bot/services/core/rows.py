"""Builds a record from a row by its columns' names, so that their order never matters."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import cache
from inspect import signature
from itertools import takewhile
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar, get_args, get_type_hints

T = TypeVar("T")


class _Recipe(NamedTuple):
    leading: Callable[[Sequence[Any]], Sequence[Any]]
    """Picks the first fields' values. Passing them by position takes half the time."""
    named: list[tuple[str, int]]
    enums: list[tuple[int, Mapping[Any, Enum]]]


def from_row(record: type[T], row: Any, **more: Any) -> T:
    """Builds the record. Other columns are left out, and a field typed as an enum gets one."""
    leading, named, enums = _recipe(record, row._fields, *more)  # type: ignore[arg-type]
    values = [*more.values(), *row]
    for at, members in enums:
        values[at] = values[at] and members[values[at]]
    if named:
        return record(*leading(values), **{name: values[at] for name, at in named})
    return record(*leading(values))


@cache
def _recipe(record: type, columns: tuple[str, ...], *more: str) -> _Recipe:
    given, hints, fields = [*more, *columns], get_type_hints(record), signature(record).parameters
    places = {name: given.index(name) for name in fields if name in given}
    leading = [places[name] for name in takewhile(places.__contains__, fields)]
    enums = {at: _enum_in(hints[name]) for name, at in places.items() if name not in more}
    return _Recipe(
        itemgetter(*leading) if leading[1:] else lambda values: [values[at] for at in leading],
        list(places.items())[len(leading) :],
        [(at, {each.value: each for each in enum}) for at, enum in enums.items() if enum],
    )


def _enum_in(hint: Any) -> type[Enum] | None:
    kinds = (hint, *get_args(hint))
    return next((each for each in kinds if isinstance(each, type(Enum))), None)
