"""One command, press or form, and the ways to answer it. Each gets an answer, and in time."""

import asyncio
import inspect
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial, wraps
from typing import Any

import discord

from bot.chat.api import reach, refusals, render, sightings
from bot.chat.api.courier import address_of
from bot.chat.api.internals import ORIGINAL, Token
from bot.chat.api.refusals import UNDELIVERED
from bot.chat.delivery.strain import Shed
from bot.chat.interactions.app import Interaction
from bot.chat.interactions.callers import caller_of
from bot.chat.interactions.relay import Role
from bot.chat.interactions.typed import as_meant
from bot.screens.core import actions
from bot.screens.core.catalogues import language_of
from bot.screens.core.characters import refusal_by_name
from bot.screens.core.language import SPOKEN, say
from bot.screens.core.screen import Form, Screen
from bot.screens.people.wallets import rebuy_buttons
from bot.screens.play.forms import leave_question_screen
from bot.services.core import relayed
from bot.services.core.fair_queue import ASKER, Asker
from bot.services.core.runner import P, Service, T
from bot.services.core.transaction import Refusal, Tx
from bot.services.people.members import Caller, Member, member_of
from bot.services.play.seating import ShortOfChips, WouldLeave
from bot.services.posts.messages import Kind, Message
from engine.opponents import NoSuchBot
from engine.reading import BadInput

log = logging.getLogger(__name__)

# Discord waits 3 s for a first response, and honours a token for 15 minutes.
DEFER_AFTER_SECONDS = 1.5
STAND_IN_DEFERS_AFTER_SECONDS = 0.5
TOKEN_SECONDS = 14 * 60

_PRIVACY = actions.PRIVACY, actions.MY_DATA, actions.ASK_TO_ERASE, actions.ERASE
_NEED_NO_BOT = {each.name for each in _PRIVACY}
"""The command and the buttons that work even in a server that the bot is not in."""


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
        self._is_thinking = False  # Whether Discord's placeholder waits to be filled.
        self._thinks_privately = True
        self._owns_pressed = False  # Whether the pressed message is surely the token's original.
        self._deferring: asyncio.Task[None] | None = None
        data: Any = interaction.data or {}
        self.action: str | None = data.get("custom_id")
        """The id of a button that would ask for the same again."""
        self._name = data.get("name") or (self.action or "").partition(":")[0]
        self._role: Role | None = data.get("role")
        self._must_claim, self._must_report = self._role is not None, self._role == Role.HOLDER

    @cached_property
    def caller(self) -> Caller:
        """First read inside `handle`, so that a fault in it gets an answer."""
        return caller_of(self.interaction)

    @property
    def pressed(self) -> Kind | None:
        """The kind of message that the button is on. None for a command."""
        message = self.interaction.message
        if message is None:
            return None
        if message.flags.ephemeral:
            return Kind.PRIVATE
        return Kind.PUBLIC if self.interaction.guild_id else Kind.DM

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
        SPOKEN.set(language_of(self.interaction.locale.value))
        patience = STAND_IN_DEFERS_AFTER_SECONDS if self._role else DEFER_AFTER_SECONDS
        watchdog = asyncio.get_running_loop().call_later(patience, self._is_slow)
        if self._role == Role.HOLDER:
            watchdog.cancel()  # Shard 0's process is keeping time.
        try:
            try:
                await self._run(handler)
            except UNDELIVERED as error:
                is_waiting = self._is_thinking or not self._answered
                if not (is_waiting or refusals.leaves_an_answer_due(error)):
                    raise
                self._lost(error)
                await self.tell(
                    say(
                        "Discord would not take that from me. It may be done all the same, so "
                        "check before you try again."
                    )
                )
        except UNDELIVERED as error:
            self._lost(error)  # The work may be committed, so it is not redone. Delivery shows it.
        finally:
            watchdog.cancel()

    async def _run(self, handler: Callable[["Request"], Awaitable[None]]) -> None:
        try:
            ASKER.set(Asker(self.caller.guild_id, self.caller.user))
            if not self.app.flood_guard.allows(self.caller.user, self._received_at):
                raise Refusal(say("That is too fast for me. Wait a second, and try again."))
            if self._name not in _NEED_NO_BOT:
                reach.check_server(self.interaction)
            if isinstance(self.interaction.user, discord.Member):
                await sightings.notice(self.runner, self.interaction.user)
            await handler(self)
        except relayed.Taken:
            if self._role == Role.STAND_IN:
                await self.tell(say("Your table has that, and is slow just now. It will catch up."))
        except WouldLeave as question:
            await self.tell(leave_question_screen(question, self.action))
        except NoSuchBot as refusal:
            await self.tell(say(refusal_by_name(refusal)))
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

    def _lost(self, error: Exception) -> None:
        self.app.lost_answers.note(error, is_relayed=self._role is not None)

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
        reach.check_channel(self.interaction)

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
            modal = render.modal(form)
            with self._answering():
                await self.interaction.response.send_modal(modal)

    async def respond(self, screen: Screen, *, ephemeral: bool) -> Message | None:
        """Sends the first response. Returns None if there has been one already."""
        return await self._with_files(screen, partial(self._respond, ephemeral))

    async def _respond(
        self, ephemeral: bool, screen: Screen, files: list[discord.File]
    ) -> Message | None:
        async with self._first_response:
            if self._answered:
                return None
            shown = render.payload(screen, ephemeral)
            with self._answering():
                sent = await self._token.respond(self.interaction.id, shown, files)
            return self.reached_by_token(sent)

    async def send(self, screen: Screen, *, ephemeral: bool) -> Message:
        """Sends a new message. One with a file is deferred, since an upload can outlast 3 s."""

        async def deliver(screen: Screen, files: list[discord.File]) -> Message:
            if files:
                await self._defer(thinking=True, ephemeral=ephemeral)
            if first := await self._respond(ephemeral, screen, files):
                return first
            if self._is_thinking and ephemeral == self._thinks_privately:
                filled = await self._token.edit(ORIGINAL, render.payload(screen), files)
                self._is_thinking = False
                return self.reached_by_token(int(filled["id"]))
            if self._is_thinking:  # A follow-up would take its place, and its audience.
                await self._token.edit(ORIGINAL, {"content": say("Done: see below.")}, None)
                self._is_thinking = False
            sent = await self._token.follow_up(render.payload(screen, ephemeral), files)
            return self.reached_by_token(sent, original=False)

        return await self._with_files(screen, deliver)

    async def update(self, screen: Screen) -> Message:
        async def edit(screen: Screen, files: list[discord.File]) -> None:
            listed = None if screen.keeps_files else files
            if listed:
                await self._defer(thinking=False)
            async with self._first_response:
                if not self._answered:
                    with self._answering():
                        await self._token.update_pressed(
                            self.interaction.id, render.payload(screen), listed
                        )
                    self._owns_pressed = True
                    return
            which = address_of(self.pressed_message())
            await self._token.edit(which, render.payload(screen), listed)

        await self._with_files(screen, edit)
        return self.pressed_message()

    @contextmanager
    def _answering(self) -> Iterator[None]:
        """Uses up the first response, even if its reply is lost. One that is refused is not."""
        self._answered = True
        try:
            yield
        except discord.HTTPException as error:
            self._answered = not refusals.leaves_an_answer_due(error)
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
        self._deferring = asyncio.create_task(self._defer(thinking=self.pressed is None))

    async def _defer(self, *, thinking: bool, ephemeral: bool = True) -> None:
        """Asks for more time: with a new placeholder if `thinking`, or else for an update.

        `send` fills only a placeholder, so a private answer is never written into a public table.
        """
        async with self._first_response:
            if self._answered:
                return
            self._is_thinking, self._thinks_privately = thinking, ephemeral
            try:
                with self._answering():
                    await self.interaction.response.defer(ephemeral=ephemeral, thinking=thinking)
                self._owns_pressed = not thinking
            except UNDELIVERED as error:
                self._lost(error)
                self._is_thinking &= not refusals.is_lasting(error)


def answered(handler: Callable[..., Awaitable[None]]) -> Any:
    """Gives a command a `Request` in place of discord.py's interaction."""

    @wraps(handler)
    async def callback(interaction: Interaction, **given: Any) -> None:
        await Request(interaction).handle(lambda request: handler(request, **request.meant(given)))

    callback.__signature__ = inspect.signature(handler)  # type: ignore[attr-defined]
    return callback
