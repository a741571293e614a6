"""Every use of discord.py's private parts, so that an upgrade of it has one file to check."""

import asyncio
import json
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from copy import copy
from http import HTTPStatus
from typing import Any
from weakref import WeakValueDictionary

import aiohttp
import discord
import yarl
from discord.app_commands import Choice, Command
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from discord.http import HTTPClient, Route
from discord.webhook.async_ import async_context

from bot.config import DiscordConfig

__all__ = ["HTTPClient", "ReconnectWebSocket"]
ORIGINAL = "@original"
HISTORY_PAGE = 100
_COMMANDS = "/applications/{application_id}/commands"
_MESSAGES = "/channels/{channel_id}/messages"
_NO_WORDS = {"content": "", "embeds": [], "attachments": []}
_REPLY: ContextVar[asyncio.Future[Any] | None] = ContextVar("reply", default=None)
Files = list[discord.File] | None
"""None leaves a message's files as they are."""


def use_addresses(config: DiscordConfig) -> None:
    Route.BASE = config.api_url.rstrip("/")
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway_url)


def rest_client() -> HTTPClient:
    """For requests without a gateway."""
    return HTTPClient(asyncio.get_running_loop())


def leave_token_queues() -> None:
    """Lets this task's requests by token go beside others. discord.py sends a token's singly."""
    adapter = copy(async_context.get())
    adapter._locks = WeakValueDictionary()
    async_context.set(adapter)


def forget_guild(client: discord.Client, guild: discord.Guild) -> None:
    client._connection._remove_guild(guild)


def forget_thread(thread: discord.Thread) -> None:
    thread.guild._remove_thread(thread)


async def registered_commands(client: discord.Client) -> Any:
    """The commands that Discord has, as JSON. The public way leaves out their translations."""
    route = Route("GET", _COMMANDS, application_id=client.application_id)
    return await client.http.request(route, params={"with_localizations": "true"})


async def register_commands(client: discord.Client, commands: list[dict[str, Any]]) -> None:
    route = Route("PUT", _COMMANDS, application_id=client.application_id)
    await client.http.request(route, json=commands)


async def suggestions(interaction: discord.Interaction[Any]) -> list[Choice[Any]]:
    """The choices for the option that is being typed. Empty if we have no such option."""
    data: Any = interaction.data
    options, command = data.get("options", []), interaction.command
    while options and "options" in options[0]:  # A subcommand.
        options = options[0]["options"]
    name = next(each["name"] for each in options if each.get("focused"))
    for parameter in command._params.values() if isinstance(command, Command) else ():
        if parameter.display_name == name and parameter.autocomplete:
            return list(await parameter.autocomplete(interaction, interaction.namespace[name]))
    return []


def intercept_interactions(
    client: discord.Client, receive: Callable[[Any], None]
) -> Callable[[Any], None]:
    """Gives `receive` each one as JSON, before discord.py reads it. Returns what then does.

    A pressed message loses its buttons, and in a DM its words: we never read those, and discord.py
    would make an object of each.
    """

    def trimmed(payload: Any) -> None:
        if "message" in payload:
            words = {} if "guild_id" in payload else _NO_WORDS
            payload["message"] = payload["message"] | words | {"components": []}
        receive(payload)

    client._connection.parsers["INTERACTION_CREATE"] = trimmed
    return client._connection.parse_interaction_create


def role_ids(user: discord.User | discord.Member) -> frozenset[int]:
    """A member's roles as Discord sent them. `roles` would leave out any that are not cached."""
    return frozenset(user._roles if isinstance(user, discord.Member) else ())


async def set_role(
    client: discord.Client, guild_id: int, user: str, role_id: int, given: bool, reason: str
) -> None:
    """Gives or takes a role by id. The public way would first need a request for the member."""
    change = client.http.add_role if given else client.http.remove_role
    await change(guild_id, user, role_id, reason=reason)


async def member_data(client: discord.Client, guild_id: int, user: str) -> Any:
    """A member as JSON. The public way needs the server, which another process may hold."""
    return await client.http.get_member(guild_id, user)


def with_prompt_replies(trace: aiohttp.TraceConfig) -> aiohttp.TraceConfig:
    """Lets `Channel` have each reply as soon as it has come."""

    async def ended(_session: Any, context: Any, end: aiohttp.TraceRequestEndParams) -> None:
        context.is_a_message = end.response.status == HTTPStatus.OK

    async def read(_session: Any, context: Any, body: Any) -> None:
        if (reply := _REPLY.get()) and context.is_a_message and not reply.done():
            reply.set_result(json.loads(body.chunk))

    trace.on_request_end.append(ended)
    trace.on_response_chunk_received.append(read)
    return trace


class Channel:
    """Posts, edits and reads in a channel, as plain JSON.

    When a reply uses up the channel's rate limit, discord.py sleeps that out before it returns.
    A stop in those seconds would lose a post's id, so the reply is taken as it arrives.
    """

    def __init__(self, client: discord.Client, channel_id: int) -> None:
        self._http, self._channel_id = client.http, channel_id

    async def post(self, message: dict[str, Any], files: Files, nonce: str) -> Any:
        route = Route("POST", _MESSAGES, channel_id=self._channel_id)
        return await self._send(route, message | {"nonce": nonce, "enforce_nonce": True}, files)

    async def edit(self, message_id: int, message: dict[str, Any], files: Files) -> None:
        path = _MESSAGES + "/{message_id}"
        route = Route("PATCH", path, channel_id=self._channel_id, message_id=message_id)
        await self._send(route, message, files)

    async def after(self, message_id: int) -> Any:
        """A page of the next messages. It is empty without Read Message History."""
        return await self._http.logs_from(self._channel_id, HISTORY_PAGE, after=message_id)

    async def _send(self, route: Route, message: dict[str, Any], files: Files) -> Any:
        body = _body(_listing(message, files), files)
        parts = {"form": body["multipart"], "files": files} if files else {"json": body["payload"]}
        reply, context = asyncio.get_running_loop().create_future(), copy_context()
        context.run(_REPLY.set, reply)
        request = asyncio.create_task(self._http.request(route, **parts), context=context)
        try:
            await asyncio.wait([reply, request], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            request.cancel()
            raise
        return (reply if reply.done() else request).result()


class Token:
    """Requests by a stored interaction token, as plain JSON.

    discord.py's own need the `Interaction` object, and build a `Message` from each reply.
    """

    def __init__(self, client: discord.Client, token: str) -> None:
        self._application_id, self._token = client.application_id, token
        self._session = client.token_session  # type: ignore[attr-defined]

    async def respond(self, interaction_id: int, message: dict[str, Any], files: Files) -> int:
        """A first response that is a new message. Returns its id."""
        kind = discord.InteractionResponseType.channel_message
        reply = await self._callback(interaction_id, kind, message, files, {"with_response": "1"})
        return int(reply["interaction"].get("response_message_id") or 0)

    async def update_pressed(
        self, interaction_id: int, message: dict[str, Any], files: Files
    ) -> None:
        kind = discord.InteractionResponseType.message_update
        await self._callback(interaction_id, kind, message, files, None)

    async def follow_up(self, message: dict[str, Any], files: Files) -> int:
        body = _body(_listing(message, files), files)
        return int((await self._request("POST", "", params={"wait": "1"}, **body))["id"])

    async def original(self) -> Any:
        return await self._request("GET", f"/messages/{ORIGINAL}")

    async def edit(self, which: int | str, message: dict[str, Any], files: Files) -> Any:
        body = _body(_listing(message, files), files)
        return await self._request("PATCH", f"/messages/{which}", **body)

    async def delete(self, which: int | str) -> None:
        await self._request("DELETE", f"/messages/{which}")

    async def _callback(
        self,
        interaction_id: int,
        kind: discord.InteractionResponseType,
        message: dict[str, Any],
        files: Files,
        params: dict[str, str] | None,
    ) -> Any:
        path = "/interactions/{webhook_id}/{webhook_token}/callback"
        route = Route("POST", path, webhook_id=interaction_id, webhook_token=self._token)
        body = _body({"type": kind.value, "data": _listing(message, files)}, files)
        return await async_context.get().request(route, self._session, params=params, **body)

    async def _request(self, method: str, rest: str, **parts: Any) -> Any:
        path = "/webhooks/{webhook_id}/{webhook_token}" + rest
        route = Route(method, path, webhook_id=self._application_id, webhook_token=self._token)
        return await async_context.get().request(route, self._session, **parts)


def _listing(message: dict[str, Any], files: Files) -> dict[str, Any]:
    if files is None:
        return message
    return {**message, "attachments": [file.to_dict(n) for n, file in enumerate(files)]}


def _body(payload: dict[str, Any], files: Files) -> dict[str, Any]:
    if not files:
        return {"payload": payload}
    uploads = [
        {"name": f"files[{n}]", "value": file.fp, "filename": file.filename}
        for n, file in enumerate(files)
    ]
    parts = [{"name": "payload_json", "value": json.dumps(payload)}, *uploads]
    return {"multipart": parts, "files": files}
