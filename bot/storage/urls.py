"""From a URL as people write it to the database that it names."""

from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from bot.storage.database import Database
from bot.storage.sqlite import SQLite
from engine.reading import BadInput

_ADVICE = "`database.url` must be like sqlite:///nashville.db or postgresql://user@host/name."


def database_at(url: str) -> Database:
    scheme, _, rest = url.partition("://")
    kind = scheme.lower().split("+")[0]
    if kind == "sqlite" and rest.startswith("/") and rest[1:] not in ("", ":memory:"):
        return SQLite(Path(rest[1:]).expanduser())
    if kind not in ("postgres", "postgresql"):
        raise BadInput(_ADVICE)
    if find_spec("asyncpg") is None:
        raise BadInput('PostgreSQL needs its driver. In a clone: pip install ".[postgresql]".')
    from bot.storage.postgresql import PostgreSQL

    try:
        return PostgreSQL(make_url(f"postgresql://{rest}"))
    except (ArgumentError, ValueError):
        raise BadInput(_ADVICE) from None  # The error itself would show the password.
