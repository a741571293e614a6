"""`/season queue`: its command, buttons and bulletins."""

from discord.app_commands import autocomplete, describe

from bot.chat.commands import suggestions
from bot.chat.commands.seasons import season_group
from bot.chat.commands.showing import keep_in_touch, show_seat
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.core.screen import Screen
from bot.screens.events import match_queue as screens
from bot.services.core.outbox import Bulletin, Topic
from bot.services.core.transaction import Refusal
from bot.services.events import match_queue, scoreboards
from bot.services.play import tables


@season_group.command(
    name="queue", description="Wait for a ranked match. The bot picks your rival."
)
@describe(game="Which game. Without it, the one that most are waiting for")
@autocomplete(game=suggestions.games)
@answered
async def enter_queue(request: Request, game: str | None = None) -> None:
    request.check_channel()
    ticket = await request.transact(match_queue.enter, request.caller, request.channel_id, game)
    await request.tell(screens.ticket_screen(ticket))
    await keep_in_touch(request)


@control(actions.LEAVE_QUEUE)
async def leave_queue(request: Request, guild_id: int) -> None:
    await request.transact(match_queue.leave, request.caller, guild_id)
    await request.turn_page(Screen(note="You have left the queue."))


@control(actions.MATCH_SEAT)
async def any_seat(request: Request) -> None:
    table_id = await request.read(tables.table_of, request.caller.user)
    if table_id is None:
        raise Refusal("You have no seat yet. Press this again once your match has started.")
    await show_seat(request, table_id)


@bulletin(Topic.MATCH)
async def match_result(context: Context, post: Bulletin) -> Screen:
    return screens.match_screen(await context.runner.read(scoreboards.of_match, post.subject))


@bulletin(Topic.QUEUE_EXPIRED)
async def queue_expired(context: Context, post: Bulletin) -> Screen:
    return screens.queue_expired_screen()
