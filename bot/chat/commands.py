"""The slash commands. Each reads its options, calls a service, and shows a screen."""

from typing import Any, Literal

import discord
from discord import app_commands
from discord.app_commands import autocomplete, command, describe

from bot.chat import admin, coaching, controls, daily_number, nights, privacy, seasons, suggestions
from bot.chat.request import Request, answered
from bot.screens import boards as board_screens
from bot.screens import charts, guide
from bot.services import boards, history, members, messages, playing, seating, tables, wallets
from bot.services import terms as limits
from bot.services.boards import ALL_GAMES, Tab
from bot.services.terms import read_terms
from bot.services.transaction import Refusal
from engine.games import GAMES, make_game
from engine.reading import one_of


@command(description="Open a table here. Friends can join, and bots fill the empty seats.")
@describe(
    game="Which game to play",
    seats="An exact number of seats. Without it, the table fits whoever joins",
    hands=f"How many hands: 1 to {limits.MOST_HANDS} (usually {limits.DEFAULT_HANDS})",
    timer=f"Seconds for each move: {limits.SHORTEST_TIMER} to {limits.LONGEST_TIMER:,} "
    f"(usually {limits.DEFAULT_TIMER})",
    bots="Who fills the empty seats (usually nash). Any other makes it practice",
    options="Stakes and variants, like: ante=5 stack=50",
)
@autocomplete(
    game=suggestions.games_and_presets, bots=suggestions.bots, options=suggestions.game_options
)
@answered
async def play(
    request: Request,
    game: str,
    seats: int | None = None,
    hands: int | None = None,
    timer: int | None = None,
    bots: str | None = None,
    options: str | None = None,
) -> None:
    await controls.open_table(request, read_terms(game, seats, hands, timer, bots, options))


@command(description="Make your bet or move. Only you see what you type.")
@describe(amount="A number of chips, ante or all-in; or your move, such as call or drop")
@answered
async def bet(request: Request, amount: str) -> None:
    await _move(request, "bet", amount)


@command(description="Pick your secret number or bid. Only you see it.")
@describe(number="A whole number, 1 or more")
@answered
async def pick(request: Request, number: str) -> None:
    await _move(request, "pick", number)


async def _move(request: Request, verb: str, text: str) -> None:
    table_id = await request.transact(playing.move_by_command, request.caller, verb, text)
    await request.show_seat(table_id)


table_group = app_commands.Group(name="table", description="Show, leave or end a table")
_WHICH = "The table's number, if it is not your own"


@table_group.command(name="show", description="Bring the table down to the bottom of the chat.")
@describe(table=_WHICH)
@autocomplete(table=suggestions.open_tables)
@answered
async def table_show(request: Request, table: int | None = None) -> None:
    here = request.interaction.channel_id
    table_id = await request.read(seating.meant_table, request.caller, here, table)
    found = await request.read(tables.load, table_id)
    if found.channel_id == here and found.is_public:
        controls.check_channel(request)
        await request.show_table(table_id)
    elif found.sitter_for(request.caller.user):
        await request.show_seat(table_id)
    else:
        raise Refusal(f"That table is in <#{found.channel_id}>. Use `/table show` there.")


@table_group.command(name="leave", description="Give up your seat. A dealt hand is played out.")
@answered
async def table_leave(request: Request) -> None:
    await request.transact(seating.leave, request.caller)
    await request.tell("You have left. A hand already dealt is played out with default moves.")


@table_group.command(name="kick", description="Host or moderator: remove a player from a table.")
@describe(player="Who to remove. They finish the hand in play")
@answered
async def table_kick(request: Request, player: discord.User) -> None:
    await request.transact(seating.kick, request.caller, str(player.id))
    await request.tell(f"{player.mention} is removed from the table, after any hand in play.")


@table_group.command(name="end", description="Host or moderator: end a table after this hand.")
@describe(table=_WHICH, refund="Moderators only: close at once, and refund the hand in play")
@autocomplete(table=suggestions.open_tables)
@answered
async def table_end(request: Request, table: int | None = None, refund: bool = False) -> None:
    here = request.interaction.channel_id
    table_id = await request.read(seating.meant_table, request.caller, here, table)
    closed = await request.transact(seating.end, request.caller, table_id, refund)
    await request.tell("The table has ended." if closed else "The table ends after this hand.")


@command(description="See your chips, and take a free rebuy if you are low.")
@answered
async def balance(request: Request) -> None:
    wallet = await request.transact(wallets.look, request.caller)
    await request.tell(board_screens.wallet_screen(wallet))


@command(description="Claim today's free chips.")
@answered
async def daily(request: Request) -> None:
    wallet = await request.transact(wallets.claim_daily, request.caller)
    await request.tell(board_screens.wallet_screen(wallet))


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
    key = one_of("game", game or ALL_GAMES, [*GAMES, ALL_GAMES])
    member = await request.transact(members.member_of, request.caller)
    board = await request.read(boards.leaderboard, member, Tab(tab) if tab else None, key, period)
    await (request.announce if share else request.tell)(board_screens.leaderboard_screen(board))


@command(description="See your results in each game.")
@answered
async def stats(request: Request) -> None:
    member = await request.transact(members.member_of, request.caller)
    records = await request.read(boards.records, member)
    points = await request.read(boards.winnings, member, sum(each.net for each in records))
    chart = await request.runner.compute(charts.winnings_chart, points) if points else None
    await request.tell(board_screens.stats_screen(member, records, chart))


@command(name="history", description="See your latest hands.")
@answered
async def past_hands(request: Request) -> None:
    member = await request.transact(members.member_of, request.caller)
    await request.tell(board_screens.history_screen(await request.read(history.of_member, member)))


@command(name="help", description="What Nashville is, and the quickest way into a game.")
@answered
async def show_help(request: Request) -> None:
    await request.tell(guide.help_screen(in_server=request.caller.guild_id is not None))


@command(description="A game's rules in three lines, with an example.")
@describe(game="Which game. Without it, your table's")
@autocomplete(game=suggestions.games)
@answered
async def rules(request: Request, game: str | None = None) -> None:
    if game:
        await request.tell(guide.rules_screen(make_game(game)))
    elif table_id := await request.read(tables.table_of, request.caller.user):
        await controls.rules(request, table_id)
    else:
        await request.tell(guide.games_screen())


@command(description="Choose whether your hands come by DM.")
@describe(dms="True: by DM. False: behind the table's My hand button")
@answered
async def settings(request: Request, dms: bool | None = None) -> None:
    wants_dms = await request.transact(messages.dm_preference, request.caller, dms)
    await request.tell(guide.settings_screen(wants_dms))


COMMANDS: list[Any] = [
    *(play, bet, pick, table_group),
    *(balance, daily, leaderboard, stats, past_hands),
    *(show_help, rules, settings),
    *coaching.COMMANDS,
    *(nights.COMMANDS + seasons.COMMANDS + daily_number.COMMANDS),
    *(admin.COMMANDS + privacy.COMMANDS),
]
