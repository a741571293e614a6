"""Small facts that a process leaves for the next one."""

from sqlalchemy import select

from bot.services.transaction import Tx
from bot.storage.database import upsert
from bot.storage.schema import notes


def get(tx: Tx, name: str) -> str | None:
    value: str | None = tx.run(select(notes.c.value).where(notes.c.name == name)).scalar()
    return value


def put(tx: Tx, name: str, value: str) -> None:
    add = upsert(tx.connection, notes).values(name=name, value=value)
    tx.run(add.on_conflict_do_update(index_elements=["name"], set_={"value": value}))
