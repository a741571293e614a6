"""`/showdown`: entering it, its results, and the daily card."""

from discord.app_commands import command, describe

from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.core.screen import Screen
from bot.screens.rounds import showdown as screens
from bot.screens.rounds.daily_card import card_screen
from bot.screens.rounds.showdown_results import own_screen, result_screen
from bot.services.core.outbox import Bulletin, Topic
from bot.services.people.members import Member
from bot.services.rounds import daily_card, showdown_results, showdowns
from engine.showdown import CARDS


@command(description="The daily showdown and its league: seal eight bets, in a minute.")
@describe(bets="Eight bets, from the 7 to the ace: ante ante 20 20 40 all-in all-in all-in")
@answered
async def showdown(request: Request, bets: str | None = None) -> None:
    await (look(request) if bets is None else _enter(request, bets, None))


@control(actions.SHOWDOWN)
async def look(request: Request) -> None:
    await _show(request, await request.member())


@control(actions.SHOWDOWN_STYLE)
async def enter_in_style(request: Request, day: int, style: str) -> None:
    await _enter(request, style, day)


@control(actions.OPEN_SHOWDOWN_FORM)
async def open_form(request: Request) -> None:
    await request.ask(screens.form(await request.read(showdowns.today, await request.member())))


@control(actions.TYPED_SHOWDOWN)
async def typed(request: Request, day: int) -> None:
    await _enter(request, request.form_answers().get("bets") or " ", day)


@control(actions.SHOWDOWN_CARD)
async def choose_card(request: Request, card: int) -> None:
    await _show(request, await request.member(), card)


@control(actions.SHOWDOWN_BET)
async def choose_bet(request: Request, day: int, card: int, bet: int) -> None:
    request.check_channel()
    where = request.caller, request.channel_id
    await _show(
        request, await request.transact(showdowns.set_bet, *where, day, card, bet), card + 1
    )


async def _enter(request: Request, text: str, day: int | None) -> None:
    if request.caller.guild_id:
        request.check_channel()  # The result may be posted here.
    member = await request.transact(showdowns.enter, request.caller, request.channel_id, text, day)
    await _show(request, member)


async def _show(request: Request, member: Member, card: int | None = None) -> None:
    today = await request.read(showdowns.today, member)
    if card is not None and card < len(CARDS):
        await request.turn_page(screens.editor_screen(today, card))
    else:
        await request.turn_page(screens.today_screen(today, bool(request.caller.guild_id)))


@control(actions.MY_SHOWDOWN)
async def my_result(request: Request, guild_id: int, round_id: int) -> None:
    member = await request.member(guild_id)
    await request.tell(
        own_screen(await request.read(showdown_results.own_result, member, round_id))
    )


@bulletin(Topic.SHOWDOWN)
async def result(context: Context, post: Bulletin) -> Screen | None:
    found = await context.runner.read(showdown_results.result, post.guild_id, post.subject)
    return result_screen(found) if found and found.entrants > 1 else None


@bulletin(Topic.DAILY_CARD)
async def card(context: Context, post: Bulletin) -> Screen | None:
    found = await context.runner.read(daily_card.card, post.guild_id, post.subject)
    return card_screen(found) if found else None
