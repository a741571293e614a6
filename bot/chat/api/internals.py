"""Every use of discord.py's private parts, so that an upgrade of it has one file to check."""

import asyncio
import json
from copy import copy
from typing import Any
from weakref import WeakValueDictionary

import discord
import yarl
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from discord.http import HTTPClient, Route
from discord.webhook.async_ import async_context

from bot.config import DiscordConfig

__all__ = ["HTTPClient", "ReconnectWebSocket"]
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


class ReadyMadeRows(discord.ui.View):
    """Components that are JSON already. Building discord.py's buttons costs more than the rest."""

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        super().__init__(timeout=None)
        self._rows = rows
        # A stopped view is not kept by discord.py. Presses go to our router, even after a restart.
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        return self._rows


class Token:
    """Requests by a stored interaction token. discord.py's own need the `Interaction` object."""

    def __init__(self, client: discord.Client, token: str) -> None:
        self.webhook = discord.Webhook.partial(client.application_id or 0, token, client=client)
        self.webhook.type = discord.WebhookType.application
        self._address = self.webhook.id, token

    async def original(self) -> Any:
        return await async_context.get().get_original_interaction_response(
            *self._address, session=self.webhook.session
        )

    async def edit_original(self, message: dict[str, Any], files: Files) -> None:
        await async_context.get().edit_original_interaction_response(
            *self._address, session=self.webhook.session, **_body(_listing(message, files), files)
        )

    async def update_pressed(
        self, interaction_id: int, message: dict[str, Any], files: Files
    ) -> None:
        """A first response that edits. discord.py's own would fetch and parse the message back."""
        path, token = "/interactions/{webhook_id}/{webhook_token}/callback", self._address[1]
        route = Route("POST", path, webhook_id=interaction_id, webhook_token=token)
        kind = discord.InteractionResponseType.message_update.value
        body = _body({"type": kind, "data": _listing(message, files)}, files)
        await async_context.get().request(route, session=self.webhook.session, **body)

    async def delete_original(self) -> None:
        await async_context.get().delete_original_interaction_response(
            *self._address, session=self.webhook.session
        )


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
