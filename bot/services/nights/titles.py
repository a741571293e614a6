"""A server's past nights, its title holder and its records, from the places that are stored."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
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
    past = with_winners(tx, member.guild_id, finished(member.guild_id).limit(MOST_NIGHTS))
    page, pages = nearest_page(page, len(past), PAGE_SIZE)
    latest = next((each for each in past[:_LOOK_BACK] if each.winners), None)
    records = [*_title_records(past), *biggest_round(tx, member.guild_id)]
    shown = past[page * PAGE_SIZE :][:PAGE_SIZE]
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
    past = {row.id: PastNight(row.id, row.ended_at, sizes[row.id], {}) for row in rows}
    named = _winners(guild_id).add_columns(members.c.name).join_from(night_players, members)
    for night_id, member_id, name in tx.run(
        named.where(nights.c.id.in_(ids)).order_by(members.c.id)
    ):
        past[night_id].winners[member_id] = name
    return list(past.values())


def _title_records(past: Sequence[PastNight]) -> list[Record]:
    names = {member_id: name for night in past for member_id, name in night.winners.items()}
    titles = Counter(member_id for night in past for member_id in night.winners)
    streaks = {
        each: max(len(list(run)) for won, run in groupby(each in n.winners for n in past) if won)
        for each in titles
    }
    return [
        Record(kind, [names[each] for each in figures if figures[each] == best], best)
        for kind, figures in (("titles", titles), ("streak", streaks))
        if (best := max(figures.values(), default=0)) > 1
    ]


def biggest_round(tx: Tx, guild_id: int) -> list[Record]:
    """The most chips won in one round. Empty if nobody has won any."""
    past = tx.run(finished(guild_id).limit(MOST_NIGHTS)).scalars().all()
    is_placed = exists().where(
        _PLAYER.night_id == contests.c.night_id,
        _PLAYER.member_id == placings.c.member_id,
        _PLAYER.place > 0,
    )
    query = (
        select(members.c.name, placings.c.net, contests.c.game)
        .select_from(placings.join(contests).join(members, members.c.id == placings.c.member_id))
        .where(contests.c.night_id.in_(past), ~contests.c.is_void, placings.c.net > 0)
        .where(is_placed, members.c.id.not_in(standing.cannot_win(guild_id)))
    )
    best = tx.run(query.order_by(placings.c.net.desc(), contests.c.id).limit(1))
    return [Record("round", [name], net, game) for name, net, game in best]
