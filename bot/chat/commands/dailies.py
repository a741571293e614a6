"""`/daily`: the day's chips and puzzle, its card and its reminder. Also any round's own result."""

from dataclasses import replace

from discord.app_commands import command, describe

from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens import guide
from bot.screens.core import actions, words
from bot.screens.core.language import say, speaking
from bot.screens.core.screen import Screen
from bot.screens.rounds import daily as screens
from bot.screens.rounds.results import own_screen, result_screen
from bot.services.core.transaction import Refusal
from bot.services.posts.outbox import Bulletin, Topic
from bot.services.rounds import daily, reminders, results
from bot.services.rounds.open_rounds import Status
from engine.moves import Lists
from engine.reading import BadInput


@command(name="daily", description="Today's free chips, and today's puzzle. It takes a minute.")
@describe(entry="Your entry, if you would rather type than press. Without it, see the puzzle")
@answered
async def play_daily(request: Request, entry: str | None = None) -> None:
    await (show(request) if entry is None else send_entry(request, entry))


@control(actions.DAILY)
async def show(request: Request) -> None:
    visit = await request.transact(daily.visit, request.caller)
    await request.turn_page(screens.daily_screen(visit))


@control(actions.EDIT_DAILY)
async def edit(request: Request, day: int, draft: str) -> None:
    today = await request.transact(daily.look, request.caller, day)
    await request.turn_page(screens.editor_screen(today, draft))


@control(actions.OPEN_DAILY_FORM)
async def open_form(request: Request, day: int, draft: str) -> None:
    await request.ask(screens.form(await request.transact(daily.look, request.caller, day), draft))


@control(actions.TYPED_DAILY)
async def typed(request: Request, day: int) -> None:
    text = request.form_answers().get("entry", "")
    try:
        await send(request, day, text)
    except Refusal:
        raise
    except BadInput as error:  # A list with a wrong total goes to the editor, to be mended.
        today = await request.transact(daily.look, request.caller, day)
        if not isinstance(today.round.game.entry.space, Lists):
            raise
        editor = screens.list_editor(today)
        if not (draft := editor.typed_draft(text)):
            raise
        await request.turn_page(editor.screen(draft, say(error.reason)))


@control(actions.SEND_DAILY)
async def send(request: Request, day: int, text: str) -> None:
    await send_entry(request, text, day)


async def send_entry(request: Request, text: str, day: int | None = None) -> None:
    if request.caller.guild_id:
        request.check_channel()  # The day's card may be posted here.
    where = request.caller, request.channel_id
    visit = await request.transact(daily.visit_with_entry, *where, text, day)
    await request.turn_page(screens.daily_screen(visit))


@control(actions.SHARE_DAILY)
async def share(request: Request, day: int) -> None:
    today = await request.transact(daily.look, request.caller, day)
    if not today.tries:
        raise Refusal(say("You have no score to share yet. Send an entry first."))
    with speaking(today.language):
        screen = screens.share_screen(today)
    await request.announce(screen)


@control(actions.REMIND_ME)
async def remind_me(request: Request, wanted: int) -> None:
    is_on = await request.transact(reminders.preference, request.caller, bool(wanted))
    screen = screens.daily_screen(await request.transact(daily.visit, request.caller))
    await request.turn_page(
        replace(screen, note=words.spaced(screen.note, guide.reminder_line(is_on)))
    )


@control(actions.MY_ROUND)
async def my_result(request: Request, guild_id: int, round_id: int) -> None:
    member = await request.member(guild_id)
    await request.tell(own_screen(await request.read(results.own_result, member, round_id)))


@bulletin(Topic.DAILY_CARD)
async def card(context: Context, post: Bulletin) -> Screen | None:
    found = await context.runner.read(results.result, post.guild_id, post.subject)
    if found is None or not (found.entrants or post.message_id):
        return None
    is_closed = found.round.status == Status.CLOSED
    return result_screen(found) if is_closed else screens.card_screen(found)


@bulletin(Topic.DAILY_REMINDER)
async def reminder(context: Context, post: Bulletin) -> Screen | None:
    whose = post.guild_id, post.member_id
    found = await context.runner.read(reminders.wanted_now, *whose, post.subject)
    return screens.reminder_screen(found, post.guild_id, post.channel_id) if found else None
