"""Answers a request with a table's or a seat's screen, by choosing how the painter sends it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from bot.chat.api.refusals import UNDELIVERED
from bot.chat.delivery.tables import Note
from bot.chat.interactions.request import Request
from bot.screens.core.language import say
from bot.screens.core.screen import Screen
from bot.screens.play import buttons
from bot.services.core.transaction import Tx
from bot.services.people.servers import settings_of
from bot.services.play import tables
from bot.services.play.moves import Moved
from bot.services.play.tables import Phase
from bot.services.posts.messages import PUBLIC, UNCONFIRMED, Kind, Message, Place
from bot.services.views import contacts
from bot.services.views.snapshots import Snapshot

Where = Literal["dm", "here"]
WHERE = "dm: hands come by DM. here: all in this channel. Without it, as the server has set"


async def redraw(request: Request, table_id: int) -> None:
    """Answers a press by bringing the message that it is on up to date."""
    if request.pressed == Kind.PUBLIC:
        await show_table(request, table_id, in_place=True)
    else:
        await show_seat(request, table_id, in_place=request.pressed is not None)


async def show_table(
    request: Request, table_id: int, *, in_place: bool = False, pings: Sequence[str] = ()
) -> None:
    if in_place:
        snapshot = await request.app.tables.read(table_id)
        await _update(request, snapshot, PUBLIC)
    else:
        respond = partial(_post_table, request, pings)
        snapshot = await request.app.tables.post(table_id, request.caller.guild_id or 0, respond)
    if snapshot.seat_for(request.caller.user):
        await keep_in_touch(request, snapshot.table.terms.in_room)


async def is_in_room(request: Request, where: Where | None) -> bool:
    if where:
        return where == "here"
    return (await request.runner.glance(settings_of, request.caller.guild_id or 0)).in_room


async def keep_in_touch(request: Request, in_room: bool = False) -> None:
    """After a press is answered: keeps its token, to bring a hand that no DM could."""
    if request.caller.guild_id:
        press = request.reached_by_token(UNCONFIRMED)
        await request.transact(contacts.keep, request.caller, press, in_room)


async def make_move(request: Request, move: Callable[[Tx], Moved]) -> None:
    snapshot = await request.app.tables.after(move, request.transact)
    await _show_seat(request, snapshot, in_place=request.pressed in (Kind.DM, Kind.PRIVATE))


async def show_seat(request: Request, table_id: int, *, in_place: bool = False) -> None:
    await _show_seat(request, await request.app.tables.read(table_id), in_place)


async def _show_seat(request: Request, snapshot: Snapshot, in_place: bool) -> None:
    seat = snapshot.seat_for(request.caller.user)
    if seat is None:
        told = say("You have no hand at this table. Press **Join** to be dealt in.")
        await request.tell(Screen(note=told, buttons=[buttons.join_if_room(snapshot.table)]))
        return
    if seat.sitter.locale != request.caller.locale:
        await request.transact(tables.note_locale, request.caller, snapshot.table.id)
        snapshot = await request.app.tables.read(snapshot.table.id)
    if request.caller.guild_id != snapshot.table.guild_id and not snapshot.table.terms.lesson:
        request.runner.roster.check_now_and_then(snapshot.table.guild_id, request.caller.user)
    kind = Kind.DM if in_place and request.pressed == Kind.DM else Kind.PRIVATE
    place = Place(seat.sitter.member_id, kind)
    if in_place:
        await _update(request, snapshot, place)
    else:
        await request.app.tables.answer(
            snapshot, place, lambda _snapshot, _note, screen: request.send(screen, ephemeral=True)
        )


async def _update(request: Request, snapshot: Snapshot, place: Place) -> None:
    async def respond(snapshot: Snapshot, note: Note, screen: Screen) -> Message:
        try:
            return await request.update(screen)
        except UNDELIVERED:
            if not request.runner.shards.include(snapshot.table.guild_id):
                # It may have landed all the same, and the table's own process must know.
                await note(request.pressed_message())
            raise

    await request.app.tables.answer(snapshot, place, respond, request.pressed_message().message_id)


async def _post_table(
    request: Request, pings: Sequence[str], snapshot: Snapshot, note: Note, screen: Screen
) -> Message | None:
    """Responds with the table. Returns None if that is left to a redraw, as when we were slow."""
    if snapshot.table.phase == Phase.CLOSED:  # Its last post is final, so this would be a second.
        await request.tell(screen)
        return None
    old, message = snapshot.messages.get(PUBLIC), None
    if old is None or old.is_confirmed or snapshot.table.missing_permissions:
        # Noted first, so that a redraw can find it even if Discord's reply never comes.
        await note(request.reached_by_token(UNCONFIRMED))
        message = await request.respond(replace(screen, pings=pings), ephemeral=False)
    if message is None:
        await request.tell(say("The table is on its way."))
    if message is None and pings:  # A redraw notifies nobody.
        call = Screen(note=screen.note, pings=pings)
        await request.app.courier.post(request.channel_id, call, request.caller.request_id)
    return message
