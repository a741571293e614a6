"""Strikes one entry, or all of them, from a closed open round. A prize that was paid stays paid."""

from collections.abc import Sequence

from sqlalchemy import select, update

from bot.services.competitions import dailies
from bot.services.core.transaction import Refusal, Tx
from bot.services.people.members import Member
from bot.services.play.seating import OWN_CONTEST
from bot.services.rounds import open_rounds
from bot.services.rounds.open_rounds import OpenRound, Status
from bot.services.seasons import calendar
from bot.storage.schema.rounds import entries
from engine.phrases import phrase

MOST_TOLD = 250
"""Of a void round's entrants, the best first. The rest see its corrected post."""


def disputed(tx: Tx, by: Member, round_id: int, about: Member | None = None) -> OpenRound:
    """A round that a moderator may rule on. In one that they entered, only on their own entry."""
    calendar.lock(tx, by.guild_id)
    found = open_rounds.find(tx, by.guild_id, round_id)
    if found is None or found.status != Status.CLOSED:
        raise Refusal(phrase("This server has no closed round {number}.", number=round_id))
    if is_struck(tx, found, by) is not None and not (about and about.id == by.id):
        raise Refusal(OWN_CONTEST)
    if found.is_void:
        raise Refusal(phrase("That round is void already."))
    return found


def is_struck(tx: Tx, found: OpenRound, member: Member) -> bool | None:
    """None if they did not enter."""
    theirs = select(entries.c.is_struck).filter_by(round_id=found.id, member_id=member.id)
    return tx.run(theirs).scalar()


def strike(tx: Tx, found: OpenRound, member: Member, is_struck: bool) -> None:
    theirs = update(entries).filter_by(round_id=found.id, member_id=member.id)
    tx.run(theirs.values(is_struck=is_struck))
    dailies.recount(tx, [found.id], found.season_id)


def void(tx: Tx, found: OpenRound) -> Sequence[int]:
    """Returns the members to tell."""
    best = select(entries.c.member_id).filter_by(round_id=found.id)
    best = best.order_by(entries.c.score.desc().nulls_last(), entries.c.member_id)
    told = tx.run(best.limit(MOST_TOLD)).scalars().all()
    open_rounds.change(tx, found, is_void=True)
    tx.run(update(entries).filter_by(round_id=found.id).values(is_struck=True))
    dailies.recount(tx, [found.id], found.season_id)
    return told
