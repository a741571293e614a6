"""A skill rating for each game, from ranked nights. It outlasts seasons, and decides none.

A placing holds its player's rating from before it, so their placings form a chain that ends in
their rating now. One that is void or struck stays in the chain, and changes nothing. A dispute
marks placings as stale. Rating one again marks the next, so a replay can stop at any point.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import inf
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, exists, func, select, update

from bot.services.core.transaction import Tx, lengthy
from bot.services.seasons import calendar
from bot.storage.database import upsert
from bot.storage.prepared import Prepared
from bot.storage.schema.contests import contests, night_players, nights, placings, ratings
from bot.storage.schema.seasons import strikes

SURE_SIGMA = 6.0  # Reached after about a dozen even matches.
PLACINGS_A_STEP = 80

_EACH = placings.c
# A subquery, so that the few stale placings lead to their contests, and not the other way about.
_SERVER = select(contests.c.guild_id).where(contests.c.id == _EACH.contest_id).scalar_subquery()
DUE = select(_SERVER.label("guild_id")).select_from(placings).where(_EACH.is_stale).distinct()

_OLDEST_STALE = Prepared(
    select(_EACH.contest_id, _EACH.table_id)
    .where(_EACH.is_stale, bindparam("guild") == _SERVER)
    .order_by(_EACH.turn)
    .limit(1)
)
_IS_STRUCK = exists().where(
    strikes.c.season_id == func.coalesce(contests.c.ladder_id, nights.c.season_id),
    strikes.c.member_id == _EACH.member_id,
) | exists().where(
    night_players.c.night_id == contests.c.night_id,
    night_players.c.member_id == _EACH.member_id,
    night_players.c.is_struck,
)
_IN_CHAINS = (
    select(placings, contests.c.game, (contests.c.is_void | _IS_STRUCK).label("is_out"))
    .select_from(placings.join(contests).outerjoin(nights))
    .where(_EACH.contest_id == bindparam("contest"))
)
_TABLE = Prepared(_IN_CHAINS.where(_EACH.table_id == bindparam("table")))
_GAME = select(contests.c.game).where(contests.c.id == _EACH.contest_id).scalar_subquery()
_NEXT = Prepared(
    select(_EACH.contest_id)
    .where(_EACH.member_id == bindparam("member"), _EACH.turn > bindparam("after"))
    .where(bindparam("of_game") == _GAME)
    .order_by(_EACH.turn)
    .limit(1)
)
_SET_PLACING = Prepared(
    update(placings).filter_by(contest_id=bindparam("contest"), member_id=bindparam("member"))
)
_THEIRS = update(ratings).filter_by(member_id=bindparam("member"), game=bindparam("of_game"))
_SET_RATING = Prepared(_THEIRS)
_COUNT = Prepared(_THEIRS.values(played=ratings.c.played + bindparam("more")))


class Rating(NamedTuple):
    mu: float = 25.0
    sigma: float = 25 / 3

    @property
    def provisional(self) -> bool:
        return self.sigma > SURE_SIGMA


class Skill(NamedTuple):
    game: str
    rating: Rating
    played: int


def rate(before: Mapping[int, Rating], nets: Mapping[int, int | None]) -> dict[int, Rating]:
    """The new ratings of those in `nets`, who sat together. Nobody is rated without a rival."""
    from openskill.models import BradleyTerryPart

    if len(table := sorted(nets)) < 2:
        return {}
    # Averages over the whole table, so that a crowd moves a rating no more than a duel does.
    model = BradleyTerryPart(window_size=len(table))
    order = sorted({-inf if net is None else net for net in nets.values()}, reverse=True)
    ranks = [float(order.index(-inf if (net := nets[who]) is None else net)) for who in table]
    rated = model.rate([[model.rating(*before[who])] for who in table], ranks=ranks)
    return {who: Rating(new.mu, new.sigma) for who, (new,) in zip(table, rated, strict=True)}


def _rate_table(rows: Sequence[Any], before: Mapping[int, Rating]) -> dict[int, Rating]:
    return rate(before, {row.member_id: row.net for row in rows if not row.is_out})


def rate_contest(tx: Tx, guild_id: int, contest_id: int, table_ids: Collection[int]) -> None:
    """Adds the placings at those tables to their players' chains."""
    calendar.lock(tx, guild_id)
    rows = tx.run(_IN_CHAINS.where(_EACH.table_id.in_(table_ids)), {"contest": contest_id}).all()
    if not rows:
        return
    game, players = rows[0].game, [row.member_id for row in rows]
    stored = select(ratings).filter_by(game=game).where(ratings.c.member_id.in_(players))
    before = dict.fromkeys(players, Rating())
    before |= {row.member_id: Rating(row.mu, row.sigma) for row in tx.run(stored)}
    by_table, after = defaultdict(list), dict[int, Rating]()
    for row in rows:
        by_table[row.table_id].append(row)
    for table in by_table.values():
        after |= _rate_table(table, before)
    latest = select(func.max(_EACH.turn)).where(_EACH.turn.is_not(None))
    turn = {"contest": contest_id, "turn": 1 + (tx.run(latest).scalar() or 0)}
    links = ({"member": m, "is_rated": m in after, **old._asdict()} for m, old in before.items())
    tx.rows(_SET_PLACING, *(turn | link for link in links))
    add = upsert(tx.connection, ratings).values(game=game)
    new = add.excluded
    changes = {"mu": new.mu, "sigma": new.sigma, "played": ratings.c.played + new.played}
    tx.run(
        add.on_conflict_do_update(index_elements=["member_id", "game"], set_=changes),
        [
            {"member_id": who, "played": int(who in after), **rating._asdict()}
            for who, rating in (before | after).items()
        ],
    )


def reconsider(tx: Tx, guild_id: int, which: ColumnElement[bool]) -> None:
    """After a dispute: has those placings rated again, and takes the first step."""
    tx.run(update(placings).where(which, _EACH.turn.is_not(None)).values(is_stale=True))
    replay(tx, guild_id)


@lengthy
def replay(tx: Tx, guild_id: int) -> bool:
    """Rates some stale placings again. Returns whether there are more."""
    calendar.lock(tx, guild_id)
    done = 0
    while (oldest := tx.rows(_OLDEST_STALE, {"guild": guild_id})) and done < PLACINGS_A_STEP:
        ((contest_id, table_id),) = oldest
        rows = tx.rows(_TABLE, {"contest": contest_id, "table": table_id})
        before = {row.member_id: Rating(row.mu, row.sigma) for row in rows}
        after = _rate_table(rows, before)
        for row in rows:
            _hand_on(tx, row, after.get(row.member_id), before[row.member_id])
        done += len(rows)
    return bool(oldest)


def _hand_on(tx: Tx, row: Any, after: Rating | None, before: Rating) -> None:
    """Gives a rating to its player's next placing, or if there is none, to the player."""
    member, is_rated = {"member": row.member_id}, after is not None
    theirs, rating = member | {"of_game": row.game}, (after or before)._asdict()
    done = {"contest": row.contest_id, "is_stale": False, "is_rated": is_rated}
    tx.rows(_SET_PLACING, member | done)
    if is_rated != row.is_rated:
        tx.rows(_COUNT, theirs | {"more": 1 if is_rated else -1})
    if later := tx.rows(_NEXT, theirs | {"after": row.turn}):
        tx.rows(_SET_PLACING, member | {"contest": later[0].contest_id, "is_stale": True} | rating)
    else:
        tx.rows(_SET_RATING, theirs | rating)


def of_member(tx: Tx, member_id: int) -> list[Skill]:
    query = select(ratings).filter_by(member_id=member_id).where(ratings.c.played > 0)
    rows = tx.run(query.order_by(ratings.c.game))
    return [Skill(row.game, Rating(row.mu, row.sigma), row.played) for row in rows]
