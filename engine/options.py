"""Declares a game's options, and reads them from text such as `ante=5 stack=50`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from engine.field import FieldGame
from engine.game import AnyGame
from engine.phrases import phrase
from engine.reading import BadInput, echo, number_between, one_of, tidy

Rules = TypeVar("Rules", bound=AnyGame | FieldGame)

MOST_CHIPS = 1_000_000
LONGEST_OPTIONS = 300
ON, OFF = ("true", "yes", "on", "1"), ("false", "no", "off", "0", "none")

# A value runs up to the next name, so that `stack=1,000` and `stack=50 chips` stay whole.
_PAIR = re.compile(
    r"-{0,2}(?P<name>[a-z]+(?:_[a-z]+)*)(?: ?[=:] ?| )"
    r"(?P<value>\d+ ?/ ?\d+(?!/)|(?:[^ ,;=:]|(?<=\d)(?:, ?| )(?=\d))+(?: [km%])?(?: chips?)?)"
    r"(?:[ ,;][ ,;·]*|$)"
)


@dataclass(frozen=True)
class Option:
    help: str
    read: Callable[[str, str], Any]
    """From the option's name and the typed value."""
    examples: tuple[str, ...]


def option(default: Any, spec: Option) -> Any:
    return field(default=default, metadata={"option": spec})


def number(default: int | None, help: str, *, least: int = 1, most: int = MOST_CHIPS) -> Any:
    """A whole-number option. One with no default can also be `off`."""

    def read(name: str, text: str) -> int | None:
        if default is None and tidy(text) in OFF and not text.isdigit():
            return None
        return number_between(name, text, least, most)

    examples = {min((default or 5) * times, most) for times in (1, 2, 5)} | {default or least}
    return option(default, Option(help, read, tuple(map(str, sorted(examples)))))


def numbers(default: tuple[int, ...], help: str, *, lengths: range, most: int) -> Any:
    """A list of whole numbers from 1 up, like `1,2,3`."""

    def read(name: str, text: str) -> tuple[int, ...]:
        parts = re.split(r" ?[,/-] ?| ", text)
        if len(parts) not in lengths:
            raise BadInput(
                phrase(
                    "`{name}` must list {least} to {most} numbers, like `{example}`.",
                    name=name,
                    least=lengths[0],
                    most=lengths[-1],
                    example=_as_typed(default),
                )
            )
        return tuple(number_between(name, part, 1, most) for part in parts)

    return option(default, Option(help, read, (_as_typed(default), _as_typed(default[:-1]))))


def switch(default: bool, help: str) -> Any:
    return option(default, Option(help, _read_switch, ("true", "false")))


def choice(names: tuple[str, ...], help: str) -> Any:
    """The first name is the default."""
    return option(names[0], Option(help, partial(one_of, names=names), names))


def probability(default: Fraction, help: str) -> Any:
    return option(default, Option(help, _read_probability, ("1/4", "1/3", "4/9", "0.1")))


def _read_switch(name: str, text: str) -> bool:
    if tidy(text) not in (*ON, *OFF):
        raise BadInput(phrase("`{name}` must be `true` or `false`.", name=name))
    return tidy(text) in ON


def _read_probability(name: str, text: str) -> Fraction:
    text = tidy(text).replace(" ", "").replace("⁄", "/").replace(",", ".")
    if re.fullmatch(r"\d{1,9}/0*[1-9]\d{0,8}|\d{0,3}\.?\d{1,18}%?", text, re.ASCII):
        value = Fraction(text.rstrip("%")) / (100 if text.endswith("%") else 1)
        if 0 < (value := value.limit_denominator(999_999_999)) < 1:
            return value
    raise BadInput(
        phrase("`{name}` must be above 0 and below 1, like 1/4, 0.25 or 25%.", name=name)
    )


def declared(rules: type) -> dict[str, Option]:
    if not is_dataclass(rules):
        return {}
    return {each.name: each.metadata["option"] for each in fields(rules)}


def values(game: AnyGame | FieldGame) -> dict[str, int | bool | str]:
    """The options that are set, as JSON holds them. `configure` reads them back."""
    chosen = {name: getattr(game, name) for name in declared(type(game))}
    return {
        name: value if isinstance(value, int) else _as_typed(value)
        for name, value in chosen.items()
        if value is not None
    }


def _as_typed(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def as_text(game: AnyGame) -> str:
    return " ".join(f"{name}={value}".lower() for name, value in values(game).items())


def split(text: str) -> dict[str, str]:
    if len(text) > LONGEST_OPTIONS:
        raise BadInput(
            phrase(
                "Options can be at most {longest_options} characters.",
                longest_options=LONGEST_OPTIONS,
            )
        )
    rest = tidy(re.sub('["“”`]', "", text))
    pairs: dict[str, str] = {}
    while rest:
        match = _PAIR.match(rest)
        if not match:
            raise BadInput(
                phrase(
                    "I cannot read {typed}. Write options like `ante=5 stack=50`.", typed=echo(rest)
                )
            )
        if pairs.setdefault(match["name"], match["value"]) != match["value"]:
            raise BadInput(
                phrase("{typed} is given twice. Keep one of them.", typed=echo(match["name"]))
            )
        rest = rest[match.end() :]
    return pairs


def configure(rules: type[Rules], given: Mapping[str, object]) -> Rules:
    specs = declared(rules)
    kind = phrase("{game} option", game=rules.key)
    named = {one_of(kind, name, specs): value for name, value in given.items()}
    return rules(
        **{name: specs[name].read(name, _as_typed(value)) for name, value in named.items()}
    )
