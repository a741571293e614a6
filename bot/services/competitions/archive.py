"""What can be looked up about seasons: a table with its title, past champions, and the export."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, case, exists, select

from bot.services.competitions import champions
from bot.services.competitions.champions import Title
from bot.services.core import when
from bot.services.core.paging import PAGE_SIZE
from bot.services.core.transaction import Refusal, Tx
from bot.services.people import standing
from bot.services.people.members import Member
from bot.services.seasons import boards, calendar
from bot.services.seasons.boards import SeasonBoard
from bot.services.seasons.calendar import Season
from bot.services.seasons.standings import Ranking, Standing
from bot.storage.schema.contests import night_players, nights
from bot.storage.schema.seasons import seasons, standings
from engine.phrases import phrase


class SeasonPage(NamedTuple):
    board: SeasonBoard
    title: Title
    last: Title | None = None
    """Beside the running season: that of the one before."""
    planned: Season | None = None


class Archive(NamedTuple):
    page: int
    more: bool
    titles: list[Title]


def season_page(tx: Tx, member: Member, number: int = 0, page: int = 0) -> SeasonPage:
    """By default, of the running season."""
    running = calendar.running(tx, member.guild_id)
    season = calendar.find(tx, member.guild_id, number=number) if number else running
    if season is None:
        raise Refusal(phrase("This server has had no such season. Pick one from the list."))
    found = SeasonPage(boards.page_of(tx, season, page, member.id), champions.title_of(tx, season))
    if season.id != running.id:
        return found
    last = calendar.listed(tx, calendar.closed(member.guild_id).limit(1))
    return found._replace(
        last=champions.title_of(tx, last[0]) if last else None,
        planned=calendar.planned(tx, member.guild_id),
    )


def announced(tx: Tx, guild_id: int, season_id: int) -> SeasonPage | None:
    """None for a season that was dropped before it began."""
    season = calendar.find(tx, guild_id, id=season_id)
    if season is None:
        return None
    return SeasonPage(boards.page_of(tx, season), champions.title_of(tx, season))


def past(tx: Tx, guild_id: int, page: int = 0) -> Archive:
    page = max(page, 0)
    found = calendar.listed(
        tx, calendar.closed(guild_id).offset(page * PAGE_SIZE).limit(PAGE_SIZE + 1)
    )
    return Archive(page, len(found) > PAGE_SIZE, champions.titles_of(tx, found[:PAGE_SIZE]))


def won_by(tx: Tx, member: Member) -> list[Season]:
    """The newest first. It agrees with `title_of`, which is too slow to ask of every season.

    So that is asked only about a final with no plain winner, such as one that was cancelled.
    """
    own, rival = standings.alias(), standings.alias()
    ahead = select(rival.c.member_id).where(
        rival.c.season_id == seasons.c.id,
        rival.c.merit > own.c.merit,
        standing.may_win_season(member.guild_id, rival.c.member_id),
    )
    led = select(own.c.member_id).where(
        own.c.season_id == seasons.c.id,
        own.c.member_id == member.id,
        own.c.merit.is_not(None),
        standing.may_win_season(member.guild_id, own.c.member_id),
        ~ahead.correlate(seasons, own).exists(),
    )
    finals = select(night_players.c.night_id).filter_by(member_id=member.id)
    winner, final_id = _plain_winner(member.guild_id), seasons.c.final_id
    is_theirs = case((final_id.is_(None), led.exists()), else_=winner == member.id)
    may_be = final_id.is_not(None) & winner.is_(None) & (led.exists() | final_id.in_(finals))
    closed = calendar.closed(member.guild_id)
    won = calendar.listed(tx, closed.where(is_theirs)) + [
        season
        for season in calendar.listed(tx, closed.where(may_be))
        if any(each.member_id == member.id for each in champions.title_of(tx, season).champions)
    ]
    return sorted(won, key=lambda season: season.ends_at, reverse=True)


def _plain_winner(guild_id: int) -> ColumnElement[int]:
    """Whoever stands alone in first place in the final of an outer query's season, and may win."""
    first, other = night_players.alias(), night_players.alias()
    is_shared = exists().where(
        other.c.night_id == first.c.night_id,
        other.c.place == 1,
        other.c.member_id != first.c.member_id,
    )
    query = select(first.c.member_id).join(nights, nights.c.id == first.c.night_id)
    query = query.where(nights.c.id == seasons.c.final_id, ~nights.c.is_uncounted)
    query = query.where(first.c.place == 1, ~first.c.is_struck, ~is_shared)
    return (
        query.where(standing.may_win_season(guild_id, first.c.member_id))
        .correlate(seasons)
        .scalar_subquery()
    )


def export(tx: Tx, guild_id: int | None) -> list[dict[str, Any]]:
    """Every season's standings as rows, the newest season first."""
    query = select(seasons).order_by(seasons.c.guild_id, seasons.c.number.desc())
    rows = []
    for season in calendar.listed(
        tx, query if guild_id is None else query.filter_by(guild_id=guild_id)
    ):
        won = {each.member_id: each for each in champions.title_of(tx, season).champions}
        table = list(Ranking(tx, season).everyone())
        # A void can leave a final's winner with nothing in the table.
        unranked = won.keys() - {each.member_id for each in table}
        table += [Standing(None, *won[who], 0, 0, 0, 0) for who in unranked]
        rows += [
            {
                "guild": str(season.guild_id),
                "season": season.number,
                "starts": when.iso(season.starts_at),
                "ends": when.iso(season.ends_at),
                "final": season.closed_at is not None,
                "rank": each.place,
                "player": each.user,
                "name": each.name,
                "points": each.points,
                "counted": each.counted,
                "played": each.played,
                "champion": each.member_id in won,
            }
            for each in table
        ]
    return rows
