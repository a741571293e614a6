"""Lets just one process act on an interaction that two have been given."""

from sqlalchemy import bindparam, delete

from bot.services.core.transaction import Tx
from bot.storage.prepared import Prepared
from bot.storage.schema import notes

KEPT_SECONDS = 600
_CLAIM = Prepared.upsert(notes, lambda add: add.on_conflict_do_nothing().returning(notes.c.name))
_FORGET = Prepared(delete(notes).where(notes.c.name.between(bindparam("first"), bindparam("last"))))


class Taken(Exception):
    """The other process has acted on it."""


def claim(tx: Tx, interaction_id: int, sent_at: float) -> None:
    """Call it in the transaction that acts, so that a crash leaves both or neither."""
    if not tx.rows(_CLAIM, {"name": key(sent_at, interaction_id), "value": ""}):
        raise Taken


def forget_old(tx: Tx) -> None:
    """Forgets old claims, and letters that nobody collected."""
    tx.rows(_FORGET, {"first": key(0, 0), "last": key(tx.now - KEPT_SECONDS, 0)})


def key(sent_at: float, interaction_id: int) -> str:
    return f"relayed {sent_at:012.0f} {interaction_id}"
