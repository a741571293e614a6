"""`/leaderboard`, `/stats`, `/history` and `/verify`."""

from typing import Literal

import discord
from discord.app_commands import autocomplete, command, describe

from bot.chat.commands import suggestions
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.core.language import say, speaking
from bot.screens.records import leaderboards as board_screens
from bot.screens.records.receipts import receipt_screen
from bot.services.people import servers, standing
from bot.services.play.totals import ALL_GAMES
from bot.services.records import history, leaderboards, profiles, receipts
from bot.services.records.leaderboards import Tab
from engine.games import GAMES
from engine.reading import one_of


@command(description="See who is winning in this server, and your own rank.")
@describe(
    game="One game only",
    period="Since when (usually all time)",
    tab="Winnings among people, winnings at tables with bots, or balance",
    share="Show it to the whole channel",
)
@autocomplete(game=suggestions.games)
@answered
async def leaderboard(
    request: Request,
    game: str | None = None,
    period: Literal["all", "month", "week", "day"] = "all",
    tab: Literal["people", "bots", "balance"] | None = None,
    share: bool = False,
) -> None:
    key = one_of(say("game"), game or ALL_GAMES, [*GAMES, ALL_GAMES])
    member = await request.member()
    if share:
        await request.read(standing.check_not_barred, member)
    board = await request.read(
        leaderboards.leaderboard, member, Tab(tab) if tab else None, key, period
    )
    if not share:
        await request.tell(board_screens.leaderboard_screen(board))
        return
    with speaking(await request.read(servers.language_of, member.guild_id)):
        await request.announce(board_screens.leaderboard_screen(board, is_shared=True))


@command(description="See your results in each game, or another member's and how you compare.")
@describe(member="Whose results. Without it, your own")
@answered
async def stats(request: Request, member: discord.User | None = None) -> None:
    asker = await request.member()
    profile = await request.read(profiles.profile, asker, str(member.id) if member else None)
    await request.tell(board_screens.stats_screen(profile))


@command(name="history", description="See your latest hands.")
@answered
async def past_hands(request: Request) -> None:
    member = await request.member()
    await request.tell(board_screens.history_screen(await request.read(history.of_member, member)))


@command(description="Get a closed table's receipt, to check its deals for yourself.")
@describe(table="The table's number. Without it, your latest")
@autocomplete(table=suggestions.own_tables(closed_only=True))
@answered
async def verify(request: Request, table: int | None = None) -> None:
    member = await request.member()
    receipt = await request.read(receipts.for_member, member, table, request.caller.can_see)
    await request.tell(receipt_screen(receipt))


@control(actions.LEADERBOARD_PAGE)
async def turn_leaderboard(
    request: Request, guild_id: int, tab: Tab, game: str, period: str, page: int, _button: str
) -> None:
    member = await request.member(guild_id)
    board = await request.read(leaderboards.leaderboard, member, tab, game, period, page)
    await request.turn_page(board_screens.leaderboard_screen(board))


@control(actions.HISTORY_PAGE)
async def turn_history(request: Request, guild_id: int, page: int) -> None:
    member = await request.member(guild_id)
    past = await request.read(history.of_member, member, max(page, 0))
    await request.turn_page(board_screens.history_screen(past))
