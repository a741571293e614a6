"""One command, press or form, and the ways to answer it. Each gets an answer, and in time."""

import asyncio
import inspect
import logging
import secrets
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeAlias

import aiohttp
import discord

from bot.chat import permissions, render
from bot.screens.boards import rebuy_buttons
from bot.screens.layout import may_need_contact
from bot.screens.screen import Form, Screen
from bot.screens.seat import seat_screen
from bot.screens.table import table_screen
from bot.services import messages
from bot.services.members import Caller
from bot.services.messages import Kind, Message, Place
from bot.services.seating import ShortOfChips
from bot.services.transaction import Refusal
from bot.services.views import Snapshot
from engine.reading import BadInput

if TYPE_CHECKING:
    from bot.chat.client import Nashville

log = logging.getLogger(__name__)

# Discord waits 3 s for a first response, and honours a token for 15 minutes.
DEFER_AFTER_SECONDS = 1.5
TOKEN_SECONDS = 14 * 60
RENEW_TOKEN_SECONDS = 3 * 60

_UNDELIVERED = (discord.HTTPException, aiohttp.ClientError)

Interaction: TypeAlias = discord.Interaction["Nashville"]


class Request:
    def __init__(self, interaction: Interaction) -> None:
        self.interaction = interaction
        self.runner = interaction.client.runner
        self.transact = interaction.client.runner.transact
        self.read = interaction.client.runner.read
        self._delivery = interaction.client.delivery
        self._painter = interaction.client.painter
        self._received_at = interaction.client.runner.clock()
        self._first_response = asyncio.Lock()
        self._answered = False
        user, parent_id = interaction.user, getattr(interaction.channel, "parent_id", None)
        joined_at = user.joined_at if isinstance(user, discord.Member) else None
        self.caller = Caller(
            channel_ids=tuple(filter(None, (interaction.channel_id, parent_id))),
            # The ids as Discord sent them: `roles` would leave out any that are not cached.
            role_ids=frozenset(user._roles if isinstance(user, discord.Member) else ()),
            created_at=user.created_at.timestamp(),
            joined_at=joined_at.timestamp() if joined_at else None,
            user=str(interaction.user.id),
            name=interaction.user.display_name,
            guild_id=interaction.guild_id,
            request_id=str(interaction.id),
            guild_name=interaction.guild.name if interaction.guild else None,
            is_moderator=interaction.permissions.manage_guild
            or interaction.permissions.administrator,
        )

    @property
    def pressed(self) -> Kind | None:
        """The kind of message that the button is on. None for a command."""
        message = self.interaction.message
        if message is None:
            return None
        if message.flags.ephemeral:
            return Kind.PRIVATE
        return Kind.TABLE if self.interaction.guild_id else Kind.DM

    async def handle(self, handler: Callable[["Request"], Awaitable[None]]) -> None:
        """The one error handler: refusals and faults are both told privately."""
        client = self.interaction.client
        if client.flood_guard.is_repeat(self.interaction.id):
            return
        client.tasks.adopt_current()
        watchdog = asyncio.create_task(self._defer_if_slow())
        try:
            try:
                if not client.flood_guard.allows(self.caller.user, self._received_at):
                    raise Refusal("That is too fast for me. Wait a second, and try again.")
                await handler(self)
            except BadInput as refusal:
                offer = rebuy_buttons(refusal.wallet) if isinstance(refusal, ShortOfChips) else []
                await self.tell(Screen(note=str(refusal), buttons=offer))
            except _UNDELIVERED:
                raise
            except Exception:
                error_id = secrets.token_hex(4)
                log.exception("Error %s", error_id)
                await self.tell(
                    f"Something went wrong on my side (error {error_id}). No chips are lost. "
                    "Check your table, and try again if it has not changed."
                )
        except _UNDELIVERED as error:
            # The work may well be committed, so it is not redone. Delivery will show it.
            log.warning("An answer did not reach Discord: %s", error)
        finally:
            watchdog.cancel()

    def check_channel(self) -> None:
        """Refuses a place where the bot could not keep a public message."""
        interaction = self.interaction
        if interaction.guild_id is None:
            raise Refusal("Tables live in servers. Use this in a server's channel.")
        if lacking := permissions.missing(interaction.app_permissions, interaction.channel):
            raise Refusal(
                f"I need more permissions in this channel. Ask a moderator for: {lacking}."
            )

    async def tell(self, screen: Screen | str) -> None:
        """A new message that only the caller sees."""
        await self._send(Screen(note=screen) if isinstance(screen, str) else screen, ephemeral=True)

    async def announce(self, screen: Screen) -> None:
        await self._send(screen, ephemeral=False)

    async def turn_page(self, screen: Screen) -> None:
        """Replaces a private message. A public one is not one person's to page through."""
        await (self._update(screen) if self.pressed == Kind.PRIVATE else self.tell(screen))

    async def ask(self, form: Form) -> None:
        async with self._first_response:
            if self._answered:
                raise Refusal("I was too slow to open the form. Please press it again.")
            self._answered = True
            await self.interaction.response.send_modal(render.modal(form))

    async def redraw(self, table_id: int) -> None:
        """Answers a press by bringing the message that it is on up to date."""
        if self.pressed == Kind.TABLE:
            await self.show_table(table_id, in_place=True)
        else:
            await self.show_seat(table_id, in_place=self.pressed is not None)

    async def show_table(self, table_id: int, *, in_place: bool = False) -> None:
        snapshot = await self._delivery.snapshot(table_id)
        await self._show(Place(table_id), in_place, snapshot)
        if (seat := snapshot.seat_for(self.caller.user)) and may_need_contact(snapshot, seat):
            contact = Place(table_id, seat.sitter.member_id, Kind.CONTACT)
            await self.transact(
                messages.remember, contact, self._reached_by_token(self.interaction.id)
            )

    async def show_seat(self, table_id: int, *, in_place: bool = False) -> None:
        snapshot = await self._delivery.snapshot(table_id)
        seat = snapshot.seat_for(self.caller.user)
        if seat is None:
            raise Refusal("You have no hand at this table. Press **Join** to be dealt in.")
        kind = Kind.DM if in_place and self.pressed == Kind.DM else Kind.PRIVATE
        await self._show(Place(table_id, seat.sitter.member_id, kind), in_place, snapshot)

    async def _show(self, place: Place, in_place: bool, snapshot: Snapshot) -> None:
        """The answer becomes the place's message, and this token the way to keep it current."""
        canvas = self._painter.canvas(snapshot, place)
        async with canvas.lock:
            if snapshot.revision < canvas.revision:
                snapshot = await self._delivery.snapshot(place.table_id)
            if place.kind == Kind.TABLE:
                screen = table_screen(snapshot.table)
            else:
                screen = seat_screen(snapshot.table, snapshot.seats[place.member_id])
            canvas.screen, old = None, snapshot.messages.get(place)
            if in_place:
                try:
                    message = await self._update(screen)
                except _UNDELIVERED:
                    if not self.runner.shards.hold(snapshot.table.guild_id):
                        # It may have landed all the same, and the table's process must know.
                        await self._painter.remember(canvas, place, self._pressed_message())
                    raise
            elif place.kind != Kind.TABLE:
                message = await self._send(screen, ephemeral=True)
            else:
                # Noted first, so that delivery can find it even if Discord's reply never comes.
                unconfirmed = self._reached_by_token(messages.UNCONFIRMED)
                await self._painter.remember(canvas, place, unconfirmed)
                if not (confirmed := await self._respond(screen, ephemeral=False)):
                    await self.tell("Done: the table is below.")  # Delivery posts it.
                    return
                message = confirmed
            canvas.screen, canvas.table = screen, snapshot.table
            canvas.revision = max(canvas.revision, snapshot.revision)
            if old != canvas.message or snapshot.table.trouble or _replaces(message, old):
                await self._painter.remember(canvas, place, message)
        if place.kind != Kind.TABLE and old and old.message_id != message.message_id:
            await self._painter.remove(place, old)

    async def _respond(self, screen: Screen, *, ephemeral: bool) -> Message | None:
        """None if the first response has been spent."""
        async with self._first_response:
            if self._answered:
                return None
            self._answered = True
            sent = await self.interaction.response.send_message(
                ephemeral=ephemeral, files=render.files(screen), **render.message_parts(screen)
            )
            return self._reached_by_token(sent.message_id or 0)

    async def _send(self, screen: Screen, *, ephemeral: bool) -> Message:
        if message := await self._respond(screen, ephemeral=ephemeral):
            return message
        interaction, parts = self.interaction, render.message_parts(screen)
        files = render.files(screen)
        if self.pressed is None:  # Our "thinking" message is private, and waits to be filled.
            if ephemeral:
                return self._reached_by_token(
                    (await interaction.edit_original_response(attachments=files, **parts)).id
                )
            await interaction.edit_original_response(content="Done: see below.")
        followup = await interaction.followup.send(
            ephemeral=ephemeral, wait=True, files=files, **parts
        )
        return self._reached_by_token(followup.id, original=False)

    async def _update(self, screen: Screen) -> Message:
        interaction, parts = self.interaction, render.message_parts(screen)
        parts["attachments"] = render.files(screen)
        async with self._first_response:
            if self._answered:
                await interaction.edit_original_response(**parts)
            else:
                self._answered = True
                await interaction.response.edit_message(**parts)
        return self._pressed_message()

    def _pressed_message(self) -> Message:
        assert self.interaction.message is not None
        return self._reached_by_token(self.interaction.message.id)

    def _reached_by_token(self, message_id: int, original: bool = True) -> Message:
        channel_id, token = self.interaction.channel_id or 0, self.interaction.token
        return Message(channel_id, message_id, token, self._received_at + TOKEN_SECONDS, original)

    async def _defer_if_slow(self) -> None:
        await asyncio.sleep(DEFER_AFTER_SECONDS)
        async with self._first_response:
            if not self._answered:
                self._answered = True
                try:
                    # For a press this defers an update; `_send` then uses a follow-up, so a
                    # private answer can never be written into the public message.
                    await self.interaction.response.defer(ephemeral=True, thinking=not self.pressed)
                except _UNDELIVERED as error:
                    log.warning("Could not ask Discord for more time: %s", error)


def _replaces(new: Message, old: Message | None) -> bool:
    """A token that is nearly as fresh is not worth a write for every move."""
    return (
        old is None
        or (old.message_id, old.is_original) != (new.message_id, new.is_original)
        or old.token_expires_at + RENEW_TOKEN_SECONDS < new.token_expires_at
    )


def answered(handler: Callable[..., Awaitable[None]]) -> Any:
    """Gives a command a `Request` in place of discord.py's interaction."""

    @wraps(handler)
    async def callback(interaction: Interaction, **given: Any) -> None:
        await Request(interaction).handle(lambda request: handler(request, **given))

    callback.__signature__ = inspect.signature(handler)  # type: ignore[attr-defined]
    return callback
