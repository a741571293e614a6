"""A night's results: what its format is told, and the places that follow."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, insert, select, union_all, update

from bot.services.core.transaction import Tx
from bot.services.nights.contests import ContestStatus
from bot.services.nights.nights import Night, Stage
from bot.services.people import standing
from bot.storage.schema.contests import berths, contests, night_players, placings
from engine import scoring
from engine.formats import points
from engine.formats.base import Berth, Contest, Past
from engine.outside import stored_game


class Result(NamedTuple):
    place: int
    points: float
    """Of use only where the format gives points."""


def struck(tx: Tx, night: Night) -> set[int]:
    return set(tx.run(union_all(*standing.struck_from_night(night.id))).scalars())


def past_of(tx: Tx, night: Night) -> Past:
    seated: dict[int, dict[int, dict[int, int | None]]] = defaultdict(lambda: defaultdict(dict))
    for row in tx.run(select(placings).join(contests).where(contests.c.night_id == night.id)):
        seated[row.contest_id][row.table_id][row.member_id] = row.net
    finished = select(contests).filter_by(night_id=night.id).order_by(contests.c.id)
    played = [
        Contest(
            row.round,
            stored_game(row.game).seat_range[-1] == 2,
            [*seated[row.id].values()],
            row.is_void,
            night.weight_of(row.round),
        )
        for row in tx.run(finished.where(contests.c.status != ContestStatus.OPEN))
    ]
    drawn = select(berths.c.round, berths.c.slot, berths.c.member_id, berths.c.seed)
    rows = tx.run(drawn.filter_by(night_id=night.id).order_by(berths.c.round, berths.c.slot))
    return Past(played, [Berth(*row) for row in rows], struck(tx, night))


def add_berths(tx: Tx, night: Night, past: Past, new: Sequence[Berth]) -> Past:
    """Stores them, and signs off whoever is out."""
    past = past._replace(berths=[*past.berths, *new])
    if new:
        names = "round", "slot", "member_id", "seed"
        rows = [dict(zip(names, each, strict=True)) for each in new]
        tx.run(insert(berths).values(night_id=night.id), rows)
    if (still_in := night.rules.still_in(past)) is not None:
        out = update(night_players).filter_by(night_id=night.id)
        out = out.where(night_players.c.member_id.not_in(still_in))
        tx.run(out.values(present=False, ready=False))
    return past


def out_of(tx: Tx, night: Night) -> set[int]:
    return set(tx.run(standing.cannot_win(night.guild_id, night_id=night.id)).scalars())


def placed(night: Night, past: Past, out: set[int]) -> dict[int, Result]:
    """The best first. Whoever has not played has no place."""
    merits = {who: merit for who, merit in night.rules.merits(past).items() if who not in out}
    return {who: Result(place, merits[who][0]) for who, place in scoring.places(merits).items()}


def store(tx: Tx, night: Night) -> None:
    """Keeps each player's place and score, so that history and seasons read no placings.

    A bar or a departure can end, so those are applied when the places are read.
    """
    past = past_of(tx, night)
    merits = night.rules.merits(past) if night.phase == Stage.OVER else {}
    places, shares = scoring.places(merits), scoring.shares_beaten(merits)
    theirs = update(night_players).filter_by(night_id=night.id)
    tx.run(theirs.values(place=None, score=None))
    has_rivals = len(merits) > 1
    rows = [
        {"member": who, "place": place, "score": shares[who] if has_rivals else None}
        for who, place in places.items()
    ]
    if rows:
        tx.run(theirs.filter_by(member_id=bindparam("member")), rows)


def rescore(tx: Tx, night: Night) -> None:
    """After a disqualification or its undoing: gives each round's points again."""
    out, nets = struck(tx, night), defaultdict[int, dict[int, int | None]](dict)
    for row in tx.run(select(placings).join(contests).where(contests.c.night_id == night.id)):
        nets[row.contest_id][row.member_id] = row.net
    one = update(placings).filter_by(contest_id=bindparam("contest"), member_id=bindparam("member"))
    for contest_id, field in nets.items():
        given = points.round_points(field, out)
        rows = [{"member": who, "points": given.get(who, 0)} for who in field]
        tx.run(one, [row | {"contest": contest_id} for row in rows])
