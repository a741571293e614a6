"""One command, press or form, and the ways to answer it. Each gets an answer, and in time."""

import asyncio
import inspect
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any

import aiohttp
import discord

from bot.chat.api import permissions, render, sightings
from bot.chat.api.courier import address_of
from bot.chat.api.gallery import NO_UPLOADS
from bot.chat.api.internals import ORIGINAL, Token
from bot.chat.delivery.strain import Shed
from bot.chat.interactions.app import Interaction
from bot.chat.interactions.callers import caller_of
from bot.chat.interactions.relay import Role
from bot.chat.interactions.typed import as_meant
from bot.screens.core.catalogues import language_of
from bot.screens.core.language import SPOKEN, say
from bot.screens.core.screen import Form, Screen
from bot.screens.people.wallets import rebuy_buttons
from bot.screens.play.seat import leave_question_screen
from bot.services.core import relayed
from bot.services.core.fair_queue import ASKER, Asker
from bot.services.core.runner import P, Service, T
from bot.services.core.transaction import Refusal, Tx
from bot.services.people.members import Member, member_of
from bot.services.play.seating import ShortOfChips, WouldLeave
from bot.services.views.messages import Kind, Message
from engine.reading import BadInput

log = logging.getLogger(__name__)

# Discord waits 3 s for a first response, and honours a token for 15 minutes.
DEFER_AFTER_SECONDS = 1.5
STAND_IN_DEFERS_AFTER_SECONDS = 0.5
TOKEN_SECONDS = 14 * 60

ALREADY_ANSWERED = 40060
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError)


class Request:
    def __init__(self, interaction: Interaction) -> None:
        self.interaction = interaction
        self.app, self.channel_id = interaction.client, interaction.channel_id or 0
        self.runner = self.app.runner
        self.read = self.runner.read
        self._with_files = self.app.courier.gallery.send
        self._token = Token(self.app, interaction.token)
        self._received_at = self.runner.clock()
        self._first_response = asyncio.Lock()
        self._answered = False
        self._is_thinking = False  # Whether Discord's private placeholder waits to be filled.
        self._owns_pressed = False  # Whether the pressed message is surely the token's original.
        self._deferring: asyncio.Task[None] | None = None
        self.caller = caller_of(interaction)
        data: Any = interaction.data
        self.action: str | None = data.get("custom_id")
        """The id of a button that would ask for the same again."""
        self._role: Role | None = data.get("role")
        self._must_claim, self._must_report = self._role is not None, self._role == Role.HOLDER

    @property
    def pressed(self) -> Kind | None:
        """The kind of message that the button is on. None for a command."""
        message = self.interaction.message
        if message is None:
            return None
        if message.flags.ephemeral:
            return Kind.PRIVATE
        return Kind.TABLE if self.interaction.guild_id else Kind.DM

    def meant(self, given: dict[str, Any]) -> dict[str, Any]:
        """Options, with what was typed settled by the caller's locale. A fixed choice is kept."""
        locale = self.interaction.locale.value
        return {
            name: as_meant(name, value, locale) if type(value) is str else value
            for name, value in given.items()
        }

    def form_answers(self) -> dict[str, str]:
        return self.meant(render.form_answers(self.interaction.data))

    async def handle(self, handler: Callable[["Request"], Awaitable[None]]) -> None:
        """Runs a handler, deferring if it is slow. Refusals and faults are told privately."""
        if self.app.tasks.finishing or self.app.flood_guard.is_repeat(self.interaction.id):
            return
        self.app.tasks.adopt_current()
        ASKER.set(Asker(self.caller.guild_id, self.caller.user))
        SPOKEN.set(language_of(self.caller.locale))
        patience = STAND_IN_DEFERS_AFTER_SECONDS if self._role else DEFER_AFTER_SECONDS
        watchdog = asyncio.get_running_loop().call_later(patience, self._is_slow)
        if self._role == Role.HOLDER:
            watchdog.cancel()  # Shard 0's process is keeping time.
        try:
            try:
                if not self.app.flood_guard.allows(self.caller.user, self._received_at):
                    raise Refusal(say("That is too fast for me. Wait a second, and try again."))
                if isinstance(self.interaction.user, discord.Member):
                    await sightings.notice(self.runner, self.interaction.user)
                await handler(self)
            except relayed.Taken:
                if self._role == Role.STAND_IN:
                    await self.tell(
                        say("Your table has that, and is slow just now. It will catch up.")
                    )
            except WouldLeave as question:
                await self.tell(leave_question_screen(question, self.action))
            except BadInput as refusal:
                offer = rebuy_buttons(refusal.wallet) if isinstance(refusal, ShortOfChips) else []
                await self.tell(Screen(note=say(refusal.reason), buttons=offer))
            except UNDELIVERED:
                raise
            except Exception:
                error_id = secrets.token_hex(4)
                log.exception("Error %s", error_id)
                await self.tell(
                    say(
                        "Something went wrong on my side (error {error_id}). No chips are lost. "
                        "Check your table, and try again if it has not changed.",
                        error_id=error_id,
                    )
                )
        except UNDELIVERED as error:
            # The work may well be committed, so it is not redone. Delivery will show it.
            log.warning("An answer did not reach Discord: %s", error)
        finally:
            watchdog.cancel()

    async def transact(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Raises `Taken` if the request was relayed, and the other process has acted on it."""
        if not self._must_claim:
            return await self.runner.transact(service, *args, **kwargs)
        self._must_claim = False
        which = self.interaction.id, self.interaction.created_at.timestamp()

        def claiming(tx: Tx) -> T:
            relayed.claim(tx, *which)
            return service(tx, *args, **kwargs)

        try:
            return await self.runner.transact(claiming)
        except BadInput:  # What one process has refused, the other must not do later.
            await self.runner.transact(relayed.claim, *which)
            raise

    async def member(self, guild_id: int | None = None) -> Member:
        return await self.transact(member_of, self.caller, guild_id)

    def check_room(self) -> None:
        """Refuses a new table while those in play need all that the process has."""
        if self.app.strain.sheds(Shed.NEW_TABLES):
            raise Refusal(
                say(
                    "I am too busy to open a new table just now. The tables in play go on. Try "
                    "again in a minute."
                )
            )

    def check_channel(self) -> None:
        """Refuses a place where the bot could not keep a public message."""
        interaction = self.interaction
        if interaction.guild_id is None:
            raise Refusal(say("Tables live in servers. Use this in a server's channel."))
        if lacking := permissions.missing(interaction.app_permissions, interaction.channel):
            raise Refusal(
                say(
                    "I need more permissions in this channel. Ask a moderator for: {lacking}.",
                    lacking=lacking,
                )
            )

    async def tell(self, screen: Screen | str) -> None:
        """A new message that only the caller sees."""
        await self.send(Screen(note=screen) if isinstance(screen, str) else screen, ephemeral=True)

    async def announce(self, screen: Screen) -> None:
        await self.send(screen, ephemeral=False)

    async def turn_page(self, screen: Screen) -> None:
        """Replaces the pressed message if it is private, or else sends a private one."""
        await (self.update(screen) if self.pressed == Kind.PRIVATE else self.tell(screen))

    async def ask(self, form: Form) -> None:
        async with self._first_response:
            if self._answered:
                raise Refusal(say("I was too slow to open the form. Please press it again."))
            self._answered = True
            await self.interaction.response.send_modal(render.modal(form))
            self._report()

    async def respond(self, screen: Screen, *, ephemeral: bool) -> Message | None:
        """Sends the first response. Returns None if there has been one already."""
        return await self._with_files(screen, partial(self._respond, ephemeral))

    async def _respond(
        self, ephemeral: bool, screen: Screen, files: list[discord.File]
    ) -> Message | None:
        async with self._first_response:
            if self._answered:
                return None
            with self._answering():
                shown = render.payload(screen, ephemeral)
                sent = await self._token.respond(self.interaction.id, shown, files)
            return self.reached_by_token(sent)

    async def send(self, screen: Screen, *, ephemeral: bool) -> Message:
        async def deliver(screen: Screen, files: list[discord.File]) -> Message:
            if first := await self._respond(ephemeral, screen, files):
                return first
            if self._is_thinking and ephemeral:
                filled = await self._token.edit(ORIGINAL, render.payload(screen), files)
                self._is_thinking = False
                return self.reached_by_token(int(filled["id"]))
            if self._is_thinking:
                await self._token.edit(ORIGINAL, {"content": say("Done: see below.")}, None)
                self._is_thinking = False
            sent = await self._token.follow_up(render.payload(screen, ephemeral), files)
            return self.reached_by_token(sent, original=False)

        return await self._with_files(screen, deliver)

    async def update(self, screen: Screen) -> Message:
        async def edit(screen: Screen, files: list[discord.File]) -> None:
            listed = None if screen.keeps_files else files
            async with self._first_response:
                if self._answered:
                    which = address_of(self.pressed_message())
                    await self._token.edit(which, render.payload(screen), listed)
                else:
                    with self._answering():
                        await self._token.update_pressed(
                            self.interaction.id, render.payload(screen), listed
                        )
                    self._owns_pressed = True

        await self._with_files(screen, edit)
        return self.pressed_message()

    @contextmanager
    def _answering(self) -> Iterator[None]:
        """Uses up the first response, even if its reply is lost. One refused for a file is not."""
        self._answered = True
        try:
            yield
        except discord.HTTPException as error:
            self._answered = error.code != NO_UPLOADS
            raise
        self._report()

    def _report(self) -> None:
        if self._must_report:
            self._must_report = False
            self.app.relay.answered(self.interaction.id)

    def pressed_message(self) -> Message:
        """Reached by its id if another process may have answered first, with a new message."""
        assert self.interaction.message is not None
        return self.reached_by_token(self.interaction.message.id, original=self._owns_pressed)

    def reached_by_token(self, message_id: int, original: bool = True) -> Message:
        token, expires_at = self.interaction.token, self._received_at + TOKEN_SECONDS
        return Message(self.channel_id, message_id, token, expires_at, original)

    def _is_slow(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        async with self._first_response:
            if not self._answered:
                self._answered, self._is_thinking = True, self.pressed is None
                try:
                    # For a press this defers an update; `send` then uses a follow-up, so a
                    # private answer can never be written into the public message.
                    await self.interaction.response.defer(
                        ephemeral=True, thinking=self._is_thinking
                    )
                    self._owns_pressed = not self._is_thinking
                except UNDELIVERED as error:
                    log.warning("Could not ask Discord for more time: %s", error)
                    self._is_thinking &= getattr(error, "code", None) != ALREADY_ANSWERED


def answered(handler: Callable[..., Awaitable[None]]) -> Any:
    """Gives a command a `Request` in place of discord.py's interaction."""

    @wraps(handler)
    async def callback(interaction: Interaction, **given: Any) -> None:
        await Request(interaction).handle(lambda request: handler(request, **request.meant(given)))

    callback.__signature__ = inspect.signature(handler)  # type: ignore[attr-defined]
    return callback
