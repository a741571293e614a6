"""The champion's role: who may offer one, and who should hold it."""

from typing import NamedTuple

from sqlalchemy import delete, select

from bot.services.core.transaction import Refusal, Tx
from bot.services.seasons import calendar
from bot.services.seasons.standings import Ladder
from bot.storage.schema import members, people
from bot.storage.schema.seasons import champions, seasons
from engine.phrases import phrase


class Handover(NamedTuple):
    """Who gains a role and who loses it: their Discord ids, by member id."""

    role_id: int
    give: dict[int, str]
    take: dict[int, str]


def check_role(*, assignable: bool, caller_may: bool, bot_may: bool) -> None:
    if not assignable:
        raise Refusal(phrase("Nobody can be given that role. Make a plain one for the champion."))
    if not caller_may:  # Otherwise Manage Server would give any role that the bot can reach.
        raise Refusal(
            phrase(
                "You can offer only a role that you could assign yourself: that takes Manage "
                "Roles, and a role of your own above it."
            )
        )
    if not bot_may:
        raise Refusal(
            phrase(
                "I cannot give that role. I need Manage Roles, and my own role must be above it. "
                "Change that in Server Settings, or start the season without a role."
            )
        )


def handover(tx: Tx, season_id: int) -> Handover:
    """Who should now hold a season's role. A season with no champion leaves it with the last."""
    season = calendar.load(tx, season_id)
    assert season.role_id is not None
    played_for = (
        select(seasons.c.id)
        .filter_by(guild_id=season.guild_id, role_id=season.role_id)
        .where(seasons.c.closed_at.is_not(None))
        .order_by(seasons.c.number.desc())
    )
    winners = (Ladder(tx, each).champions() for each in tx.run(played_for).scalars().all())
    give = {each.member_id: each.user for each in next(filter(None, winners), []) if each.user}
    holders = (
        select(champions.c.member_id, people.c.user)
        .select_from(champions.join(members).join(people))
        .where(champions.c.role_id == season.role_id)
    )
    take = {member: user for member, user in tx.run(holders) if user and member not in give}
    return Handover(season.role_id, give, take)


def held_by(tx: Tx, user: str) -> list[tuple[int, int, int]]:
    """The roles that the bot has given a user: each one's server, its id, and their member id."""
    held = select(members.c.guild_id, champions.c.role_id, champions.c.member_id)
    held = held.select_from(champions.join(members).join(people)).where(people.c.user == user)
    return [(guild_id, role_id, member_id) for guild_id, role_id, member_id in tx.run(held)]


def note_given(tx: Tx, role_id: int, member_id: int) -> None:
    tx.add_if_new(champions, role_id=role_id, member_id=member_id)


def note_taken(tx: Tx, role_id: int, member_id: int) -> None:
    tx.run(delete(champions).filter_by(role_id=role_id, member_id=member_id))
