"""Brings a database up to this version's schema. Alembic is slow to import, so only on need."""

from importlib.resources import files
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from bot.storage.schema import metadata
from engine.reading import BadInput

if TYPE_CHECKING:
    from alembic.config import Config

OLDER_IS_SERVING = (
    "An older Nashville is still serving from this database. Stop it, and this one will migrate "
    "the database. Nothing was changed."
)


def known_versions() -> list[str]:
    """Oldest first. A migration's file is named for its version."""
    names = (file.name for file in (files("migrations") / "versions").iterdir())
    return sorted(name[:4] for name in names if name.endswith(".py"))


def stored_version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def is_current(connection: Connection) -> bool:
    stored, known = stored_version(connection), known_versions()
    if stored is not None and stored not in known:
        raise BadInput(
            f"This database was made by a newer Nashville (schema {stored}; this one knows "
            f"{known[-1]}). Upgrade Nashville, or restore the backup from before that upgrade. "
            "The database was not changed."
        )
    return stored == known[-1]


def require_data(connection: Connection, where: object) -> None:
    if stored_version(connection) is None:
        raise BadInput(f"There is no Nashville database at {where}. Check `database.url`.")


def missing_tables(connection: Connection) -> list[str]:
    return sorted(set(metadata.tables) - set(inspect(connection).get_table_names()))


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
    return config


def upgrade(connection: Connection, to: str = "head") -> None:
    if not is_current(connection):
        from alembic import command

        command.upgrade(alembic_config(connection), to)
