"""A skill rating for each game, from ranked matches. It outlasts seasons, and decides none."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from bot.services.core.transaction import Tx
from bot.storage.database import upsert
from bot.storage.schema.seasons import matches, ratings, results

SURE_SIGMA = 6.0  # Reached after about a dozen even matches.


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
    """Puts a match's players back as they were, and replays each later match that this reaches."""
    voided = tx.run(select(results).filter_by(match_id=match_id))
    changed = {row.member_id: Rating(row.mu, row.sigma) for row in voided}
    store(tx, game, changed, played=-1)
    its_players, corrections = list(changed), []
    later = (
        select(results)
        .join(matches)
        .where(matches.c.guild_id == guild_id, matches.c.game == game)
        .where(matches.c.id > match_id, ~matches.c.voided)
        .order_by(matches.c.id)
    )
    for later_id, group in groupby(tx.run(later), key=lambda row: row.match_id):
        rows = {row.member_id: row for row in group}
        reached = {row.table_number for member, row in rows.items() if member in changed}
        tables, before = defaultdict(list), {}
        for member, row in rows.items():
            if row.table_number in reached:
                tables[row.table_number].append(member)
                before[member] = changed.get(member, Rating(row.mu, row.sigma))
                corrections.append(
                    {"match": later_id, "member": member, **before[member]._asdict()}
                )
        changed |= rate(before, {m: row.points for m, row in rows.items()}, tables.values())
    if corrections:
        one = update(results).filter_by(match_id=bindparam("match"), member_id=bindparam("member"))
        tx.run(one, corrections)
    store(tx, game, changed, played=0)
    tx.run(delete(ratings).where(ratings.c.member_id.in_(its_players), ratings.c.played == 0))


def of_member(tx: Tx, member_id: int) -> list[Skill]:
    query = select(ratings).filter_by(member_id=member_id).order_by(ratings.c.game)
    return [Skill(row.game, Rating(row.mu, row.sigma), row.played) for row in tx.run(query)]
