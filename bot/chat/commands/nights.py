"""`/night`: its commands, buttons and bulletins."""

from string import ascii_uppercase

import discord
from discord import app_commands
from discord.app_commands import autocomplete, describe

from bot.chat.api import permissions
from bot.chat.commands import suggestions
from bot.chat.commands.showing import WHERE, Where, is_in_room, keep_in_touch, show_seat
from bot.chat.delivery import repairs
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.app import IN_SERVERS
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.core.screen import Screen
from bot.screens.events import nights as screens
from bot.screens.events.night_history import history_screen
from bot.services.core.outbox import Bulletin, Topic
from bot.services.core.transaction import Refusal
from bot.services.events import night_actions, nights, programmes, scoreboards, titles
from bot.services.events.nights import Stage
from bot.services.views.messages import Kind

night_group = app_commands.Group(
    name="night", description="Host a game night", allowed_contexts=IN_SERVERS
)
_WHICH = "The night's number, if there are several"


@night_group.command(name="start", description="Host a game night, now or later. Anyone can.")
@describe(
    when="Like 20:30, fri 8pm or in 2h, in the server's time zone. Without it, now",
    length=f"Like 45 minutes (usually {programmes.DEFAULT_MINUTES})",
    games="Your own programme, separated by commas",
    hands="Hands in each round. Without it, as many as fit the length",
    ranked="Moderators only: each round counts toward the season",
    where=WHERE,
)
@autocomplete(games=suggestions.programme, when=suggestions.moments, length=suggestions.lengths)
@answered
async def start(
    request: Request,
    when: str | None = None,
    length: str | None = None,
    games: str | None = None,
    hands: int | None = None,
    ranked: bool = False,
    where: Where | None = None,
) -> None:
    request.check_channel()
    interaction = request.interaction
    granted = interaction.app_permissions
    night_id = await request.transact(
        night_actions.host,
        request.caller,
        request.channel_id,
        start=when,
        length=length,
        games=games,
        hands=hands,
        ranked=ranked,
        in_room=await is_in_room(request, where),
        threads=isinstance(interaction.channel, discord.TextChannel)
        and granted.create_public_threads
        and granted.send_messages_in_threads,
    )
    await _tell_own_place(request, night_id)


def _add_order(order: str, description: str) -> None:
    @night_group.command(name=order, description=f"Host or moderator: {description}")
    @describe(night=_WHICH)
    @autocomplete(night=suggestions.nights)
    @answered
    async def give(request: Request, night: int | None = None) -> None:
        await give_order(request, await _meant(request, night), order)


_add_order("pause", "stop the night after the hands in play.")
_add_order("resume", "go on with a paused night.")
_add_order("skip", "drop this round unscored, and go to the next.")
_add_order("cancel", "end the night now, with no podium.")


@night_group.command(
    name="show", description="Bring the scoreboard down to the bottom of the chat."
)
@describe(night=_WHICH)
@autocomplete(night=suggestions.nights)
@answered
async def show(request: Request, night: int | None = None) -> None:
    night_id = await _meant(request, night)
    planned = await request.read(nights.load, night_id)
    await repairs.check_channel(request.app, request.runner, planned.guild_id, planned.channel_id)
    if lacking := permissions.known_missing(request.app, planned.channel_id):
        raise Refusal(f"I cannot post in <#{planned.channel_id}>. Ask a moderator for: {lacking}.")
    channel_id = await request.transact(night_actions.repost_scoreboard, night_id)
    await request.tell(f"The scoreboard is on its way to the bottom of <#{channel_id}>.")


@night_group.command(name="history", description="The title holder, the records and past nights.")
@answered
async def history(request: Request) -> None:
    await request.tell(history_screen(await request.read(titles.history, await request.member())))


@control(actions.NIGHTS_PAGE)
async def turn_history(request: Request, guild_id: int, page: int) -> None:
    member = await request.member(guild_id)
    await request.turn_page(history_screen(await request.read(titles.history, member, page)))


@control(actions.JOIN_NIGHT)
async def join(request: Request, night_id: int) -> None:
    await request.transact(night_actions.join, request.caller, night_id)
    await _tell_own_place(request, night_id)


@control(actions.CHECK_IN)
async def answer_call(request: Request, night_id: int) -> None:
    """Checks in from a call. A call by DM is replaced by the answer, so that it stops asking."""
    if request.pressed != Kind.DM:
        await join(request, night_id)
        return
    if not (await request.read(nights.load, night_id)).is_over:
        await request.transact(night_actions.join, request.caller, night_id)
    board = await request.read(scoreboards.of_night, night_id)
    await request.update(screens.own_screen(board, request.caller.user))


@control(actions.LEAVE_NIGHT)
async def drop_out(request: Request, night_id: int) -> None:
    await request.transact(night_actions.drop_out, request.caller, night_id)
    await request.tell("You have left the night. Your points stay, and you can join again.")


@control(actions.NIGHT_ORDER)
async def give_order(request: Request, night_id: int, order: str) -> None:
    await request.transact(night_actions.give_order, request.caller, night_id, order)
    await request.tell(screens.ORDERS[order])


@control(actions.NIGHT_SEAT)
async def my_seat(request: Request, night_id: int) -> None:
    table_id = await request.read(night_actions.table_in, request.caller, night_id)
    await (show_seat(request, table_id) if table_id else _tell_own_place(request, night_id))


async def _meant(request: Request, number: int | None) -> int:
    return await request.read(night_actions.meant_night, request.caller, request.channel_id, number)


async def _tell_own_place(request: Request, night_id: int) -> None:
    board = await request.read(scoreboards.of_night, night_id)
    await request.tell(screens.own_screen(board, request.caller.user))
    if any(each.user == request.caller.user and each.present for each in board.standings):
        await keep_in_touch(request, board.night.in_room)


@bulletin(Topic.SCOREBOARD)
async def scoreboard(context: Context, post: Bulletin) -> Screen:
    return screens.scoreboard_screen(await context.runner.read(scoreboards.of_night, post.subject))


@bulletin(Topic.REMINDER)
async def reminder(context: Context, post: Bulletin) -> Screen | None:
    board, _ = await context.runner.read(scoreboards.for_call, post.subject, post.member_id)
    is_due = board.night.phase == Stage.SIGN_UP
    return screens.reminder_screen(board, context.runner.clock()) if is_due else None


@bulletin(Topic.CHECK_IN)
async def call_to_check_in(context: Context, post: Bulletin) -> Screen | None:
    board, is_awaited = await context.runner.read(
        scoreboards.for_call, post.subject, post.member_id
    )
    is_due = is_awaited and board.night.phase == Stage.CHECK_IN
    return screens.check_in_screen(board) if is_due else None


@bulletin(Topic.NIGHT_CANCELLED)
async def cancelled(context: Context, post: Bulletin) -> Screen:
    board, _ = await context.runner.read(scoreboards.for_call, post.subject, post.member_id)
    return screens.cancelled_screen(board)


@bulletin(Topic.ROUND)
async def round_result(context: Context, post: Bulletin) -> Screen:
    return screens.round_screen(await context.runner.read(scoreboards.of_round, post.subject))


@bulletin(Topic.PODIUM)
async def podium(context: Context, post: Bulletin) -> Screen | None:
    board = await context.runner.read(scoreboards.of_podium, post.subject)
    return screens.podium_screen(board) if board.rounds_scored or post.message_id else None


@bulletin(Topic.THREADS)
async def give_tables_threads(context: Context, post: Bulletin) -> None:
    """Moves a round's tables into threads. If Discord refuses one, its table stays private."""
    night, table_ids = await context.runner.read(night_actions.thread_plan, post.subject)
    made = [*map(int, (night.threads or "").split())]
    for slot, table_id in enumerate(table_ids):
        name = f"Game night {night.id} · table {ascii_uppercase[slot]}"
        if slot == len(made) and (
            new := await context.courier.create_thread(night.channel_id, name)
        ):
            made.append(new)
        if slot < len(made):
            await context.runner.transact(
                night_actions.move_into_thread, night.id, table_id, made[slot]
            )
