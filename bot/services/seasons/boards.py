"""One page of a season's standings."""

from typing import NamedTuple

from bot.services.core.paging import PAGE_SIZE, nearest_page
from bot.services.core.transaction import Tx
from bot.services.people import presence
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.services.seasons.standings import Ranking, Standing


class SeasonBoard(NamedTuple):
    season: Season
    ranked: int
    page: int
    pages: int
    entries: list[Standing]
    mine: Standing | None = None
    is_struck: bool = False
    """Whether the reader is disqualified."""


def page_of(tx: Tx, season: Season, page: int = 0, reader: int | None = None) -> SeasonBoard:
    ranking = Ranking(tx, season)
    page, pages = nearest_page(page, ranking.ranked, PAGE_SIZE)
    entries = ranking.stretch(page * PAGE_SIZE, PAGE_SIZE)
    board = SeasonBoard(season, ranking.ranked, page, pages, entries)
    if reader is None:
        return board
    if season.closed_at is None:
        presence.review(tx, season.guild_id, [each.user for each in entries])
    return board._replace(mine=ranking.of(reader), is_struck=calendar.is_struck(tx, season, reader))
