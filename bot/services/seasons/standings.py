"""A season's standings, kept up to date so that a page never reads the results."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Select,
    bindparam,
    delete,
    func,
    insert,
    select,
    union_all,
    update,
)

from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.people import standing
from bot.services.seasons import scoring
from bot.services.seasons.scoring import BAND, Placing, Rules, Score
from bot.storage.database import upsert
from bot.storage.schema import members, people
from bot.storage.schema.seasons import (
    matches,
    results,
    season_absences,
    seasons,
    standing_bands,
    standings,
    strikes,
)

Histories = dict[int, list[Placing]]


class Standing(NamedTuple):
    place: int | None
    """None while unranked."""
    member_id: int
    user: str | None
    name: str
    mean: float
    counted: int
    played: int
    username: str | None = None


def histories(tx: Tx, season_id: int, member_ids: Collection[int]) -> Histories:
    """Each one's results in order. The tables in them name only these members."""
    return _histories(tx, season_id, results.c.member_id.in_(member_ids))


def struck(season_id: int | None) -> Select[int]:
    return select(strikes.c.member_id).filter_by(season_id=season_id)


def matches_of_the_struck(season_id: int) -> Select[int]:
    theirs = results.alias()
    query = select(theirs.c.match_id).join(matches).where(matches.c.season_id == season_id)
    return query.where(theirs.c.member_id.in_(struck(season_id))).correlate(None)


def _histories(tx: Tx, season_id: int, wanted: ColumnElement[bool]) -> Histories:
    query = select(results).join(matches).where(wanted, matches.c.season_id == season_id)
    query = query.where(~matches.c.voided, results.c.member_id.not_in(struck(season_id)))
    found: Histories = defaultdict(list)
    tables: dict[tuple[int, int], set[int]] = defaultdict(set)
    rescored = _rescored(tx, season_id)
    for row in tx.run(query.order_by(results.c.match_id)):
        table = tables[row.match_id, row.table_number]
        table.add(row.member_id)
        points, rivals = rescored.get((row.match_id, row.member_id), (row.points, row.rivals))
        found[row.member_id].append(Placing(row.match_id, points, rivals, table, row.counted))
    return found


def _rescored(tx: Tx, season_id: int) -> dict[tuple[int, int], tuple[float, int]]:
    """By match and member: their points and rivals once the disqualified are taken out."""
    if not tx.run(struck(season_id)).first():
        return {}
    others = select(results).where(results.c.member_id.not_in(struck(season_id)))
    others = others.where(results.c.match_id.in_(matches_of_the_struck(season_id)))
    fields: dict[int, list[Any]] = defaultdict(list)
    for row in tx.run(others):
        fields[row.match_id].append(row)
    found = {}
    for match_id, rows in fields.items():
        points = scoring.placing_points({row.member_id: row.net for row in rows})
        sizes = Counter(row.table_number for row in rows)
        for row in rows:
            found[match_id, row.member_id] = points[row.member_id], sizes[row.table_number] - 1
    return found


def store(tx: Tx, season_id: int, rules: Rules, played: Mapping[int, list[Placing]]) -> None:
    scores = {member: scoring.score(rules, past) for member, past in played.items() if past}
    replace(tx, season_id, played.keys(), scores)


def replace(
    tx: Tx, season_id: int, member_ids: Collection[int], scores: Mapping[int, Score]
) -> None:
    """Replaces these members' standings. The only writer, so the bands always agree."""
    theirs = (standings.c.season_id == season_id) & standings.c.member_id.in_(member_ids)
    before = tx.run(delete(standings).where(theirs).returning(standings.c.merit)).scalars().all()
    if scores:
        tx.run(
            insert(standings),
            [{"season_id": season_id, "member_id": m, **s._asdict()} for m, s in scores.items()],
        )
    sizes = Counter(each.merit // BAND for each in scores.values() if each.merit is not None)
    sizes.subtract(merit // BAND for merit in before if merit is not None)
    if rows := [{"season_id": season_id, "band": b, "size": n} for b, n in sizes.items() if n]:
        add = upsert(tx.connection, standing_bands)
        grown = {"size": standing_bands.c.size + add.excluded.size}
        tx.run(add.on_conflict_do_update(index_elements=["season_id", "band"], set_=grown), rows)


def rebuild(tx: Tx, season_id: int, rules: Rules, member_ids: Collection[int]) -> None:
    """Recounts these members' standings. Each rests on its own matches, so no other changes."""
    own = results.alias()
    their_matches = select(own.c.match_id).where(own.c.member_id.in_(member_ids))
    stored = _histories(tx, season_id, results.c.match_id.in_(their_matches))
    judged = {member: scoring.recount(rules, member, stored[member]) for member in member_ids}
    changes = [
        {"match": new.match_id, "member": member, "counted": new.counted}
        for member in member_ids
        for old, new in zip(stored[member], judged[member], strict=True)
        if old.counted != new.counted
    ]
    if changes:
        one = update(results).filter_by(match_id=bindparam("match"), member_id=bindparam("member"))
        tx.run(one, changes)
    store(tx, season_id, rules, judged)


class Ladder:
    """One season's standings, less those who are barred or gone. Equal merits share a place."""

    def __init__(self, tx: Tx, season_id: int) -> None:
        self._tx, self._rows = tx, standings.c.season_id == season_id
        bands = select(standing_bands.c.band, standing_bands.c.size).filter_by(season_id=season_id)
        sizes = Counter({row.band: row.size for row in tx.run(bands)})
        season = tx.run(select(seasons).filter_by(id=season_id)).one()
        excluded = standing.excluded(season.guild_id)
        if season.closed_at is not None:  # Leaving after the close changes nothing.
            absent = select(season_absences.c.member_id).filter_by(season_id=season_id)
            excluded = union_all(standing.barred(season.guild_id), absent)
        is_out = standings.c.member_id.in_(excluded)
        if out := tx.run(select(standings.c.merit).where(self._rows, is_out)).scalars().all():
            sizes.subtract(merit // BAND for merit in out if merit is not None)
            self._rows &= ~is_out
        self._bands = sorted(sizes.items(), reverse=True)
        self.ranked: int = sizes.total()

    def stretch(self, skip: int, most: int) -> list[Standing]:
        within = skip
        for band, size in self._bands:
            if within < size:
                ceiling = (band + 1) * BAND
                break
            within -= size
        else:
            return []
        # Skips through the index alone, and looks up names only for the rows that are kept.
        each = standings.c
        ids = (
            select(each.member_id)
            .where(self._rows, each.merit < ceiling)
            .order_by(each.merit.desc(), each.member_id.desc())
        )
        kept = self._tx.run(ids.offset(within).limit(most)).scalars().all()
        rows = self._tx.run(self._named().where(standings.c.member_id.in_(kept))).all()
        return list(self._placed(sorted(rows, key=lambda row: kept.index(row.member_id)), skip))

    def of(self, member_id: int) -> Standing | None:
        row = self._tx.run(self._named().where(standings.c.member_id == member_id)).first()
        return from_row(Standing, row, place=self._place(row.merit)) if row else None

    def everyone(self) -> Iterator[Standing]:
        """The unranked come last."""
        order = standings.c.merit.desc().nulls_last(), standings.c.member_id.desc()
        return self._placed(self._tx.run(self._named().order_by(*order)).all(), 0)

    def champions(self) -> list[Standing]:
        ranked = select(standings.c.merit).where(self._rows, standings.c.merit.is_not(None))
        best = ranked.order_by(standings.c.merit.desc()).limit(1)
        if (merit := self._tx.run(best).scalar()) is None:
            return []
        rows = self._tx.run(self._named().where(standings.c.merit == merit))
        return [from_row(Standing, row, place=1) for row in rows]

    def _named(self) -> Select[*tuple[Any, ...]]:
        each = standings.c
        return (
            select(each.merit, each.member_id, people.c.user, members.c.name, members.c.username)
            .add_columns(each.mean, each.counted, each.played)
            .select_from(standings.join(members).join(people))
            .where(self._rows)
        )

    def _placed(self, rows: Collection[Any], above: int) -> Iterator[Standing]:
        place = last = None
        for position, row in enumerate(rows, above + 1):
            if row.merit != last:
                place = self._place(row.merit) if None in (last, row.merit) else position
            last = row.merit
            yield from_row(Standing, row, place=place)

    def _place(self, merit: int | None) -> int | None:
        if merit is None:
            return None
        own = merit // BAND
        just_above = select(func.count()).where(
            self._rows,
            standings.c.merit > merit,
            standings.c.merit < (own + 1) * BAND,
        )
        higher_bands: int = sum(size for band, size in self._bands if band > own)
        return 1 + higher_bands + int(self._tx.run(just_above).scalar_one())
