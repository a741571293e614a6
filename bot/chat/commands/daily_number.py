"""`/number`: the server's daily round of smallest number."""

from discord.app_commands import command, describe

from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.core.screen import Screen
from bot.screens.rounds import daily_number as screens
from bot.services.core.outbox import Bulletin, Topic
from bot.services.rounds import daily_number


@command(name="number", description="The daily number: the smallest pick that is unique wins.")
@describe(number="Your secret pick: a whole number, 1 or more. Without it, see today's round")
@answered
async def pick_or_look(request: Request, number: str | None = None) -> None:
    await _pick_or_look(request, number)


@control(actions.OPEN_NUMBER_FORM)
async def open_form(request: Request) -> None:
    await request.ask(screens.form())


@control(actions.TYPED_NUMBER)
async def typed(request: Request) -> None:
    await _pick_or_look(request, request.form_answers().get("number", ""))


async def _pick_or_look(request: Request, number: str | None) -> None:
    if number is None:
        member = await request.member()
    else:
        if request.caller.guild_id:
            request.check_channel()  # The reveal may be posted here.
        member = await request.transact(
            daily_number.pick, request.caller, request.channel_id, number
        )
    today = await request.runner.glance(daily_number.today, member)
    await request.tell(screens.today_screen(today, member.guild_id))


@control(actions.HOW_CLOSE)
async def how_close(request: Request, guild_id: int, round_id: int) -> None:
    member = await request.member(guild_id)
    result, pick = await request.read(daily_number.my_result, member, round_id)
    await request.tell(screens.closeness_screen(result, pick))


@bulletin(Topic.DAILY_NUMBER)
async def reveal(context: Context, posted: Bulletin) -> Screen | None:
    result = await context.runner.read(daily_number.result, posted.guild_id, posted.subject)
    if result is None or result.entrants < 2:  # A lone pick is not worth a message at midnight.
        return None
    return screens.reveal_screen(result, posted.guild_id)
