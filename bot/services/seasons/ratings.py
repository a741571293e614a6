"""A skill rating for each game, from ranked matches. It outlasts seasons, and decides none.

A result holds its player's rating from before the match, so their results form a chain that ends
in their rating now. A void hands the old rating on to the next result, and marks that one stale.
Replaying stale results, oldest first, does the same in turn. So it can stop at any point, and
neither a new match nor another void is a special case.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from bot.services.core.transaction import Tx, lengthy
from bot.storage.database import upsert
from bot.storage.prepared import Prepared
from bot.storage.schema import guilds
from bot.storage.schema.seasons import matches, ratings, results

SURE_SIGMA = 6.0  # Reached after about a dozen even matches.
RESULTS_A_STEP = 80

# A subquery, so that the few stale results lead to their matches, and not the other way about.
_SERVER = select(matches.c.guild_id).where(matches.c.id == results.c.match_id).scalar_subquery()
DUE = select(_SERVER.label("guild_id")).select_from(results).where(results.c.stale).distinct()

_OLDEST_STALE = Prepared(
    select(results.c.match_id, results.c.table_number)
    .where(results.c.stale, bindparam("guild") == _SERVER)
    .order_by(results.c.match_id)
    .limit(1)
)
_AT_TABLE = (results.c.match_id == bindparam("match")) & (
    results.c.table_number == bindparam("table")
)
_TABLE = Prepared(select(results, matches.c.game).join(matches).where(_AT_TABLE))
_UNMARK = Prepared(update(results).where(_AT_TABLE).values(stale=False))
_NEXT = Prepared(
    select(results.c.match_id)
    .join(matches)
    .where(results.c.member_id == bindparam("member"), results.c.match_id > bindparam("after"))
    .where(matches.c.game == bindparam("of_game"), ~matches.c.voided)
    .order_by(results.c.match_id)
    .limit(1)
)
_CORRECT_RESULT = Prepared(
    update(results)
    .filter_by(match_id=bindparam("match"), member_id=bindparam("member"))
    .values(stale=True)
)
_CORRECT_RATING = Prepared(
    update(ratings).filter_by(member_id=bindparam("member"), game=bindparam("of_game"))
)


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


def rate(
    before: Mapping[int, Rating], points: Mapping[int, float], tables: Iterable[Collection[int]]
) -> dict[int, Rating]:
    """The ratings after a match. Only those who sat together are compared."""
    from openskill.models import BradleyTerryPart

    after = dict(before)
    for table in map(sorted, tables):
        if len(table) < 2:
            continue
        # Averages over the whole table, so that a crowd moves a rating no more than a duel does.
        model = BradleyTerryPart(window_size=len(table))
        teams = [[model.rating(*before[member])] for member in table]
        rated = model.rate(teams, ranks=[-points[member] for member in table])
        for member, (rating,) in zip(table, rated, strict=True):
            after[member] = Rating(rating.mu, rating.sigma)
    return after


def current(tx: Tx, game: str, member_ids: Collection[int]) -> dict[int, Rating]:
    query = select(ratings).where(ratings.c.game == game, ratings.c.member_id.in_(member_ids))
    known = {row.member_id: Rating(row.mu, row.sigma) for row in tx.run(query)}
    return dict.fromkeys(member_ids, Rating()) | known


def store(tx: Tx, game: str, rated: Mapping[int, Rating], played: int) -> None:
    """Saves ratings, and adds `played` to each one's count of matches."""
    add = upsert(tx.connection, ratings)
    new = add.excluded
    changes = {"mu": new.mu, "sigma": new.sigma, "played": ratings.c.played + new.played}
    tx.run(
        add.on_conflict_do_update(index_elements=["member_id", "game"], set_=changes),
        [{"member_id": m, "game": game, "played": played, **r._asdict()} for m, r in rated.items()],
    )


def undo(tx: Tx, guild_id: int, game: str, match_id: int) -> None:
    """Puts a void match's players back as they were, and takes the first step of the replay."""
    voided = update(results).filter_by(match_id=match_id).values(stale=False).returning(results)
    before = {row.member_id: Rating(row.mu, row.sigma) for row in tx.run(voided)}
    _hand_on(tx, game, match_id, before)
    theirs = (ratings.c.game == game) & ratings.c.member_id.in_(before)
    tx.run(update(ratings).where(theirs).values(played=ratings.c.played - 1))
    tx.run(delete(ratings).where(theirs, ratings.c.played == 0))
    replay(tx, guild_id)


@lengthy
def replay(tx: Tx, guild_id: int) -> bool:
    """Rates some stale results again. Returns whether there are more."""
    # The lock that recording a match takes.
    tx.run(select(guilds.c.id).filter_by(id=guild_id).with_for_update(key_share=True)).all()
    done = 0
    while (oldest := tx.rows(_OLDEST_STALE, {"guild": guild_id})) and done < RESULTS_A_STEP:
        ((match_id, number),) = oldest
        rows = tx.rows(_TABLE, which := {"match": match_id, "table": number})
        before = {row.member_id: Rating(row.mu, row.sigma) for row in rows}
        after = rate(before, {row.member_id: row.points for row in rows}, [before])
        tx.rows(_UNMARK, which)
        _hand_on(tx, rows[0].game, match_id, after)
        done += len(rows)
    return bool(oldest)


def _hand_on(tx: Tx, game: str, match_id: int, rated: Mapping[int, Rating]) -> None:
    """Gives each rating to its player's next result, or if there is none, to the player."""
    for member, rating in rated.items():
        theirs = {"member": member, "of_game": game}
        if later := tx.rows(_NEXT, {**theirs, "after": match_id}):
            which = {"member": member, "match": later[0].match_id}
            tx.rows(_CORRECT_RESULT, which | rating._asdict())
        else:
            tx.rows(_CORRECT_RATING, theirs | rating._asdict())


def of_member(tx: Tx, member_id: int) -> list[Skill]:
    query = select(ratings).filter_by(member_id=member_id).order_by(ratings.c.game)
    return [Skill(row.game, Rating(row.mu, row.sigma), row.played) for row in tx.run(query)]
