"""Small facts that a process leaves for the others, and for the next one."""

from sqlalchemy import bindparam, select

from bot.services.core.transaction import Tx
from bot.storage.prepared import Prepared
from bot.storage.schema import notes

_GET = Prepared(select(notes.c.value).where(notes.c.name == bindparam("name")))
_PUT = Prepared.put(notes, "value")
_LOCK = Prepared.upsert(
    notes,
    lambda add: add.on_conflict_do_update(
        index_elements=["name"], set_={"value": notes.c.value}
    ).returning(notes.c.value),
)


def get(tx: Tx, name: str) -> str | None:
    return next((value for (value,) in tx.rows(_GET, {"name": name})), None)


def locked(tx: Tx, name: str) -> str:
    """Reads a note, and locks it until this transaction ends. A new one is empty."""
    return str(tx.rows(_LOCK, {"name": name, "value": ""})[0][0])


def put(tx: Tx, name: str, value: str) -> None:
    tx.rows(_PUT, {"name": name, "value": value})
