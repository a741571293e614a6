"""The metadata, and shorthand for columns."""

from typing import Any

from sqlalchemy import BigInteger, Column, Integer, MetaData, text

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
