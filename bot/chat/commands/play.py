"""`/play` and `/table`, and the buttons that open, join, leave and host a table."""

from dataclasses import replace

from discord import app_commands
from discord.app_commands import autocomplete, command, describe

from bot.chat.commands import suggestions
from bot.chat.commands.showing import (
    WHERE,
    Where,
    is_in_room,
    redraw,
    show_seat,
    show_table,
)
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.controls import control, route
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions, words
from bot.screens.core.language import say
from bot.screens.core.screen import Screen
from bot.screens.play.hosting import host_screen, kick_form
from bot.screens.play.lobby import settings_form
from bot.screens.play.table import bluff_screen, menu_screen
from bot.services.core.transaction import Refusal
from bot.services.party import bluffs
from bot.services.play import lobbies, seating, tables
from bot.services.play import terms as limits
from bot.services.play.terms import Terms, read_terms
from bot.services.posts.outbox import Bulletin, Topic
from bot.services.views import snapshots
from engine.games import FIRST_GAME
from engine.options import as_text


@command(description="Open a table here. Friends can join, and bots fill the empty seats.")
@describe(
    game="Which game to play. Without it, poker with thirteen cards",
    seats="An exact number of seats. Without it, the table fits whoever joins",
    hands=f"How many hands: 1 to {limits.MOST_HANDS} (usually {limits.DEFAULT_HANDS} or fewer)",
    timer=f"Seconds for each move: {limits.SHORTEST_TIMER} to {limits.LONGEST_TIMER:,} "
    f"(usually {limits.DEFAULT_TIMER})",
    bots="Who fills the empty seats (usually Hoot). Any other makes it practice",
    options="Stakes and variants, like: ante=5 stack=50",
    where=WHERE,
)
@autocomplete(
    game=suggestions.games_and_presets, bots=suggestions.bots, options=suggestions.game_options
)
@app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
@answered
async def play(
    request: Request,
    game: str | None = None,
    seats: int | None = None,
    hands: int | None = None,
    timer: int | None = None,
    bots: str | None = None,
    options: str | None = None,
    where: Where | None = None,
) -> None:
    terms = read_terms(game or FIRST_GAME, seats, hands, timer, bots, options)
    await open_table(request, terms, await is_in_room(request, where))


table_group = app_commands.Group(name="table", description="Show or leave a table")
_WHICH = "The table's number, if it is not your own"


@table_group.command(name="show", description="Bring the table down to the bottom of the chat.")
@describe(table=_WHICH)
@autocomplete(table=suggestions.open_tables)
@answered
async def table_show(request: Request, table: int | None = None) -> None:
    table_id = await request.read(seating.meant_table, request.caller, request.channel_id, table)
    found = await request.read(tables.load, table_id)
    is_moderator = request.caller.moderates(found.guild_id)
    if found.channel_id == request.channel_id and found.is_public:
        try:
            request.check_channel()
        except Refusal as barred:
            if not is_moderator:
                raise
            await request.tell(replace(host_screen(found, request.caller), note=say(barred.reason)))
        else:
            await show_table(request, table_id)
    elif found.sitter_for(request.caller.user):
        await show_seat(request, table_id)
    elif is_moderator:  # It may have no message that they could press.
        await host_menu(request, table_id)
    else:
        raise Refusal(
            say(
                "That table is in <#{channel_id}>. Use `/table show` there.",
                channel_id=found.channel_id,
            )
        )


@table_group.command(name="leave", description="Give up your seat. A dealt hand is played out.")
@answered
async def table_leave(request: Request) -> None:
    was_in_a_hand = await request.transact(seating.leave, request.caller)
    about_the_hand = say(seating.MOVES_STAND) if was_in_a_hand else ""
    await request.tell(words.spaced(say("You have left the table."), about_the_hand))


@control(actions.TABLE_MENU)
async def table_menu(request: Request, table_id: int) -> None:
    await request.read(tables.load, table_id, request.caller)
    snapshot = await request.app.tables.read(table_id)
    await request.tell(menu_screen(snapshot.table, snapshot.seat_for(request.caller.user)))


@control(actions.HOST_TABLE)
async def host_menu(request: Request, table_id: int) -> None:
    table = await request.read(seating.to_host, request.caller, table_id)
    await request.tell(host_screen(table, request.caller))


@control(actions.OPEN_KICK_FORM)
async def open_kick_form(request: Request, table_id: int) -> None:
    form = kick_form(await request.read(seating.to_host, request.caller, table_id), request.caller)
    if form is None:
        raise Refusal(say("Nobody else is at this table."))
    await request.ask(form)


@control(actions.KICK)
async def kick(request: Request, table_id: int) -> None:
    user = request.form_answers()["player"]
    await request.transact(seating.kick, request.caller, table_id, user)
    told = say("{mention} is removed from the table, after any hand in play.", mention=f"<@{user}>")
    await request.turn_page(Screen(note=told))


@control(actions.END_TABLE)
async def end_table(request: Request, table_id: int, refund: int) -> None:
    closed = await request.transact(seating.end, request.caller, table_id, bool(refund))
    table = await request.read(tables.load, table_id)
    if closed:
        told = say("The table has ended.")
    elif table.hand_number % table.terms.game.round_hands:
        told = say("The table ends once everyone has had each role.")
    else:
        told = say("The table ends after this hand.")
    await request.turn_page(Screen(note=told))


async def open_table(request: Request, terms: Terms, in_room: bool) -> None:
    request.check_room()
    request.check_channel()
    terms = replace(terms, in_room=in_room)
    numbers = terms.seats or 0, terms.hands, terms.timer or 0, int(in_room)
    lists = ",".join(terms.bots), as_text(terms.game)
    request.action = actions.OPEN_TABLE(terms.game.key, *numbers, *lists)
    await show_table(
        request,
        await request.transact(lobbies.open_table, request.caller, request.channel_id, terms),
    )


@control(actions.PLAY)
async def play_at_once(request: Request, game: str) -> None:
    await open_table(request, read_terms(game), await is_in_room(request, None))


@control(actions.OPEN_TABLE)
async def play_as_asked(
    request: Request,
    game: str,
    seats: int,
    hands: int,
    timer: int,
    in_room: int,
    bots: str,
    options: str,
) -> None:
    terms = read_terms(game, seats or None, hands, timer, bots, options)
    await open_table(request, terms, bool(in_room))


@control(actions.LEAVE_AND_DO)
async def leave_and_do(request: Request, table_id: int, action: str) -> None:
    request.caller, request.action = replace(request.caller, leaves=table_id), action
    await route(request)


@control(actions.JOIN)
@control(actions.COME_BACK)
async def join(request: Request, table_id: int, terms_version: int) -> None:
    await request.transact(seating.join, request.caller, table_id, terms_version)
    await redraw(request, table_id)


@control(actions.REBUY_AND_RETURN)
async def rebuy_and_return(request: Request, table_id: int) -> None:
    await request.transact(seating.rebuy_and_return, request.caller, table_id)
    await redraw(request, table_id)


@control(actions.LEAVE)
async def leave(request: Request, table_id: int) -> None:
    await request.transact(seating.leave_after_the_hand, request.caller, table_id)
    await redraw(request, table_id)


@control(actions.LEAVE_NOW)
async def leave_now(request: Request, table_id: int) -> None:
    await request.transact(seating.leave, request.caller, table_id)
    await redraw(request, table_id)


@control(actions.START)
async def start(request: Request, table_id: int) -> None:
    await request.transact(lobbies.start, request.caller, table_id)
    await redraw(request, table_id)


@control(actions.SET_PLACE)
async def set_place(request: Request, table_id: int, in_room: int) -> None:
    await request.transact(lobbies.set_place, request.caller, table_id, bool(in_room))
    await redraw(request, table_id)


@control(actions.SHOW_BLUFF)
async def show_bluff(request: Request, table_id: int, hand: int) -> None:
    await request.transact(bluffs.show, request.caller, table_id, hand)
    await redraw(request, table_id)


@bulletin(Topic.BLUFF)
async def late_bluff(context: Context, post: Bulletin) -> Screen | None:
    return bluff_screen((await context.runner.read(snapshots.snapshot, post.subject)).table)


@control(actions.OPEN_SETTINGS)
async def table_settings(request: Request, table_id: int) -> None:
    terms = await request.read(lobbies.terms_to_change, request.caller, table_id)
    await request.ask(settings_form(table_id, terms))


@control(actions.CHANGE_TERMS)
async def change_terms(request: Request, table_id: int, game: str) -> None:
    terms = read_terms(game, **request.form_answers())
    await request.transact(lobbies.change_terms, request.caller, table_id, terms)
    await redraw(request, table_id)


@control(actions.MY_HAND)
async def my_hand(request: Request, table_id: int) -> None:
    await show_seat(request, table_id)


@control(actions.SEAT_HERE)
async def seat_here(request: Request, table_id: int) -> None:
    await redraw(request, table_id)
