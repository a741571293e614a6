"""From a URL as people write it to the database that it names."""

from importlib.util import find_spec
from pathlib import Path

from bot.config import DatabaseConfig, data_folder
from bot.storage.database import Database
from bot.storage.postgresql_url import address_in
from bot.storage.sqlite import SQLite
from engine.reading import BadInput

_ADVICE = "`database.url` must be like sqlite:///nashville.db or postgresql://user@host/name."


def database_at(settings: DatabaseConfig) -> Database:
    url = settings.url_or_default()
    folder = Path(settings.backup_folder).expanduser() if settings.backup_folder else None
    scheme, _, rest = url.partition("://")
    kind = scheme.lower().split("+")[0]
    if kind == "sqlite" and rest.startswith("/") and rest[1:] not in ("", ":memory:"):
        path = Path(rest[1:]).expanduser()
        return SQLite(path, folder or path.parent / "backups")
    if kind not in ("postgres", "postgresql"):
        raise BadInput(_ADVICE)
    if find_spec("asyncpg") is None:
        raise BadInput('PostgreSQL needs its driver. In a clone: pip install ".[postgresql]".')
    from bot.storage.postgresql import PostgreSQL

    return PostgreSQL(address_in(url), folder or data_folder() / "backups")
