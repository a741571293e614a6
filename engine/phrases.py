"""Words as a template and its values, so that a front end can choose the language.

A `Phrase` is also the English text itself. String operations return only that, so phrases are put
together with the functions here. A template is a literal, for the catalogues to find it, and a
value with a format, as in `{chips:,}`, is written as the reader's locale does.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

AND, OR = " and ", " or "


class Template(NamedTuple):
    text: str
    values: Mapping[str, Any]
    plural: str = ""
    """If there is one, the value `n` chooses between it and `text`."""
    context: str = ""
    """Tells apart two meanings of the same English."""


class Series(NamedTuple):
    parts: tuple[str, ...]
    joint: str
    """`AND` and `OR` make a list. Anything else goes between the parts as it is."""
    is_opening: bool = False


class Phrase(str):
    source: Template | Series


def made_from(source: Template | Series) -> Phrase:
    if isinstance(source, Template):
        text = source.plural if source.plural and source.values["n"] != 1 else source.text
        english = text.format_map(source.values)
    else:
        parts, joint, is_opening = source
        if joint in (AND, OR) and parts[2:]:
            parts = (", ".join(parts[:-1]), parts[-1])
        english = joint.join(parts)
        english = english[:1].upper() + english[1:] if is_opening else english
    made = Phrase(english)
    made.source = source
    return made


def phrase(text: str, /, **values: Any) -> str:
    return made_from(Template(text, values))


def phrase_as(context: str, text: str, /, **values: Any) -> str:
    return made_from(Template(text, values, context=context))


def plural(one: str, many: str, n: float, /, **values: Any) -> str:
    return made_from(Template(one, {"n": n, **values}, many))


def figure(value: object, form: str = ",") -> str:
    """A number or a date by itself, in one of Python's formats."""
    return made_from(Template(f"{{n:{form}}}", {"n": value}))


def joined(joint: str, parts: Iterable[str]) -> str:
    """Whole sentences, or the items of a line. Empty parts are left out."""
    return made_from(Series(tuple(filter(None, parts)), joint))


def sentences(*parts: str) -> str:
    return joined(" ", parts)


def listed(words: Iterable[str]) -> str:
    return joined(AND, words)


def either(words: Iterable[str]) -> str:
    return joined(OR, words)


def opening(text: str) -> str:
    """With a capital, to start a sentence or a label."""
    return made_from(Series((text,), "", is_opening=True))
