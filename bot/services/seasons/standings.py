"""A season's standings, kept up to date so that a page never reads the results."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, delete, func, insert, select, union_all

from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.people import standing
from bot.services.seasons.calendar import Season
from bot.storage.database import upsert
from bot.storage.prepared import Prepared
from bot.storage.schema import members, people
from bot.storage.schema.seasons import seasons, standing_bands, standings

_TIE_BREAKS = 2**20
BAND = 1_000 * _TIE_BREAKS
"""The merit of ten points."""

_NAMED = (
    select(standings.c.merit, standings.c.member_id, standings.c.points)
    .add_columns(standings.c.counted, standings.c.played, standings.c.nights)
    .add_columns(people.c.user, members.c.name, members.c.username)
    .select_from(standings.join(members).join(people))
)
_MAY_WIN = (standings.c.season_id == seasons.c.id) & standing.may_win_season(
    bindparam("guild"), standings.c.member_id
)
_BEST = select(standings.c.merit).where(_MAY_WIN, standings.c.merit.is_not(None))
_BEST = _BEST.order_by(standings.c.merit.desc())
_LEADERS = Prepared(
    _NAMED.add_columns(standings.c.season_id)
    .where(seasons.c.guild_id == bindparam("guild"))
    .where(seasons.c.number.between(bindparam("first"), bindparam("last")))
    .where(_MAY_WIN, standings.c.merit == _BEST.limit(1).correlate(seasons).scalar_subquery())
    .order_by(standings.c.member_id.desc())
)
_PODIUM = Prepared(_BEST.where(seasons.c.id == bindparam("season")).limit(3))
_MERIT = Prepared(
    select(standings.c.merit).filter_by(
        season_id=bindparam("season"), member_id=bindparam("member")
    )
)


class Total(NamedTuple):
    points: float
    played: int
    """Days and nights together."""
    counted: int
    nights: int

    @property
    def merit(self) -> int:
        """Orders the standings: by points, and then by more played."""
        return round(100 * self.points) * _TIE_BREAKS + self.played


class Standing(NamedTuple):
    place: int | None
    """None for someone who had too few matches in a past ladder."""
    member_id: int
    user: str | None
    name: str
    points: float
    counted: int
    played: int
    nights: int
    username: str | None = None


def store(tx: Tx, season_id: int, member_ids: Collection[int], totals: Mapping[int, Total]) -> None:
    """Replaces these members' standings. The only writer, so the bands always agree."""
    theirs = (standings.c.season_id == season_id) & standings.c.member_id.in_(member_ids)
    before = tx.run(delete(standings).where(theirs).returning(standings.c.merit)).scalars().all()
    if totals:
        tx.run(
            insert(standings).values(season_id=season_id),
            [{"member_id": m, "merit": each.merit, **each._asdict()} for m, each in totals.items()],
        )
    sizes = Counter(each.merit // BAND for each in totals.values())
    sizes.subtract(merit // BAND for merit in before)
    if rows := [{"season_id": season_id, "band": b, "size": n} for b, n in sizes.items() if n]:
        add = upsert(tx.connection, standing_bands)
        grown = {"size": standing_bands.c.size + add.excluded.size}
        tx.run(add.on_conflict_do_update(index_elements=["season_id", "band"], set_=grown), rows)
        tx.run(delete(standing_bands).filter_by(season_id=season_id, size=0))


def leaders(tx: Tx, run: Sequence[Season]) -> Mapping[int, list[Standing]]:
    """By season, for a run of one server's: the best of those who may win."""
    found, numbers = defaultdict(list), [season.number for season in run]
    span = {"guild": run[0].guild_id, "first": min(numbers), "last": max(numbers)}
    for row in tx.rows(_LEADERS, span):
        found[row.season_id].append(from_row(Standing, row, place=1))
    return found


def is_off_the_podium(tx: Tx, season: Season, member_id: int) -> bool:
    """Whether they took no part, or three who may win are ahead of them."""
    own = tx.rows(_MERIT, {"season": season.id, "member": member_id})
    top = tx.rows(_PODIUM, {"guild": season.guild_id, "season": season.id})
    return not own or sum(row.merit > (own[0].merit or 0) for row in top) == 3


def _best_merit(tx: Tx, among: ColumnElement[bool]) -> int | None:
    ranked = select(standings.c.merit).where(among, standings.c.merit.is_not(None))
    merit: int | None = tx.run(ranked.order_by(standings.c.merit.desc()).limit(1)).scalar()
    return merit


class Ranking:
    """One season's standings, less those who cannot win it. Equal merits share a place."""

    def __init__(self, tx: Tx, season: Season) -> None:
        self._tx, self._rows = tx, standings.c.season_id == season.id
        bands = select(standing_bands.c.band, standing_bands.c.size).filter_by(season_id=season.id)
        sizes = Counter({row.band: row.size for row in tx.run(bands)})
        is_out = self._is_out(season)
        if out := tx.run(select(standings.c.merit).where(self._rows, is_out)).scalars().all():
            sizes.subtract(merit // BAND for merit in out if merit is not None)
            self._rows &= ~is_out
        self._bands = sorted(sizes.items(), reverse=True)
        self.ranked: int = sizes.total()

    def _is_out(self, season: Season) -> ColumnElement[bool]:
        """Whoever goes after the close keeps their row, unless that would make them its winner."""
        each = standings.c
        cannot_win = each.member_id.in_(standing.cannot_win(season.guild_id, season_id=season.id))
        if season.closed_at is None:
            return cannot_win
        removed = union_all(
            standing.barred(season.guild_id),
            standing.struck_from_season(season.id),
            standing.absent_from(season.id),
        )
        best = _best_merit(self._tx, self._rows & ~cannot_win)
        is_ahead = func.coalesce(each.merit, -1) >= (best or 0)
        return cannot_win & (each.member_id.in_(removed) | is_ahead)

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

    def _named(self) -> Select[*tuple[Any, ...]]:
        return _NAMED.where(self._rows)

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
