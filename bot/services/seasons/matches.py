"""Ranked matches: the one way in to standings and ratings, and the one way to take one back."""

from collections.abc import Collection, Mapping

from sqlalchemy import insert, select, update

from bot.services.core.transaction import Refusal, Tx
from bot.services.seasons import calendar, ratings, scoring, standings
from bot.services.seasons.scoring import Placing, placing_points
from bot.storage.database import upsert
from bot.storage.schema.seasons import matches, results
from engine.phrases import phrase


def is_running(tx: Tx, guild_id: int, at: float | None = None) -> bool:
    """Whether a match that ended now, or then, would be in a season, even one yet to roll on."""
    season, at = calendar.latest(tx, guild_id), at or tx.now
    if season is None or season.closed_at is not None or season.is_league:
        return False
    return season.starts_at <= at and (at < season.ends_at or season.rolls_on)


def record_match(
    tx: Tx,
    guild_id: int,
    contest_id: int,
    game_key: str,
    nets: Mapping[int, int | None],
    opponents: Mapping[int, Collection[int]],
    points: Mapping[int, float] | None = None,
) -> None:
    """Stores a match. `nets` has None for a leaver. Outside a season, only ratings move.

    `points` are the contest's own, where its field had others besides these members.
    """
    if len(nets) < 2:
        return
    season = calendar.catch_up(tx, guild_id)
    if season and (tx.now < season.starts_at or season.is_league):
        season = None
    match_id = tx.run(
        upsert(tx.connection, matches)
        .values(guild_id=guild_id, contest_id=contest_id, game=game_key, ended_at=tx.now)
        .values(season_id=season.id if season else None, voided=False)
        .on_conflict_do_nothing(index_elements=["contest_id"])
        .returning(matches.c.id)
    ).scalar()
    if match_id is None:
        return
    points = points or placing_points(nets)
    table_of = {m: frozenset(nets.keys() & {m, *opponents.get(m, ())}) for m in nets}
    numbers = {table: number for number, table in enumerate(dict.fromkeys(table_of.values()))}
    new = {m: Placing(match_id, points[m], len(table) - 1, table) for m, table in table_of.items()}
    if season:
        earlier = standings.histories(tx, season.id, nets.keys())
        for member, result in new.items():
            counted = scoring.counts(season.rules, earlier[member], table_of[member] - {member})
            new[member] = result._replace(counted=counted)
        standings.store(tx, season.id, season.rules, {m: [*earlier[m], new[m]] for m in nets})
    before = ratings.current(tx, game_key, nets.keys())
    ratings.store(tx, game_key, ratings.rate(before, points, numbers), played=1)
    rows = [
        {
            "match_id": match_id,
            "member_id": member,
            "table_number": numbers[table_of[member]],
            "rivals": result.rivals,
            "net": nets[member],
            "points": result.points,
            "counted": result.counted,
            **before[member]._asdict(),
        }
        for member, result in new.items()
    ]
    tx.run(insert(results), rows)
    if season and nets.keys() & set(tx.run(standings.struck(season.id)).scalars()):
        standings.rebuild(tx, season.id, season.rules, nets.keys())


def recount_around(tx: Tx, season: calendar.Season, member_id: int) -> None:
    """After a disqualification or its undoing: rebuilds the standings of all who met them."""
    mine = results.alias()
    theirs = select(mine.c.match_id).join(matches).where(matches.c.season_id == season.id)
    met = results.c.match_id.in_(theirs.where(mine.c.member_id == member_id))
    players = set(tx.run(select(results.c.member_id).where(met)).scalars())
    standings.rebuild(tx, season.id, season.rules, players)


def times_met(tx: Tx, guild_id: int, member_ids: Collection[int]) -> Mapping[frozenset[int], int]:
    """Whole meetings this season, weighed as the cap weighs them. Pairs with none are left out."""
    season = calendar.latest(tx, guild_id)
    if season is None or season.ends_at <= tx.now:
        return {}
    return {
        frozenset((member, rival)): int(times)
        for member, played in standings.histories(tx, season.id, member_ids).items()
        for rival, times in scoring.meetings(played).items()
        if rival != member and times >= 1
    }


def void_match(tx: Tx, guild_id: int, match_id: int) -> None:
    """Strikes a match from ratings and standings, even a closed season's: cheats are found late."""
    calendar.catch_up(tx, guild_id)
    query = select(matches).filter_by(guild_id=guild_id, contest_id=match_id)
    match = tx.run(query).first() if 0 <= match_id < 2**63 else None
    if match is None:
        raise Refusal(
            phrase("This server has no ranked match with that id. `/season matches` lists them.")
        )
    if match.voided:
        raise Refusal(phrase("Match {match_id} is void already.", match_id=match_id))
    tx.run(update(matches).filter_by(id=match.id).values(voided=True))
    its_results = update(results).filter_by(match_id=match.id).values(counted=False)
    players = tx.run(its_results.returning(results.c.member_id)).scalars().all()
    ratings.undo(tx, guild_id, match.game, match.id)
    if match.season_id:
        season = calendar.load(tx, match.season_id)
        standings.rebuild(tx, season.id, season.rules, players)
        if season.closed_at is not None:
            calendar.announce_result(tx, season)
