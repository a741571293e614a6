"""Phrases in the database, kept so that each reader can have them in their own language."""

import json
from datetime import date
from typing import Any

from engine.phrases import Phrase, Series, Template, made_from


def stored(text: str) -> str:
    return json.dumps(_as_json(text), default=str) if isinstance(text, Phrase) else text


def restored(text: str) -> str:
    """What was stored as plain text, as 0.1 did, comes back as it is."""
    found: str = json.loads(text, object_hook=_from_json) if text.startswith("{") else text
    return found


def _as_json(value: Any) -> Any:
    if isinstance(value, date):
        return {"date": value.isoformat()}
    if not isinstance(value, Phrase):
        return value
    if isinstance(source := value.source, Series):
        return source._asdict() | {"parts": list(map(_as_json, source.parts))}
    values = [[name, _as_json(each)] for name, each in source.values.items()]
    return {name: part for name, part in source._asdict().items() if part} | {"values": values}


def _from_json(found: dict[str, Any]) -> Any:
    if "date" in found:
        return date.fromisoformat(found["date"])
    if "parts" in found:
        return made_from(Series(tuple(found["parts"]), found["joint"], found["is_opening"]))
    found["values"] = dict(found["values"])
    return made_from(Template(**found))
