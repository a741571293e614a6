"""`/round`: one sealed round for everyone in the channel."""

from discord.app_commands import allowed_contexts, autocomplete, command, describe

from bot.chat.commands import suggestions
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.core.language import say
from bot.screens.core.screen import Screen
from bot.screens.rounds import crowd_rounds as screens
from bot.services.core.outbox import Bulletin, Topic
from bot.services.rounds import crowd_rounds
from bot.services.rounds.crowd_rounds import USUAL_MINUTES


@command(name="round", description="One sealed round of a number game, for everyone here.")
@describe(game="Which game", minutes=f"How long it stays open (usually {USUAL_MINUTES})")
@autocomplete(game=suggestions.games_for_crowds)
@allowed_contexts(guilds=True, dms=False, private_channels=False)
@answered
async def open_round(request: Request, game: str, minutes: int = USUAL_MINUTES) -> None:
    request.check_channel()
    where = request.caller, request.channel_id
    await request.tell(
        screens.opened(await request.transact(crowd_rounds.host, *where, game, minutes))
    )


@control(actions.OPEN_ROUND_FORM)
async def open_form(request: Request, round_id: int) -> None:
    found = await request.runner.glance(crowd_rounds.still_open, request.caller, round_id)
    await request.ask(screens.form(found))


@control(actions.TYPED_ROUND)
async def typed(request: Request, round_id: int) -> None:
    await enter(request, round_id, request.form_answers().get("number", ""))


async def enter(request: Request, round_id: int, text: str) -> None:
    found, pick = await request.transact(crowd_rounds.enter, request.caller, round_id, text)
    await request.tell(screens.entered(found, pick))


@control(actions.REVEAL_ROUND)
async def reveal_now(request: Request, round_id: int) -> None:
    await request.transact(crowd_rounds.reveal_now, request.caller, round_id)
    await request.tell(say(screens.REVEALING))


@control(actions.MY_ROUND)
async def my_result(request: Request, guild_id: int, round_id: int) -> None:
    member = await request.member(guild_id)
    board, pick = await request.read(crowd_rounds.my_result, member, round_id)
    await request.tell(screens.own_screen(board, pick))


@control(actions.ROUND_DATA)
async def download(request: Request, guild_id: int, round_id: int) -> None:
    member = await request.member(guild_id)
    async with request.runner.exports.turn():
        board, picks = await request.read(crowd_rounds.data, request.caller, member, round_id)
        screen = await request.runner.compute(screens.data_screen, board, picks)
    await request.tell(screen)


@bulletin(Topic.CROWD_ROUND)
async def board(context: Context, post: Bulletin) -> Screen:
    found = await context.runner.read(crowd_rounds.board, post.guild_id, post.subject)
    return screens.round_screen(found)
