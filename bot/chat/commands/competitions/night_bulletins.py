"""What a night posts, and does on Discord, by itself."""

from string import ascii_uppercase

from bot.chat.api.events import Event
from bot.chat.delivery.bulletins import Context, bulletin
from bot.screens.competitions import night_calls, night_posts
from bot.screens.competitions import nights as screens
from bot.screens.core.language import say
from bot.screens.core.screen import Screen
from bot.services.competitions import scoreboards
from bot.services.competitions.scoreboards import Scoreboard
from bot.services.nights import night_roles, night_threads, programmes
from bot.services.nights.nights import Stage
from bot.services.posts.messages import Message
from bot.services.posts.outbox import Bulletin, Topic
from bot.services.views.dms import takes_dms


@bulletin(Topic.SCOREBOARD)
async def scoreboard(context: Context, post: Bulletin) -> Screen:
    return screens.scoreboard_screen(await context.runner.read(scoreboards.of_night, post.subject))


@bulletin(Topic.REMINDER)
async def reminder(context: Context, post: Bulletin) -> Screen | None:
    board = await _heading(context, post)
    is_due = board.night.phase == Stage.SIGN_UP and board.night.is_soon(context.runner.clock())
    return night_calls.reminder_screen(board, context.runner.clock()) if is_due else None


@bulletin(Topic.CHECK_IN)
async def call_to_check_in(context: Context, post: Bulletin) -> Screen | None:
    board, is_awaited = await context.runner.read(
        scoreboards.for_call, post.subject, post.member_id
    )
    is_due = is_awaited and board.night.phase == Stage.CHECK_IN
    return night_calls.check_in_screen(board) if is_due else None


@bulletin(Topic.NIGHT_CANCELLED)
async def cancelled(context: Context, post: Bulletin) -> Screen:
    board = await _heading(context, post)
    return night_calls.cancelled_screen(board)


@bulletin(Topic.NIGHT_LOST_CHANNEL)
async def lost_its_channel(context: Context, post: Bulletin) -> Screen:
    return night_calls.lost_channel_screen(await _heading(context, post))


@bulletin(Topic.NIGHT_MOVED)
async def moved(context: Context, post: Bulletin) -> Screen | None:
    board = await _heading(context, post)
    return None if board.night.is_over else night_calls.moved_screen(board)


@bulletin(Topic.FINALIST)
async def finalist(context: Context, post: Bulletin) -> Screen | None:
    board, is_awaited = await context.runner.read(
        scoreboards.for_call, post.subject, post.member_id
    )
    is_due = is_awaited and board.night.phase == Stage.SIGN_UP
    return night_calls.finalist_screen(board) if is_due else None


@bulletin(Topic.NIGHT_SOON)
async def call_the_role(context: Context, post: Bulletin) -> Screen | None:
    board = await _heading(context, post)
    night, role_ids = board.night, await context.runner.read(night_roles.to_ping, board.night)
    if not ((night.phase == Stage.SIGN_UP and role_ids) or _can_edit(context, post)):
        return None
    return night_calls.role_screen(board, role_ids if night.is_soon(context.runner.clock()) else ())


def _can_edit(context: Context, post: Bulletin) -> bool:
    sent = Message(post.channel_id, post.message_id or 0)
    return bool(post.message_id) and not context.courier.is_too_old_to_edit(sent)


@bulletin(Topic.NIGHT_EVENT)
async def keep_its_event(context: Context, post: Bulletin) -> None:
    board = await _heading(context, post)
    night = board.night
    if not night.is_over and night.starts_at <= context.runner.clock():
        return
    ends_at = night.starts_at + (night.seconds or 60 * programmes.DEFAULT_MINUTES)
    about = say(
        "Quick games of bluff and second-guessing. Press Join in <#{channel_id}>.",
        channel_id=night.channel_id,
    )
    wanted = None if night.is_over else Event(night.starts_at, ends_at, night.channel_id, about)
    await context.courier.keep_event(night.guild_id, screens.title(board), wanted)


@bulletin(Topic.NIGHTS_STOPPED)
async def stopped(context: Context, post: Bulletin) -> Screen:
    return night_calls.stopped_screen()


async def _heading(context: Context, post: Bulletin) -> Scoreboard:
    return (await context.runner.read(scoreboards.for_call, post.subject, post.member_id))[0]


@bulletin(Topic.ROUND)
async def round_result(context: Context, post: Bulletin) -> Screen:
    return night_posts.round_screen(await context.runner.read(scoreboards.of_round, post.subject))


@bulletin(Topic.PODIUM)
async def podium(context: Context, post: Bulletin) -> Screen | None:
    recap = await context.runner.read(scoreboards.of_podium, post.subject)
    is_news = recap.board.rounds_scored or recap.board.draw or post.message_id
    return night_posts.podium_screen(recap) if is_news else None


@bulletin(Topic.NIGHT_RESULT)
async def own_result(context: Context, post: Bulletin) -> Screen | None:
    if not takes_dms(bool(post.wants_dms), post.dms_failed_at, context.runner.clock()):
        return None  # A ping for each would bury the recap.
    board = await context.runner.read(scoreboards.of_result, post.subject)
    return night_calls.result_screen(board, post.member_id)


@bulletin(Topic.THREADS)
async def give_tables_threads(context: Context, post: Bulletin) -> None:
    """Moves a round's tables into threads. If Discord refuses one, its table stays private."""
    night, table_ids = await context.runner.read(night_threads.thread_plan, post.subject)
    made = [*map(int, (night.threads or "").split())]
    for slot, table_id in enumerate(table_ids):
        name = say(
            "Game night {number} · table {letter}", number=night.id, letter=ascii_uppercase[slot]
        )
        if slot == len(made) and (
            new := await context.courier.create_thread(night.channel_id, name)
        ):
            made.append(new)
        if slot < len(made):
            await context.runner.transact(
                night_threads.move_into_thread, night.id, table_id, made[slot]
            )
