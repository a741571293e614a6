"""`/showdown` and `/number`, their results, and any round's button for one's own."""

from discord.app_commands import command, describe

from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.core.screen import Screen
from bot.screens.rounds import showdown as screens
from bot.screens.rounds.entering import form, number_screen
from bot.screens.rounds.results import card_screen, own_screen, result_screen
from bot.services.core.outbox import Bulletin, Topic
from bot.services.people.members import Member
from bot.services.rounds import entering, results
from bot.services.rounds.open_rounds import OCCASIONS, Kind
from engine.phrases import phrase


@command(name="number", description="The daily number: the smallest pick that is unique wins.")
@describe(number="Your secret pick: a whole number, 1 or more. Without it, see today's round")
@answered
async def pick_or_look(request: Request, number: str | None = None) -> None:
    member = await (request.member() if number is None else _enter(request, Kind.NUMBER, number))
    await _show_number(request, member)


@control(actions.OPEN_NUMBER_FORM)
async def open_number_form(request: Request) -> None:
    hint = phrase("The smallest that nobody else picks wins")
    await request.ask(form(OCCASIONS[Kind.NUMBER].name, actions.TYPED_NUMBER(), hint))


@control(actions.TYPED_NUMBER)
async def typed_number(request: Request) -> None:
    text = request.form_answers().get("number", "")
    await _show_number(request, await _enter(request, Kind.NUMBER, text))


@command(description="The daily showdown and its league: seal eight bets, in a minute.")
@describe(bets="Eight bets, from the 7 to the ace: ante ante 20 20 40 all-in all-in all-in")
@answered
async def showdown(request: Request, bets: str | None = None) -> None:
    member = await (request.member() if bets is None else _enter(request, Kind.SHOWDOWN, bets))
    await _show_showdown(request, member)


@control(actions.DAILY)
async def look(request: Request) -> None:
    await _show_showdown(request, await request.member())


@control(actions.SHOWDOWN_CARD)
async def choose_card(request: Request, card: int) -> None:
    await _show_showdown(request, await request.member(), card)


@control(actions.SHOWDOWN_STYLE)
async def enter_in_style(request: Request, day: int, style: str) -> None:
    await _show_showdown(request, await _enter(request, Kind.SHOWDOWN, style or None, day))


@control(actions.OPEN_SHOWDOWN_FORM)
async def open_showdown_form(request: Request) -> None:
    today = await request.read(entering.today, await request.member(), Kind.SHOWDOWN)
    await request.ask(screens.form(today))


@control(actions.TYPED_SHOWDOWN)
async def typed_showdown(request: Request, day: int) -> None:
    text = request.form_answers().get("bets", "")
    await _show_showdown(request, await _enter(request, Kind.SHOWDOWN, text, day))


@control(actions.SHOWDOWN_BET)
async def choose_bet(request: Request, day: int, card: int, bet: int) -> None:
    member = await _enter(request, Kind.SHOWDOWN, str(bet), day, card)
    await _show_showdown(request, member, card + 1)


async def _enter(
    request: Request, kind: Kind, text: str | None, day: int | None = None, place: int | None = None
) -> Member:
    if request.caller.guild_id:
        request.check_channel()  # The result may be posted here.
    where = request.caller, request.channel_id
    return await request.transact(entering.enter_daily, *where, kind, text, day, place)


async def _show_number(request: Request, member: Member) -> None:
    today = await request.runner.glance(entering.today, member, Kind.NUMBER)
    await request.tell(number_screen(today))


async def _show_showdown(request: Request, member: Member, card: int | None = None) -> None:
    today = await request.read(entering.today, member, Kind.SHOWDOWN)
    await request.turn_page(screens.showdown_screen(today, card, bool(request.caller.guild_id)))


@control(actions.HOW_CLOSE)
@control(actions.MY_SHOWDOWN)
@control(actions.MY_ROUND)
async def my_result(request: Request, guild_id: int, round_id: int) -> None:
    member = await request.member(guild_id)
    await request.tell(own_screen(await request.read(results.own_result, member, round_id)))


@bulletin(Topic.DAILY_NUMBER)
@bulletin(Topic.SHOWDOWN)
async def result(context: Context, post: Bulletin) -> Screen | None:
    found = await context.runner.read(results.result, post.guild_id, post.subject)
    # A lone entry is not worth a message at midnight.
    is_news = found and (found.entrants > 1 or post.message_id)
    return result_screen(found) if found and is_news else None


@bulletin(Topic.DAILY_CARD)
async def card(context: Context, post: Bulletin) -> Screen | None:
    found = await context.runner.read(results.card, post.guild_id, post.subject)
    return card_screen(found) if found else None
