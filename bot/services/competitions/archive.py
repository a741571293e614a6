"""What can be looked up about seasons: a table with its title, past champions, and the export."""

from typing import Any, NamedTuple

from sqlalchemy import select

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
from bot.storage.schema.contests import night_players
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
    titles = [champions.title_of(tx, each) for each in found[:PAGE_SIZE]]
    return Archive(page, len(found) > PAGE_SIZE, titles)


def won_by(tx: Tx, member: Member) -> list[Season]:
    """Only a season that they led, or whose final they were in, is looked into."""
    out = standing.cannot_win(member.guild_id)
    own, rival = standings.alias(), standings.alias()
    ahead = select(rival.c.member_id).where(
        rival.c.season_id == seasons.c.id,
        rival.c.merit > own.c.merit,
        rival.c.member_id.not_in(out),
        rival.c.member_id.not_in(standing.struck_from_season(seasons.c.id).correlate(seasons)),
        rival.c.member_id.not_in(standing.absent_from(seasons.c.id).correlate(seasons)),
    )
    finals = select(night_players.c.night_id).filter_by(member_id=member.id)
    led = select(own.c.member_id).where(
        own.c.season_id == seasons.c.id,
        own.c.member_id == member.id,
        ~ahead.correlate(seasons, own).exists(),
    )
    theirs = calendar.closed(member.guild_id).where(led.exists() | seasons.c.final_id.in_(finals))
    return [
        season
        for season in calendar.listed(tx, theirs)
        if any(each.member_id == member.id for each in champions.title_of(tx, season).champions)
    ]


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
