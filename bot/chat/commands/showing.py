"""Answers a request with a table's or a seat's screen.

The answer becomes that screen's message, and its token the way for delivery to keep it current.
"""

from bot.chat.interactions.request import UNDELIVERED, Request
from bot.screens.core.screen import Screen
from bot.screens.play.layout import may_need_contact
from bot.screens.play.seat import seat_screen
from bot.screens.play.table import table_screen
from bot.services.core.transaction import Refusal
from bot.services.views import messages
from bot.services.views.messages import Kind, Message, Place
from bot.services.views.snapshots import Snapshot

RENEW_TOKEN_SECONDS = 3 * 60


async def redraw(request: Request, table_id: int) -> None:
    """Answers a press by bringing the message that it is on up to date."""
    if request.pressed == Kind.TABLE:
        await show_table(request, table_id, in_place=True)
    else:
        await show_seat(request, table_id, in_place=request.pressed is not None)


async def show_table(request: Request, table_id: int, *, in_place: bool = False) -> None:
    snapshot = await request.interaction.client.delivery.snapshot(table_id)
    await _show(request, snapshot, Place(table_id), in_place)
    if (seat := snapshot.seat_for(request.caller.user)) and may_need_contact(snapshot, seat):
        contact = Place(table_id, seat.sitter.member_id, Kind.CONTACT)
        token = request.reached_by_token(request.interaction.id)
        await request.transact(messages.remember, contact, token)


async def show_seat(request: Request, table_id: int, *, in_place: bool = False) -> None:
    snapshot = await request.interaction.client.delivery.snapshot(table_id)
    seat = snapshot.seat_for(request.caller.user)
    if seat is None:
        raise Refusal("You have no hand at this table. Press **Join** to be dealt in.")
    kind = Kind.DM if in_place and request.pressed == Kind.DM else Kind.PRIVATE
    await _show(request, snapshot, Place(table_id, seat.sitter.member_id, kind), in_place)


async def _show(request: Request, snapshot: Snapshot, place: Place, in_place: bool) -> None:
    client = request.interaction.client
    canvas = client.painter.canvas(snapshot, place)
    async with canvas.lock:
        if snapshot.revision < canvas.revision:
            snapshot = await client.delivery.snapshot(place.table_id)
        if place.kind == Kind.TABLE:
            screen = table_screen(snapshot.table)
        else:
            screen = seat_screen(snapshot.table, snapshot.seats[place.member_id])
        canvas.screen, old = None, snapshot.messages.get(place)
        message: Message | None
        if in_place:
            message = await _update(request, snapshot, place, screen)
        elif place.kind == Kind.TABLE:
            message = await _post_table(request, snapshot, place, screen)
        else:
            message = await request.send(screen, ephemeral=True)
        if message is None:
            return
        canvas.screen, canvas.table = screen, snapshot.table
        canvas.revision = max(canvas.revision, snapshot.revision)
        if old != canvas.message or snapshot.table.missing_permissions or _replaces(message, old):
            await client.painter.remember(canvas, place, message)
    if place.kind != Kind.TABLE and old and old.message_id != message.message_id:
        await client.painter.remove(place, old)


async def _update(request: Request, snapshot: Snapshot, place: Place, screen: Screen) -> Message:
    try:
        return await request.update(screen)
    except UNDELIVERED:
        if not request.runner.shards.include(snapshot.table.guild_id):
            # It may have landed all the same, and the table's own process must know.
            await request.transact(messages.remember, place, request.pressed_message())
        raise


async def _post_table(
    request: Request, snapshot: Snapshot, place: Place, screen: Screen
) -> Message | None:
    """None if delivery will post it: we were too slow to respond with it, or it is on its way."""
    old, message = snapshot.messages.get(place), None
    if old is None or old.message_id != messages.UNCONFIRMED or snapshot.table.missing_permissions:
        # Noted first, so that delivery can find it even if Discord's reply never comes.
        painter = request.interaction.client.painter
        unconfirmed = request.reached_by_token(messages.UNCONFIRMED)
        await painter.remember(painter.canvas(snapshot, place), place, unconfirmed)
        message = await request.respond(screen, ephemeral=False)
    if message is None:
        await request.tell("The table is on its way.")
    return message


def _replaces(new: Message, old: Message | None) -> bool:
    """A token that is nearly as fresh is not worth a write for every move."""
    return (
        old is None
        or (old.message_id, old.is_original) != (new.message_id, new.is_original)
        or old.token_expires_at + RENEW_TOKEN_SECONDS < new.token_expires_at
    )
