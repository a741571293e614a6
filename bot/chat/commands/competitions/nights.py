"""`/night`: its commands and buttons."""

from dataclasses import replace
from functools import partial
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Choice, autocomplete, choices, describe

from bot.chat.api import permissions
from bot.chat.commands import suggestions
from bot.chat.commands.competitions import night_roles
from bot.chat.commands.showing import WHERE, Where, is_in_room, keep_in_touch, show_seat
from bot.chat.delivery import repairs
from bot.chat.interactions.app import IN_SERVERS
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.competitions import night_calls, night_menu, night_posts
from bot.screens.competitions import nights as screens
from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Screen
from bot.screens.records.exports import night_data_screen
from bot.services.competitions import night_actions, night_hosting, night_orders, scoreboards
from bot.services.competitions.night_actions import WouldBeOut
from bot.services.competitions.night_hosting import Plan, Powers
from bot.services.core.transaction import Refusal
from bot.services.nights import nights, programmes
from bot.services.play import tables
from bot.services.posts.messages import Kind
from bot.services.records import exports
from engine.formats import FORMATS

night_group = app_commands.Group(
    name="night", description="Host a game night", allowed_contexts=IN_SERVERS
)


@night_group.command(name="start", description="Host a game night, now or later. Anyone can.")
@describe(
    when="Like 20:30, fri 8pm or in 2h, in the server's time zone. Without it, now",
    length=f"Like 45 minutes (usually {programmes.DEFAULT_MINUTES})",
    games="Your own programme, separated by commas",
    hands="Hands in each round. Without it, as many as fit the length",
    ranked="Moderators only: it counts toward the season, as much as three days",
    where=WHERE,
    repeat="Plan the next one by itself, for the same hour",
    format="points (the default): everyone plays every round. knockout: pairs, down to a final",
    role="A role to ping ten minutes before",
)
@choices(format=[Choice(name=key, value=key) for key in FORMATS])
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
    repeat: Literal["weekly", "fortnightly"] | None = None,
    format: str | None = None,
    role: discord.Role | None = None,
) -> None:
    request.check_channel()
    if role:
        interaction = request.interaction
        night_roles.check_ping(role, interaction.permissions, interaction.app_permissions)
    in_room, role_id = await is_in_room(request, where), role.id if role else None
    plan = Plan(when, length, games, hands, format or "points", ranked, repeat, in_room, role_id)
    await _host(request, plan, role)


@control(actions.HOLD_A_NIGHT)
async def start_now(request: Request) -> None:
    request.check_channel()
    await _host(request, Plan(in_room=await is_in_room(request, None)))


@control(actions.NIGHT_AGAIN)
async def start_again(request: Request, night_id: int, next_week: int) -> None:
    request.check_channel()
    wish = night_id, bool(next_week), _powers(request)
    new_id = await request.transact(night_hosting.host_again, request.caller, *wish)
    is_one_off = next_week and not (await request.read(nights.load, new_id)).repeat_days
    note = say("This plans one night. For every week, use `/night start` with `repeat`.")
    await _tell_own_place(request, new_id, note if is_one_off else "")


@control(actions.NIGHT_PLACES)
async def more_places(request: Request, night_id: int, page: int) -> None:
    recap = await request.read(scoreboards.of_podium, night_id)
    await request.member(recap.board.night.guild_id)
    await request.turn_page(night_posts.places_screen(recap, page))


def _powers(request: Request, role: discord.Role | None = None) -> Powers:
    interaction, guild = request.interaction, request.interaction.guild
    granted, own = interaction.app_permissions, interaction.permissions
    is_text = isinstance(interaction.channel, discord.TextChannel)
    return Powers(
        threads=is_text and granted.create_public_threads and granted.send_messages_in_threads,
        events=(granted.create_events or granted.manage_events)
        and (own.create_events or own.manage_events or request.caller.is_moderator),
        roles=guild is not None and guild.me.guild_permissions.manage_roles,
        named_role=role is not None and permissions.may_assign(interaction.user, role),
    )


async def _host(request: Request, plan: Plan, role: discord.Role | None = None) -> None:
    where, may = (request.caller, request.channel_id), _powers(request, role)
    night_id, warning = await request.transact(night_hosting.host, *where, plan, may), ""
    if (plan.repeat or role) and not may.roles:
        warning = say("This night has no **Notify me** button, since I lack Manage Roles.")
    await _tell_own_place(request, night_id, warning)


@control(actions.NIGHT_MENU)
async def open_menu(request: Request, night_id: int) -> None:
    night, deeds = await request.transact(night_orders.open_to, request.caller, night_id)
    await request.tell(night_menu.menu_screen(night, deeds))


@control(actions.OPEN_NIGHT_TIME)
async def ask_the_time(request: Request, night_id: int, from_now_on: int) -> None:
    await request.ask(night_menu.time_form(night_id, from_now_on))


@control(actions.MOVE_NIGHT)
async def move(request: Request, night_id: int, from_now_on: int) -> None:
    when, for_good = request.form_answers()["when"], bool(from_now_on)
    moved = await request.transact(night_orders.move, request.caller, night_id, when, for_good)
    await request.tell(night_calls.moved(moved, for_good))


@night_group.command(
    name="show", description="Bring the scoreboard down to the bottom of the chat."
)
@describe(night="The night's number, if there are several")
@autocomplete(night=suggestions.nights)
@answered
async def show(request: Request, night: int | None = None) -> None:
    where = request.caller, request.channel_id
    night_id = await request.read(night_actions.meant_night, *where, night)
    planned = await request.read(nights.load, night_id)
    await repairs.check_channel(request.app, request.runner, planned.guild_id, planned.channel_id)
    if lacking := permissions.known_missing(request.app, planned.channel_id):
        raise Refusal(
            say(
                "I cannot post in <#{channel_id}>. Ask a moderator for: {lacking}.",
                channel_id=planned.channel_id,
                lacking=lacking,
            )
        )
    channel_id = await request.transact(night_actions.repost_scoreboard, night_id)
    await request.tell(
        say("The scoreboard is on its way to the bottom of <#{channel_id}>.", channel_id=channel_id)
    )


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
    try:
        await request.transact(night_actions.drop_out, request.caller, night_id)
    except WouldBeOut as question:
        await request.tell(night_calls.leave_question_screen(question.reason, night_id))
        return
    await request.tell(say("You have left the night. Your points stay, and you can join again."))


@control(actions.LEAVE_KNOCKOUT)
async def leave_for_good(request: Request, night_id: int) -> None:
    await request.transact(night_actions.drop_out, request.caller, night_id, is_sure=True)
    await request.turn_page(Screen(note=say("You are out. Thanks for playing.")))


@control(actions.NIGHT_ORDER)
async def give_order(request: Request, night_id: int, order: str) -> None:
    await request.transact(night_orders.give_order, request.caller, night_id, order)
    night = await request.read(nights.load, night_id)
    ends_a_series = order == "cancel" and night.repeat_days
    done = Screen(note=say(screens.ORDERS[order]))
    # The menu gives way to the answer, so that a second press cannot skip a second round.
    answer = request.tell if order == "start" else request.turn_page
    await answer(night_calls.series_cancelled_screen(night) if ends_a_series else done)


@control(actions.KEEP_REPEATING)
async def keep_repeating(request: Request, night_id: int) -> None:
    await request.transact(night_orders.keep_repeating, request.caller, night_id)
    await request.turn_page(
        Screen(note=say("Only this night is cancelled. I am planning the next."))
    )


@control(actions.NIGHT_DATA)
async def download(request: Request, guild_id: int, night_id: int) -> None:
    member = await request.member(guild_id)
    screen = await request.runner.export(
        partial(night_data_screen, night_id), exports.of_night, request.caller, member, night_id
    )
    await request.tell(screen)


@control(actions.NIGHT_SEAT)
async def my_seat(request: Request, night_id: int) -> None:
    table_id = await request.read(night_actions.table_in, request.caller, night_id)
    await (show_seat(request, table_id) if table_id else _tell_own_place(request, night_id))


@control(actions.MATCH_SEAT)
async def any_seat(request: Request) -> None:
    table_id = await request.read(tables.table_of, request.caller.user)
    if table_id is None:
        raise Refusal(say("You have no seat yet. Press this again once your match has started."))
    await show_seat(request, table_id)


async def _tell_own_place(request: Request, night_id: int, warning: str = "") -> None:
    board = await request.read(scoreboards.of_night, night_id)
    own = screens.own_screen(board, request.caller.user)
    await request.tell(replace(own, note=words.spaced(own.note, warning)))
    if any(each.user == request.caller.user and each.present for each in board.standings):
        await keep_in_touch(request, board.night.in_room)
