"""Knows an erased person again without keeping their user id, so that erasing is no fresh start."""

import hmac
import secrets

from sqlalchemy import Connection, delete, insert, select, update

from bot.services.core import notes
from bot.services.core.transaction import Tx
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.storage import schema
from bot.storage.erased import KEY_NOTE, Erasures
from bot.storage.schema import people
from bot.storage.schema.contests import night_players, nights
from bot.storage.schema.rounds import entries, open_rounds
from bot.storage.schema.seasons import seasons, standings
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
    mark_members(tx, person_id, True)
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
        mark_members(tx, person_id, False)
        _restore_honours(tx, person_id)
    return person_id


def mark_members(tx: Tx, person_id: int, is_erased: bool) -> None:
    tx.run(update(schema.members).filter_by(person_id=person_id).values(is_erased=is_erased))


def _restore_honours(tx: Tx, person_id: int) -> None:
    """They may win again, so the posts and roles that passed over them are brought up to date."""
    theirs = select(schema.members.c.id).filter_by(person_id=person_id)
    played_in = select(seasons.c.id).join(standings).where(standings.c.member_id.in_(theirs))
    for season_id in tx.run(played_in.where(seasons.c.corrected_at.is_not(None))).scalars().all():
        outbox.correct(tx, Topic.SEASON_CLOSED, season_id)
        outbox.correct(tx, Topic.SEASON_ROLE, season_id)
    player = night_players.c
    placed = select(nights.c.id).join(night_players)
    placed = placed.where(player.member_id.in_(theirs), player.place.is_not(None))
    passed_over = nights.c.corrected_at.is_not(None) | ((player.place == 1) & ~player.present)
    for night_id in tx.run(placed.where(passed_over)).scalars().all():
        outbox.correct(tx, Topic.SCOREBOARD, night_id)
        outbox.correct(tx, Topic.PODIUM, night_id)
    entered = select(open_rounds.c.id).join(entries).where(entries.c.member_id.in_(theirs))
    recent = entered.where(open_rounds.c.closes_at > tx.now - outbox.NEWS_SECONDS)
    for round_id in tx.run(recent).scalars().all():
        for topic in (Topic.DAILY_CARD, Topic.CROWD_ROUND):
            outbox.correct(tx, topic, round_id)


def _digest(key: str, user: str) -> str:
    return hmac.new(key.encode(), user.encode(), "sha256").hexdigest()
