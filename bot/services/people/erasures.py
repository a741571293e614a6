"""Knows an erased person again without keeping their user id, so that erasing is no fresh start."""

import hmac
import secrets

from sqlalchemy import Connection, delete, insert, select, update

from bot.services.core import notes
from bot.services.core.transaction import Tx
from bot.storage import schema
from bot.storage.erased import KEY_NOTE, Erasures
from bot.storage.schema import people
from bot.storage.schema.servers import erasures
from engine.phrases import phrase

PLACEHOLDER = phrase("Erased player")


def find(tx: Tx, user: str) -> int | None:
    """The erased person who was this user, if there is one."""
    key = notes.get(tx, KEY_NOTE)
    if key is None:
        return None
    query = select(erasures.c.person_id).filter_by(digest=_digest(key, user))
    person_id: int | None = tx.run(query).scalar()
    return person_id


def users_among(connection: Connection, erased: Erasures) -> list[str]:
    """The users of this database, at any schema, whom another has erased."""
    keys = {key for key, _ in erased}
    users = connection.scalars(select(people.c.user).where(people.c.user.is_not(None)))
    return [user for user in users if any((key, _digest(key, user)) in erased for key in keys)]


def unlink(tx: Tx, person_id: int, user: str) -> None:
    tx.add_if_new(schema.notes, name=KEY_NOTE, value=secrets.token_hex(32))
    digest = _digest(notes.get(tx, KEY_NOTE) or "", user)
    tx.run(insert(erasures).values(person_id=person_id, digest=digest))
    blank = {"user": None, "wants_dms": False, "dm_channel_id": None, "dms_failed_at": None}
    tx.run(
        update(people)
        .filter_by(id=person_id)
        .values(**blank, refuses_challenges=False, locale=None)
    )


def relink(tx: Tx, user: str) -> int | None:
    person_id = find(tx, user)
    if person_id is not None:
        tx.run(update(people).filter_by(id=person_id).values(user=user, wants_dms=True))
        tx.run(delete(erasures).filter_by(person_id=person_id))
    return person_id


def _digest(key: str, user: str) -> str:
    return hmac.new(key.encode(), user.encode(), "sha256").hexdigest()
