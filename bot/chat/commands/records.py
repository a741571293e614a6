"""`/leaderboard` and `/stats`, and the buttons that lead to past hands and their receipts."""

from typing import Literal

import discord
from discord.app_commands import Choice, autocomplete, choices, command, describe

from bot.chat.commands import suggestions
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.core.language import say, speaking
from bot.screens.play.table import fair_deal_screen
from bot.screens.records.boards import SHARE, board_screen
from bot.screens.records.history import history_screen
from bot.screens.records.profiles import shared_screen, stats_screen
from bot.screens.records.receipts import receipt_screen
from bot.services.people import servers, standing
from bot.services.people.members import Member
from bot.services.play import tables
from bot.services.play.totals import ALL_GAMES
from bot.services.records import boards, history, profiles, receipts
from bot.services.records.boards import Address
from bot.services.records.leaderboards import Tab
from engine.games import GAMES
from engine.reading import one_of

_TABS = {
    "season": Tab.SEASON,
    "nights": Tab.NIGHTS,
    "winnings": Tab.PEOPLE,
    "winnings with bots": Tab.BOTS,
    "chips": Tab.BALANCE,
}


@command(description="See who is winning in this server, and your own rank.")
@describe(
    tab="The season, the nights, winnings or chips",
    season="A past season",
    game="Winnings in one game only",
    period="Winnings since when (usually all time)",
    share="Show it to the whole channel",
)
@choices(tab=[Choice(name=name, value=tab.value) for name, tab in _TABS.items()])
@autocomplete(game=suggestions.games)
@autocomplete(season=suggestions.seasons)
@answered
async def leaderboard(
    request: Request,
    tab: str | None = None,
    season: int | None = None,
    game: str | None = None,
    period: Literal["all", "month", "week", "day"] = "all",
    share: bool = False,
) -> None:
    key = one_of(say("game"), game or ALL_GAMES, [*GAMES, ALL_GAMES])
    member = await request.member()
    first = (
        Tab.SEASON if season else tab or await request.read(boards.opening_tab, member, key, period)
    )
    await _show_board(request, member, Address(Tab(first), key, period, season or 0), share)


@control(actions.BOARD)
async def turn_board(
    request: Request,
    guild_id: int,
    tab: Tab,
    game: str,
    period: str,
    season: int,
    page: int,
    button: str,
) -> None:
    member, address = await request.member(guild_id), Address(tab, game, period, season, page)
    await _show_board(request, member, address, button == SHARE)


async def _show_board(request: Request, member: Member, address: Address, is_shared: bool) -> None:
    opened = await request.read(boards.look, member, address)
    if not is_shared:
        await request.turn_page(board_screen(opened))
        return
    await request.read(standing.check_not_barred, member)
    with speaking(await request.read(servers.language_of, member.guild_id)):
        await request.announce(board_screen(opened, is_shared=True))


@command(description="See your profile, or another member's and how you compare.")
@describe(member="Whose profile. Without it, your own")
@answered
async def stats(request: Request, member: discord.User | None = None) -> None:
    await _show_profile(request, await request.member(), str(member.id) if member else None)


@control(actions.PROFILE)
async def own_profile(request: Request, guild_id: int) -> None:
    await _show_profile(request, await request.member(guild_id))


async def _show_profile(request: Request, asker: Member, user: str | None = None) -> None:
    profile = await request.read(profiles.profile, asker, user)
    await request.turn_page(stats_screen(profile, request.caller.guild_id == asker.guild_id))


@control(actions.SHARE_PROFILE)
async def share_profile(request: Request, guild_id: int) -> None:
    member = await request.member(guild_id)
    await request.read(standing.check_not_barred, member)
    profile = await request.read(profiles.profile, member)
    with speaking(await request.read(servers.language_of, guild_id)):
        await request.announce(shared_screen(profile))


@control(actions.HISTORY_PAGE)
async def turn_history(request: Request, guild_id: int, page: int) -> None:
    member = await request.member(guild_id)
    past = await request.read(history.of_member, member, max(page, 0))
    await request.turn_page(history_screen(past))


@control(actions.FAIR_DEAL)
async def fair_deal(request: Request, table_id: int) -> None:
    """Gives the receipt, or the commitment while that is all that may be shown."""
    table = await request.read(tables.load, table_id, request.caller)
    if await request.read(tables.may_publish_secret, table):
        member, can_see = await request.member(table.guild_id), request.caller.can_see
        screen = receipt_screen(await request.read(receipts.for_member, member, table_id, can_see))
    else:
        screen = fair_deal_screen((await request.app.tables.read(table_id)).table)
    await request.tell(screen)
