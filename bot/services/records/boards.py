"""The one board: which tab `/leaderboard` opens on, and what each holds."""

from typing import NamedTuple

from bot.services.competitions import archive
from bot.services.competitions.archive import Archive, SeasonPage
from bot.services.core.transaction import Tx
from bot.services.nights import titles
from bot.services.nights.titles import History
from bot.services.people.members import Member
from bot.services.play.totals import ALL_GAMES
from bot.services.records import leaderboards
from bot.services.records.leaderboards import Board, Tab
from bot.services.seasons import calendar
from bot.services.seasons.standings import Ranking


class Address(NamedTuple):
    tab: Tab
    game: str = ALL_GAMES
    period: str = "all"
    season: int = 0
    """Its number, or 0 for the running one."""
    page: int = 0


class Opened(NamedTuple):
    reader: Member
    address: Address
    content: SeasonPage | Archive | History | Board


def opening_tab(tx: Tx, member: Member, game: str, period: str) -> Tab:
    """The first that has anything. A game or a period asks for winnings."""
    if (game, period) != (ALL_GAMES, "all"):
        return leaderboards.with_winnings(tx, member, game, period) or Tab.PEOPLE
    if Ranking(tx, calendar.running(tx, member.guild_id)).ranked:
        return Tab.SEASON
    if tx.run(titles.finished(member.guild_id).limit(1)).first():
        return Tab.NIGHTS
    return leaderboards.with_winnings(tx, member, game, period) or Tab.BALANCE


def look(tx: Tx, member: Member, address: Address) -> Opened:
    tab, game, period, season, page = address
    content: SeasonPage | Archive | History | Board
    if tab == Tab.SEASON:
        content = archive.season_page(tx, member, season, page)
    elif tab == Tab.PAST_SEASONS:
        content = archive.past(tx, member.guild_id, page)
    elif tab == Tab.NIGHTS:
        content = titles.history(tx, member, page)
    else:
        content = leaderboards.leaderboard(tx, member, tab, game, period, page)
    return Opened(member, address, content)
