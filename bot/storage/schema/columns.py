"""The metadata, and shorthand for columns."""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Integer, MetaData, false, text

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# SQLite numbers rows by itself only for a column typed exactly INTEGER, which is 64 bits there.
Id = BigInteger().with_variant(Integer, "sqlite")


def required(name: str, kind: Any, *extras: Any) -> Column[Any]:
    return Column(name, kind, *extras, nullable=False)


def key(name: str, kind: Any, *extras: Any) -> Column[Any]:
    return Column(name, kind, *extras, primary_key=True, autoincrement=name == "id")


def where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": text(condition), "postgresql_where": text(condition)}


def flag(name: str) -> Column[Any]:
    """A mark that is off in a new row."""
    return Column(name, Boolean, nullable=False, server_default=false())


def where_set(name: str) -> dict[str, Any]:
    """`where`, for a flag. Each database uses the index only if a query spells it alike."""
    return {"sqlite_where": text(f"{name} = 1"), "postgresql_where": text(name)}
