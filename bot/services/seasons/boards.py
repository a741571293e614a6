"""What members can look up: standings, the archive, and their own matches."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import select

from bot.services.core import when
from bot.services.core.paging import PAGE_SIZE, nearest_page
from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx
from bot.services.people import presence
from bot.services.people.members import Member
from bot.services.seasons import calendar, leagues, ratings, standings
from bot.services.seasons.calendar import Season
from bot.services.seasons.standings import Ladder, Standing
from bot.storage.schema.seasons import matches, results, seasons
from engine.phrases import phrase


@dataclass(frozen=True)
class SeasonBoard:
    season: Season
    ranked: int
    page: int
    pages: int
    entries: list[Standing]
    mine: Standing | None
    is_struck: bool = False
    """Whether the reader is disqualified."""
    before: tuple[Season, list[Standing]] | None = None
    """For a league: the one before, with its champions."""


class Profile(NamedTuple):
    season: Season | None
    standing: Standing | None
    skills: list[ratings.Skill]


class PastMatch(NamedTuple):
    id: int
    game: str
    ended_at: float
    season_number: int | None
    voided: bool
    counted: bool
    net: int | None
    points: float


class MatchList(NamedTuple):
    page: int
    more: bool
    matches: list[PastMatch]


class Archive(NamedTuple):
    page: int
    more: bool
    seasons: list[tuple[Season, list[Standing]]]
    """Each with its champions."""


def board(tx: Tx, member: Member, number: int | None = None, page: int = 0) -> SeasonBoard:
    """One page of a season's standings: by default, the latest season's."""
    season = calendar.latest(tx, member.guild_id)
    if season is None and number is None and leagues.first(tx, leagues.of_server(member.guild_id)):
        return league(tx, member, page=page)
    if season is None:
        raise Refusal(phrase("This server has had no season. A moderator can use `/season start`."))
    if number not in (None, season.number):
        if not 1 <= (number or 0) < season.number:
            raise Refusal(
                phrase("Seasons here are numbered from 1 to {number}.", number=season.number)
            )
        query = select(seasons).filter_by(guild_id=member.guild_id, number=number)
        season = Season.of(tx.run(query.where(~seasons.c.is_automatic)).one())
    return _board(tx, season, page, member.id)


def league(tx: Tx, member: Member, season_id: int = 0, page: int = 0) -> SeasonBoard:
    """One page of a league's standings: by default, those of the latest to have begun."""
    query = leagues.of_server(member.guild_id)
    begun = query.where(seasons.c.starts_at <= tx.now)
    found = leagues.first(tx, query.filter_by(id=season_id) if season_id else begun)
    if found is None:
        raise Refusal(
            phrase("The league begins with the first day on which three enter the `/showdown`.")
        )
    return _board(tx, found, page, member.id)


def top(tx: Tx, season_id: int) -> SeasonBoard | None:
    """A season's first page. None for a season that was dropped before it began."""
    row = tx.run(select(seasons).filter_by(id=season_id)).first()
    return _board(tx, Season.of(row), 0, None) if row else None


def _board(tx: Tx, season: Season, page: int, member_id: int | None) -> SeasonBoard:
    ladder = Ladder(tx, season.id)
    page, pages = nearest_page(page, ladder.ranked, PAGE_SIZE)
    entries = ladder.stretch(page * PAGE_SIZE, PAGE_SIZE)
    if member_id and season.closed_at is None:
        presence.review(tx, season.guild_id, [each.user for each in entries])
    mine = ladder.of(member_id) if member_id else None
    is_struck = member_id in set(tx.run(standings.struck(season.id)).scalars())
    earlier = leagues.of_server(season.guild_id).where(
        seasons.c.first_day < (season.first_day or 0), seasons.c.closed_at.is_not(None)
    )
    last = leagues.first(tx, earlier) if season.is_league else None
    before = (last, Ladder(tx, last.id).champions()) if last else None
    return SeasonBoard(season, ladder.ranked, page, pages, entries, mine, is_struck, before)


def profile(tx: Tx, member: Member) -> Profile:
    season = calendar.latest(tx, member.guild_id)
    standing = Ladder(tx, season.id).of(member.id) if season else None
    return Profile(season, standing, ratings.of_member(tx, member.id))


def matches_of(tx: Tx, member: Member, page: int = 0) -> MatchList:
    match, mine, page = matches.c, results.c, max(page, 0)
    query = (
        select(match.contest_id.label("id"), match.game, match.ended_at, match.voided)
        .add_columns(seasons.c.number.label("season_number"), mine.counted, mine.net, mine.points)
        .select_from(results.join(matches).outerjoin(seasons))
        .where(mine.member_id == member.id)
        .order_by(mine.match_id.desc())
    )
    rows = tx.run(query.offset(page * PAGE_SIZE).limit(PAGE_SIZE + 1)).all()
    return MatchList(
        page, len(rows) > PAGE_SIZE, [from_row(PastMatch, row) for row in rows[:PAGE_SIZE]]
    )


def archive(tx: Tx, member: Member, page: int = 0) -> Archive:
    page = max(page, 0)
    query = (
        select(seasons)
        .where(seasons.c.guild_id == member.guild_id, seasons.c.closed_at.is_not(None))
        .order_by(seasons.c.ends_at.desc(), seasons.c.id.desc())
    )
    rows = tx.run(query.offset(page * PAGE_SIZE).limit(PAGE_SIZE + 1)).all()
    past = [(Season.of(row), Ladder(tx, row.id).champions()) for row in rows[:PAGE_SIZE]]
    return Archive(page, len(rows) > PAGE_SIZE, past)


def export_standings(tx: Tx, guild_id: int | None) -> list[dict[str, Any]]:
    """Every season's standings as rows, the newest season first."""
    query = select(seasons).where(~seasons.c.is_automatic)
    query = query.order_by(seasons.c.guild_id, seasons.c.number.desc())
    found = tx.run(query if guild_id is None else query.filter_by(guild_id=guild_id)).all()
    return [
        {
            "guild": str(season.guild_id),
            "season": season.number,
            "starts": when.iso(season.starts_at),
            "ends": when.iso(season.ends_at),
            "final": season.closed_at is not None,
            "rank": each.place,
            "player": each.user,
            "name": each.name,
            "points": each.mean,
            "counted": each.counted,
            "played": each.played,
        }
        for season in map(Season.of, found)
        for each in Ladder(tx, season.id).everyone()
    ]
