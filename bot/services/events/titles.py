"""A server's past nights, its title holder and its records.

They are worked out from the placings whenever they are asked for, so erasure, bars, voids and the
deletion of a server all apply with nothing more to keep in step.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import Row, Select, exists, func, select

from bot.services.core.paging import PAGE_SIZE, nearest_page
from bot.services.core.transaction import Tx
from bot.services.events import tallies
from bot.services.events.nights import Night, Stage
from bot.services.people import standing
from bot.services.people.members import Member
from bot.storage.schema import members
from bot.storage.schema.contests import contests, nights, placings

MOST_NIGHTS = 200
"""Records are over this many of the latest."""
_LOOK_BACK = 5


class PastNight(NamedTuple):
    id: int
    at: float
    players: int
    winners: dict[int, str]
    """Names by member. Empty if nobody scored."""
    points: float


class Record(NamedTuple):
    kind: str
    names: list[str]
    figure: int
    about: str = ""


class History(NamedTuple):
    guild_id: int
    page: int
    pages: int
    nights: list[PastNight]
    holder: PastNight | None
    records: list[Record]


def holder(tx: Tx, guild_id: int, before: Night) -> PastNight | None:
    """The night that gave the title which another is played for."""
    earlier = _finished(guild_id).where(nights.c.id != before.id)
    if before.is_over:
        ended = tx.run(_ENDED_OF.where(contests.c.night_id == before.id)).scalar()
        earlier = earlier.where((ended or 0) > _ENDED)
    for row in tx.run(earlier.limit(_LOOK_BACK)).all():
        (night,) = _results(tx, guild_id, [row])
        if night.winners:
            return night
    return None


def history(tx: Tx, member: Member, page: int = 0) -> History:
    guild_id = member.guild_id
    past = _results(tx, guild_id, tx.run(_finished(guild_id).limit(MOST_NIGHTS)).all())
    page, pages = nearest_page(page, len(past), PAGE_SIZE)
    latest = next((each for each in past[:_LOOK_BACK] if each.winners), None)
    records = [*_title_records(past), *biggest_round(tx, guild_id)]
    shown = past[page * PAGE_SIZE :][:PAGE_SIZE]
    return History(guild_id, page, pages, shown, latest, records)


def won_by(tx: Tx, member: Member) -> int:
    rows = tx.run(_finished(member.guild_id).limit(MOST_NIGHTS)).all()
    return sum(member.id in each.winners for each in _results(tx, member.guild_id, rows))


_ENDED_OF = select(func.max(contests.c.id))
_ENDED = _ENDED_OF.where(contests.c.night_id == nights.c.id).scalar_subquery()
"""Orders nights by their last round, since one that was planned earlier may be played later."""


def _finished(guild_id: int) -> Select[int, float]:
    """Those with a scored round, the latest first."""
    is_scored = exists().where(contests.c.night_id == nights.c.id, contests.c.status == "scored")
    began = func.coalesce(nights.c.round_began_at, nights.c.starts_at)
    query = select(nights.c.id, began).filter_by(guild_id=guild_id, phase=Stage.OVER)
    return query.where(is_scored).order_by(_ENDED.desc())


def _results(tx: Tx, guild_id: int, rows: Sequence[Row[Any, Any]]) -> list[PastNight]:
    scores = tallies.rounds_by_night(tx, [row[0] for row in rows])
    excluded, past = set(tx.run(standing.excluded(guild_id)).scalars()), []
    for night_id, at in rows:
        rounds = scores.get(night_id, {})
        field = {member_id for each in rounds.values() for member_id in each}
        places = tallies.tally(rounds, field - excluded)
        first = {each: points for each, (place, points) in places.items() if place == 1 and points}
        named = select(members.c.id, members.c.name).where(members.c.id.in_(first))
        winners = {row.id: row.name for row in tx.run(named.order_by(members.c.id))}
        past.append(PastNight(night_id, at, len(field), winners, max(first.values(), default=0)))
    return past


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
    past = tx.run(_finished(guild_id).limit(MOST_NIGHTS)).all()
    query = (
        tallies.SCORES.with_only_columns(members.c.name, placings.c.net, contests.c.game)
        .join(members, members.c.id == placings.c.member_id)
        .where(contests.c.night_id.in_([each.id for each in past]), placings.c.net > 0)
        .where(members.c.id.not_in(standing.excluded(guild_id)))
    )
    best = tx.run(query.order_by(placings.c.net.desc(), contests.c.id).limit(1))
    return [Record("round", [name], net, game) for name, net, game in best]
