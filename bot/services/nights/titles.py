"""A server's past nights, its title holder and its records, from the places that are stored."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Select, exists, func, select

from bot.services.core.paging import nearest_page
from bot.services.core.transaction import Tx
from bot.services.nights.nights import Night, Stage
from bot.services.people import standing
from bot.services.people.members import Member
from bot.storage.schema import members
from bot.storage.schema.contests import contests, night_players, nights, placings

MOST_NIGHTS = 200
"""Records are over this many of the latest."""
PAGE_SIZE = 5
_LOOK_BACK = 5

_PLAYER = night_players.c


class PastNight(NamedTuple):
    id: int
    at: float
    players: int
    winners: dict[int, str]
    """Names by member. Empty if nobody who played may win."""


class Record(NamedTuple):
    kind: str
    names: list[str]
    figure: int
    about: str = ""


class OwnNights(NamedTuple):
    played: int
    won: int


class History(NamedTuple):
    page: int
    pages: int
    nights: list[PastNight]
    holder: PastNight | None
    records: list[Record]
    mine: OwnNights


def holder(tx: Tx, before: Night) -> PastNight | None:
    """The night that gave the title which another is played for."""
    earlier = finished(before.guild_id).where(nights.c.id != before.id)
    if before.ended_at:
        earlier = earlier.where(nights.c.ended_at <= before.ended_at)
    found = with_winners(tx, before.guild_id, earlier.limit(_LOOK_BACK))
    return next((each for each in found if each.winners), None)


def history(tx: Tx, member: Member, page: int = 0) -> History:
    guild_id = member.guild_id
    ids = tx.run(finished(guild_id).limit(MOST_NIGHTS)).scalars().all()
    page, pages = nearest_page(page, len(ids), PAGE_SIZE)
    first = with_winners(tx, guild_id, finished(guild_id).limit(_LOOK_BACK))
    shown = with_winners(tx, guild_id, finished(guild_id).offset(page * PAGE_SIZE).limit(PAGE_SIZE))
    latest = next((each for each in first if each.winners), None)
    records = [*_title_records([*_named(tx, guild_id, ids).values()]), *biggest_round(tx, guild_id)]
    return History(page, pages, shown, latest, records, own_nights(tx, member))


def own_nights(tx: Tx, member: Member) -> OwnNights:
    placed = select(_PLAYER.night_id).filter_by(member_id=member.id).where(_PLAYER.place > 0)
    won = _winners(member.guild_id).where(_PLAYER.member_id == member.id)
    return OwnNights(*(len(tx.run(query).all()) for query in (placed, won)))


def finished(guild_id: int) -> Select[Any]:
    """Those with a result, the latest first."""
    has_result = exists().where(_PLAYER.night_id == nights.c.id, _PLAYER.place > 0)
    query = select(nights.c.id, nights.c.ended_at).filter_by(guild_id=guild_id, phase=Stage.OVER)
    return query.where(has_result).order_by(nights.c.ended_at.desc(), nights.c.id.desc())


def _winners(guild_id: int) -> Select[Any]:
    """At each night, the best placed of those who may win. The disqualified have no place."""
    rival, out = night_players.alias(), standing.cannot_win(guild_id)
    may_win = rival.c.night_id == nights.c.id, rival.c.place > 0, rival.c.member_id.not_in(out)
    best = select(rival.c.place).where(*may_win).order_by(rival.c.place).limit(1)
    query = select(_PLAYER.night_id, _PLAYER.member_id).join_from(nights, night_players)
    return query.where(best.scalar_subquery() == _PLAYER.place, _PLAYER.member_id.not_in(out))


def with_winners(tx: Tx, guild_id: int, which: Select[Any]) -> list[PastNight]:
    rows = tx.run(which).all()
    ids = [row.id for row in rows]
    counted = select(_PLAYER.night_id, func.count()).where(
        _PLAYER.night_id.in_(ids), _PLAYER.place > 0
    )
    sizes = {row[0]: row[1] for row in tx.run(counted.group_by(_PLAYER.night_id))}
    winners = _named(tx, guild_id, ids)
    return [PastNight(row.id, row.ended_at, sizes[row.id], winners[row.id]) for row in rows]


def _named(tx: Tx, guild_id: int, night_ids: Sequence[int]) -> dict[int, dict[int, str]]:
    """Each night's winners, with their names."""
    winners: dict[int, dict[int, str]] = {each: {} for each in night_ids}
    query = _winners(guild_id).add_columns(members.c.name).join_from(night_players, members)
    for night_id, member_id, name in sorted(tx.run(query.where(nights.c.id.in_(night_ids)))):
        winners[night_id][member_id] = name
    return winners


def _title_records(past: Sequence[dict[int, str]]) -> list[Record]:
    """From each night's winners, in order."""
    names = {member_id: name for winners in past for member_id, name in winners.items()}
    titles, streaks, run = Counter[int](), Counter[int](), dict[int, int]()
    for winners in past:
        titles.update(winners.keys())
        run = {each: run.get(each, 0) + 1 for each in winners}
        for each, length in run.items():
            streaks[each] = max(streaks[each], length)
    return [
        Record(kind, [names[each] for each in figures if figures[each] == best], best)
        for kind, figures in (("titles", titles), ("streak", streaks))
        if (best := max(figures.values(), default=0)) > 1
    ]


def biggest_round(tx: Tx, guild_id: int) -> list[Record]:
    """The most chips won in one round. Empty if nobody has won any."""
    past = tx.run(finished(guild_id).limit(MOST_NIGHTS)).scalars().all()
    rounds = select(contests.c.id).where(contests.c.night_id.in_(past), ~contests.c.is_void)
    is_placed = select(_PLAYER.place).where(
        _PLAYER.night_id == contests.c.night_id, _PLAYER.member_id == placings.c.member_id
    )
    may_hold_it = (
        (placings.c.contest_id == contests.c.id)
        & (placings.c.net > 0)
        & (is_placed.correlate(contests, placings).scalar_subquery() > 0)
        & placings.c.member_id.not_in(standing.cannot_win(guild_id))
    )
    # Each round's best is read off the end of an index, whatever the size of its field.
    most = select(placings.c.net).where(may_hold_it).order_by(placings.c.net.desc()).limit(1)
    best_first = func.coalesce(most.scalar_subquery(), 0).desc(), contests.c.id
    query = (
        select(members.c.name, placings.c.net, contests.c.game)
        .select_from(contests.join(placings).join(members, members.c.id == placings.c.member_id))
        .where(contests.c.id == tx.run(rounds.order_by(*best_first).limit(1)).scalar(), may_hold_it)
    )
    best = tx.run(query.order_by(placings.c.net.desc(), members.c.id).limit(1))
    return [Record("round", [name], net, game) for name, net, game in best]
