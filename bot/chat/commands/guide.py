"""The welcome, `/help`, `/rules` and `/settings`."""

from discord.app_commands import autocomplete, command, describe

from bot.chat.commands import suggestions
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens import guide
from bot.screens.core import actions
from bot.screens.core.screen import Screen
from bot.services.party import challenges
from bot.services.play import tables
from bot.services.posts.outbox import Bulletin, Topic
from bot.services.rounds import reminders
from bot.services.views.dms import dm_preference
from engine.games import make_game


@bulletin(Topic.WELCOME)
async def welcome(_context: Context, _post: Bulletin) -> Screen:
    return guide.welcome_screen()


@command(name="help", description="What Nashville is, and the quickest way into a game.")
@answered
@control(actions.HELP)
async def show_help(request: Request) -> None:
    await request.turn_page(guide.help_screen(in_server=request.caller.guild_id is not None))


@control(actions.ORGANISING)
async def for_organisers(request: Request) -> None:
    await request.turn_page(guide.organisers_screen())


@control(actions.ALL_GAMES)
async def all_games(request: Request) -> None:
    await request.turn_page(guide.all_games_screen(in_server=request.caller.guild_id is not None))


@control(actions.ALL_COMMANDS)
async def all_commands(request: Request) -> None:
    await request.turn_page(guide.commands_screen())


@command(description="A game's rules in three lines, with an example.")
@describe(game="Which game. Without it, your table's")
@autocomplete(game=suggestions.games_and_presets)
@answered
async def rules(request: Request, game: str | None = None) -> None:
    if game:
        await game_rules(request, game)
    elif table_id := await request.read(tables.table_of, request.caller.user):
        await table_rules(request, table_id)
    else:
        await request.tell(guide.games_screen())


@command(description="Choose whether you get hands by DM, challenges, and a reminder of the daily.")
@describe(
    dms="True: by DM. False: in the channel, where only you see them",
    challenges="False: nobody can challenge you",
)
@answered
async def settings(
    request: Request, dms: bool | None = None, challenges: bool | None = None
) -> None:
    await request.tell(await _settings(request, dms, challenges))


async def _settings(
    request: Request, dms: bool | None, takes_challenges: bool | None, reminder: bool | None = None
) -> Screen:
    return guide.settings_screen(
        await request.transact(dm_preference, request.caller, dms),
        await request.transact(challenges.preference, request.caller, takes_challenges),
        await request.transact(reminders.preference, request.caller, reminder),
    )


@control(actions.GAME_RULES)
async def game_rules(request: Request, game: str) -> None:
    await request.tell(guide.rules_screen(make_game(game)))


@control(actions.TABLE_RULES)
async def table_rules(request: Request, table_id: int) -> None:
    table = await request.read(tables.load, table_id, request.caller)
    await request.tell(guide.rules_screen(table.terms.game))


@control(actions.SET_DMS)
async def set_dms(request: Request, wanted: int) -> None:
    await request.turn_page(await _settings(request, bool(wanted), None))


@control(actions.SET_CHALLENGES)
async def set_challenges(request: Request, wanted: int) -> None:
    await request.turn_page(await _settings(request, None, bool(wanted)))


@control(actions.SET_REMINDER)
async def set_reminder(request: Request, wanted: int) -> None:
    await request.turn_page(await _settings(request, None, None, bool(wanted)))
