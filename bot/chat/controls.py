"""Buttons and forms. Each one's id says all that it needs, so they work across restarts."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from bot.chat import permissions, render
from bot.chat.request import Request
from bot.screens import boards as board_screens
from bot.screens import guide
from bot.screens.seat import move_form
from bot.screens.table import settings_form
from bot.services import (
    boards,
    history,
    lobbies,
    members,
    messages,
    playing,
    seating,
    tables,
    wallets,
)
from bot.services.boards import Tab
from bot.services.messages import Kind
from bot.services.playing import Turn
from bot.services.terms import Terms, read_terms
from bot.services.transaction import Refusal

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])

_CONTROLS: dict[str, Callable[..., Awaitable[None]]] = {}


def control(name: str) -> Callable[[Handler], Handler]:
    """Routes ids of the form `name:a:b` to a handler. Its annotations convert the arguments."""

    def register(handler: Handler) -> Handler:
        _CONTROLS[name] = handler
        return handler

    return register


async def route(request: Request) -> None:
    data: Any = request.interaction.data
    name, *texts = data["custom_id"].split(":")
    try:
        handler = _CONTROLS[name]
        _, *parameters = inspect.signature(handler).parameters.values()
        arguments = [each.annotation(text) for each, text in zip(parameters, texts, strict=True)]
    except (KeyError, ValueError):
        raise Refusal("That button no longer works. Use `/help` to start again.") from None
    await handler(request, *arguments)


def check_channel(request: Request) -> None:
    interaction = request.interaction
    if interaction.guild_id is None:
        raise Refusal("Tables live in servers. Use this in a server's channel.")
    if lacking := permissions.missing(interaction.app_permissions, interaction.channel):
        raise Refusal(f"I need more permissions in this channel. Ask a moderator for: {lacking}.")


async def open_table(request: Request, terms: Terms) -> None:
    check_channel(request)
    channel_id = request.interaction.channel_id
    await request.show_table(
        await request.transact(lobbies.open_table, request.caller, channel_id, terms)
    )


@control("play")
async def play(request: Request, game: str) -> None:
    await open_table(request, read_terms(game))


@control("join")
@control("back")
async def join(request: Request, table_id: int, terms_version: int) -> None:
    await request.transact(seating.join, request.caller, table_id, terms_version)
    await request.redraw(table_id)


@control("return")
async def rebuy_and_return(request: Request, table_id: int) -> None:
    await request.transact(seating.rebuy_and_return, request.caller, table_id)
    await request.redraw(table_id)


@control("leave")
async def leave(request: Request, table_id: int) -> None:
    await request.transact(seating.leave, request.caller, table_id)
    await request.redraw(table_id)


@control("start")
async def start(request: Request, table_id: int) -> None:
    await request.transact(lobbies.start, request.caller, table_id)
    await request.redraw(table_id)


@control("rules")
async def rules(request: Request, table_id: int) -> None:
    table = await request.read(tables.load, table_id, request.caller)
    await request.tell(guide.rules_screen(table.terms.game))


@control("settings")
async def table_settings(request: Request, table_id: int) -> None:
    terms = await request.read(lobbies.terms_to_change, request.caller, table_id)
    await request.ask(settings_form(table_id, terms))


@control("terms")
async def change_terms(request: Request, table_id: int, game: str) -> None:
    terms = read_terms(game, **render.form_answers(request.interaction.data))
    await request.transact(lobbies.change_terms, request.caller, table_id, terms)
    await request.redraw(table_id)


@control("rematch")
async def rematch(request: Request, table_id: int) -> None:
    new_id, is_new = await request.transact(lobbies.rematch, request.caller, table_id)
    if is_new and request.pressed == Kind.TABLE:
        await request.show_table(new_id)
    else:
        await request.show_seat(new_id)


@control("hand")
async def my_hand(request: Request, table_id: int) -> None:
    await request.show_seat(table_id)


@control("move")
async def move(request: Request, table_id: int, hand: int, step: int, text: str) -> None:
    await request.transact(playing.move, request.caller, Turn(table_id, hand, step), text)
    await request.show_seat(table_id, in_place=request.pressed in (Kind.DM, Kind.PRIVATE))


@control("form")
async def open_move_form(request: Request, table_id: int, hand: int, step: int) -> None:
    turn = Turn(table_id, hand, step)
    await request.ask(move_form(turn, await request.read(playing.ask_for, request.caller, turn)))


@control("typed")
async def typed_move(request: Request, table_id: int, hand: int, step: int) -> None:
    await move(request, table_id, hand, step, render.form_answers(request.interaction.data)["move"])


@control("skip")
async def skip_pause(request: Request, table_id: int, hand: int) -> None:
    await request.transact(playing.skip_pause, request.caller, table_id, hand)
    await request.redraw(table_id)


@control("rebuy")
async def rebuy(request: Request, guild_id: int) -> None:
    wallet = await request.transact(wallets.rebuy, request.caller, guild_id)
    await request.turn_page(board_screens.wallet_screen(wallet))


@control("board")
async def leaderboard(
    request: Request, guild_id: int, tab: Tab, game: str, period: str, page: int, _button: str
) -> None:
    member = await request.transact(members.member_of, request.caller, guild_id)
    board = await request.read(boards.leaderboard, member, tab, game, period, page)
    await request.turn_page(board_screens.leaderboard_screen(board))


@control("history")
async def past_hands(request: Request, guild_id: int, page: int) -> None:
    member = await request.transact(members.member_of, request.caller, guild_id)
    past = await request.read(history.of_member, member, max(page, 0))
    await request.turn_page(board_screens.history_screen(past))


@control("dms")
async def set_dms(request: Request, wanted: int) -> None:
    wants_dms = await request.transact(messages.dm_preference, request.caller, bool(wanted))
    await request.turn_page(guide.settings_screen(wants_dms))
