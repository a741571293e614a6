"""`/season queue`: its command, buttons and bulletins."""

from discord.app_commands import autocomplete, describe

from bot.chat.commands import suggestions
from bot.chat.commands.seasons import season_group
from bot.chat.commands.showing import keep_in_touch, show_seat
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.core.language import say
from bot.screens.core.screen import Screen
from bot.screens.events import match_queue as screens
from bot.services.core.outbox import Bulletin, Topic
from bot.services.core.transaction import Refusal
from bot.services.events import match_queue, queue_calls, scoreboards
from bot.services.play import tables


@season_group.command(
    name="queue", description="Wait for a ranked match. The bot picks your rival."
)
@describe(
    game="Which game. Without it, the one that most are waiting for",
    call_me="True: do not wait, but be told when somebody else does. False stops that",
)
@autocomplete(game=suggestions.games)
@answered
async def enter_queue(
    request: Request, game: str | None = None, call_me: bool | None = None
) -> None:
    request.check_channel()
    if call_me is not None:
        await set_calls(request, request.caller.guild_id or 0, call_me)
        return
    request.check_room()
    ticket = await request.transact(match_queue.enter, request.caller, request.channel_id, game)
    await request.tell(screens.ticket_screen(ticket))
    await keep_in_touch(request)


@control(actions.ANSWER_QUEUE_CALL)
async def answer_call(request: Request, guild_id: int) -> None:
    ticket = await request.transact(match_queue.answer_call, request.caller, guild_id)
    await request.tell(screens.ticket_screen(ticket))
    await keep_in_touch(request)


@control(actions.CALL_ME)
async def set_calls(request: Request, guild_id: int, wanted: int) -> None:
    if wanted:
        where = request.channel_id, guild_id
        others = await request.transact(match_queue.ask_to_be_called, request.caller, *where)
        await request.tell(screens.will_call_screen(guild_id, others))
    else:
        await request.transact(queue_calls.stop, request.caller, guild_id)
        await request.tell(say("I will not call you for the queue."))


@control(actions.LEAVE_QUEUE)
async def leave_queue(request: Request, guild_id: int) -> None:
    await request.transact(match_queue.leave, request.caller, guild_id)
    await request.turn_page(Screen(note=say("You have left the queue.")))


@control(actions.MATCH_SEAT)
async def any_seat(request: Request) -> None:
    table_id = await request.read(tables.table_of, request.caller.user)
    if table_id is None:
        raise Refusal(say("You have no seat yet. Press this again once your match has started."))
    await show_seat(request, table_id)


@bulletin(Topic.MATCH)
async def match_result(context: Context, post: Bulletin) -> Screen:
    return screens.match_screen(await context.runner.read(scoreboards.of_match, post.subject))


@bulletin(Topic.QUEUE_EXPIRED)
async def queue_expired(context: Context, post: Bulletin) -> Screen:
    return screens.queue_expired_screen()


@bulletin(Topic.QUEUE_CALL)
async def call(context: Context, post: Bulletin) -> Screen | None:
    if not await context.runner.read(match_queue.waiting, post.guild_id, post.member_id):
        return None
    name = await context.runner.read(queue_calls.server_name, post.guild_id)
    return screens.call_screen(post.guild_id, name)
