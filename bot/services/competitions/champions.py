"""Who won a season, its announcement and its role. Every page asks `title_of`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from sqlalchemy import delete, select

from bot.services.competitions import corrections, finals
from bot.services.core.transaction import Refusal, Tx
from bot.services.nights import nights, results
from bot.services.nights.nights import Stage
from bot.services.people import standing
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.services.seasons.standings import Ranking, Standing, is_off_the_podium, leaders
from bot.storage.schema import members, people
from bot.storage.schema.contests import nights as night_rows
from bot.storage.schema.seasons import champions, seasons, standings
from engine.phrases import phrase

_WATCHED = 2
"""How many of the latest seasons have their posts corrected when somebody goes or comes back."""


class Decided(Enum):
    NOT_YET = auto()
    BY_THE_TABLE = auto()
    BY_THE_FINAL = auto()
    WITHOUT_THE_FINAL = auto()


class Champion(NamedTuple):
    member_id: int
    user: str | None
    name: str


class Title(NamedTuple):
    season: Season
    decided: Decided
    champions: list[Champion]
    """More than one only if the table decides, and its leaders are level in everything."""
    final_at: float | None


class Handover(NamedTuple):
    """Who gains a role and who loses it: their Discord ids, by member id."""

    role_id: int
    give: dict[int, str]
    take: dict[int, str]


def title_of(tx: Tx, season: Season) -> Title:
    """The final's winner, or the leader if there is no final or it could not be played."""
    return titles_of(tx, [season])[0]


def titles_of(tx: Tx, run: Sequence[Season]) -> list[Title]:
    """For a run of one server's seasons, whose leaders are read together."""
    top = leaders(tx, run) if any(season.closed_at for season in run) else {}
    return [_title(tx, season, top.get(season.id, [])) for season in run]


def _title(tx: Tx, season: Season, top: list[Standing]) -> Title:
    final_at = finals.starts_at(tx, season)
    final = nights.load(tx, season.final_id) if season.final_id else None
    if season.closed_at is None or (final and not final.is_over):
        return Title(season, Decided.NOT_YET, [], final_at)
    if final and final.phase == Stage.OVER:
        out = standing.cannot_win(season.guild_id, season_id=season.id, night_id=final.id)
        placed = results.placed(final, results.past_of(tx, final), set(tx.run(out).scalars()))
        if (winner := next(iter(placed), None)) is not None:
            named = select(members.c.id, people.c.user, members.c.name).join(people)
            found = Champion(*tx.run(named.where(members.c.id == winner)).one())
            return Title(season, Decided.BY_THE_FINAL, [found], final_at)
    return Title(
        season,
        Decided.WITHOUT_THE_FINAL if final else Decided.BY_THE_TABLE,
        [Champion(each.member_id, each.user, each.name) for each in top],
        final_at,
    )


def announce(tx: Tx, season: Season) -> None:
    """Announces a closed season, and moves its role. Done again, it replaces the announcement."""
    where = season.id, season.guild_id, season.terms.channel_id
    if season.terms.channel_id:
        outbox.post(tx, Topic.SEASON_CLOSED, *where)
    if season.terms.role_id:
        outbox.post(tx, Topic.SEASON_ROLE, *where)


def correct(tx: Tx, season: Season) -> None:
    """After a closed season's result has changed: says so, and has its final's list follow."""
    if season.closed_at is None:
        return
    announce(tx, calendar.save(tx, replace(season, corrected_at=tx.now)))
    if season.final_id and not nights.load(tx, season.final_id).is_over:
        with nights.locked(tx, season.final_id) as night:
            finals.invite(tx, night)


@contextmanager
def watching(tx: Tx, guild_id: int, member_id: int) -> Iterator[None]:
    """Around a change in whether a member may win: corrects the latest results that it alters."""
    before = [
        (season, _honours(tx, season))
        for season in _watched(tx, guild_id)
        if season.final_id or not is_off_the_podium(tx, season, member_id)
    ]
    yield
    for season, (top, winners) in before:
        finals.reconsider(tx, season, member_id)
        if (after := _honours(tx, season)) != (top, winners):
            calendar.lock(tx, guild_id)
            correct(tx, calendar.load(tx, season.id))
        if season.final_id and after[1] != winners:
            corrections.mark(tx, season.final_id)


def _honours(tx: Tx, season: Season) -> tuple[list[int], list[int]]:
    """The top of its table, and its champions."""
    top = [each.member_id for each in Ranking(tx, season).stretch(0, 3)]
    return top, [each.member_id for each in title_of(tx, season).champions]


def _watched(tx: Tx, guild_id: int) -> list[Season]:
    """The latest, any whose final is to come, and for each role all back to its holder's."""
    found = calendar.listed(tx, calendar.closed(guild_id).limit(_WATCHED))
    finals_to_come = select(seasons).join(night_rows, night_rows.c.season_id == seasons.c.id)
    finals_to_come = finals_to_come.where(
        night_rows.c.guild_id == guild_id,
        night_rows.c.due_at.is_not(None),
        night_rows.c.id == seasons.c.final_id,
        seasons.c.closed_at.is_not(None),
    )
    found += calendar.listed(tx, finals_to_come)
    roles = select(seasons.c.role_id).filter_by(guild_id=guild_id).order_by(seasons.c.role_id)
    next_role, role_id = roles.limit(1), 0
    while role_id := tx.run(next_role.where(seasons.c.role_id > role_id)).scalar() or 0:
        found += [title.season for title in _back_to_holder(tx, guild_id, role_id)]
    return list(dict.fromkeys(found))


def _back_to_holder(tx: Tx, guild_id: int, role_id: int) -> list[Title]:
    """Of the seasons that were played for a role: from the latest to the last with a champion."""
    anyone = select(standings.c.member_id).where(standings.c.season_id == seasons.c.id).limit(1)
    was_played = anyone.scalar_subquery().is_not(None)
    query = calendar.closed(guild_id).filter_by(role_id=role_id)
    query = query.where(was_played | seasons.c.final_id.is_not(None)).limit(1)
    titles: list[Title] = []
    while not (titles and titles[-1].champions):
        if not (earlier := calendar.listed(tx, query.offset(len(titles)))):
            break
        titles.append(title_of(tx, earlier[0]))
    return titles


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
    role_id = season.terms.role_id or 0
    titles = _back_to_holder(tx, season.guild_id, role_id)
    give = {each.member_id: each.user for title in titles for each in title.champions if each.user}
    holders = (
        select(champions.c.member_id, people.c.user)
        .select_from(champions.join(members).join(people))
        .where(champions.c.role_id == role_id)
    )
    take = {member: user for member, user in tx.run(holders) if user and member not in give}
    return Handover(role_id, give, take)


def held_by(tx: Tx, user: str) -> list[tuple[int, int, int]]:
    """The roles that the bot has given a user: each one's server, its id, and their member id."""
    held = select(members.c.guild_id, champions.c.role_id, champions.c.member_id)
    held = held.select_from(champions.join(members).join(people)).where(people.c.user == user)
    return [(guild_id, role_id, member_id) for guild_id, role_id, member_id in tx.run(held)]


def note_given(tx: Tx, role_id: int, member_id: int) -> bool:
    """Returns False if they held it already."""
    return tx.add_if_new(champions, role_id=role_id, member_id=member_id)


def note_taken(tx: Tx, role_id: int, member_id: int) -> None:
    tx.run(delete(champions).filter_by(role_id=role_id, member_id=member_id))
