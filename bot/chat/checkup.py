"""What `init` and `doctor` ask of Discord. Neither opens a gateway, and `doctor` only reads."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

import aiohttp
import discord

from bot.chat.api import application, internals
from bot.chat.api.permissions import invite_link, missing
from bot.chat.api.refusals import is_lasting
from bot.config import DiscordConfig

Finding = tuple[bool, str]
"""Whether it is as it should be, and what to say."""

PAGE = 200
_PUBLIC = (
    "Application: the bot is public, so anyone can add it to their server. To stop that, set "
    "Install Link to None on the Installation page, and turn off Public Bot on the Bot page."
)
_ADDS_NO_BOT = (
    "Application: Discord's Add App adds only the commands, which answer with the invite link. "
    "To add the bot too, give Guild Install the `bot` scope on the Installation page."
)
_NETWORK_ERRORS = (aiohttp.ClientError, OSError, discord.HTTPException)


class Unreachable(Exception):
    """Discord could not be asked."""


async def set_up(config: DiscordConfig) -> list[str] | None:
    """Sets the install settings, and returns what to say. None if Discord refuses the token."""
    internals.use_addresses(config)
    http = internals.rest_client()
    try:
        user = await http.static_login(config.token.get_secret_value())
        about = await http.application_info()
        application_id = int(about["id"])
        link = invite_link(application_id)
        return [
            await _set_install_settings(http, application_id),
            *(f"Mend this first: {fault}" for fault in _faults(about)),
            f"The token belongs to {user['username']}. Invite it to a server: {link}",
        ]
    except discord.LoginFailure:
        return None
    except _NETWORK_ERRORS as error:
        raise Unreachable(_cannot_ask(config, error)) from None
    finally:
        await http.close()


async def examine(config: DiscordConfig) -> list[Finding]:
    internals.use_addresses(config)
    http = internals.rest_client()
    found: list[Finding] = []
    try:
        user = await http.static_login(config.token.get_secret_value())
        found.append((True, f"Token: it belongs to {user['username']}."))
        about = await http.application_info()
        found += _settings(about)
        found += [each async for each in _permissions(http, int(about["id"]))]
    except discord.LoginFailure:
        advice = "Press Reset Token on your application's Bot page, and use the new one."
        found.append((False, f"Token: Discord refused it. {advice}"))
    except _NETWORK_ERRORS as error:
        found.append((False, f"Discord: {_cannot_ask(config, error)}"))
    finally:
        await http.close()
    return found


def _cannot_ask(config: DiscordConfig, error: Exception) -> str:
    reason = str(error).partition("\n")[0] or "it did not answer"
    return f"cannot ask {config.api_url}: {reason}"


async def _set_install_settings(http: internals.HTTPClient, application_id: int) -> str:
    settings = application.install_settings(application_id)
    try:
        await http.edit_application_info(reason=None, payload=settings)
    except discord.HTTPException as error:
        if not is_lasting(error):
            raise
        return f"Discord would not change the install settings, so use the link below: {error}"
    return "Set the application's install settings, so that Discord's Add App adds the bot too."


def _faults(about: Any) -> Iterator[str]:
    return application.faults(
        about.get("interactions_endpoint_url"), about["bot_require_code_grant"]
    )


def _settings(about: Any) -> Iterator[Finding]:
    for fault in _faults(about):
        yield False, f"Application: {fault}"
    if not about["bot_public"]:
        yield True, "Application: the bot is private, so only you can add it to a server."
        return
    yield True, _PUBLIC
    if not application.adds_the_bot(about):
        yield True, _ADDS_NO_BOT


async def _permissions(http: internals.HTTPClient, application_id: int) -> AsyncIterator[Finding]:
    """Checks what the bot's roles allow in each server. A channel can still override that."""
    servers = page = await http.get_guilds(PAGE, with_counts=False)
    while len(page) == PAGE:
        page = await http.get_guilds(PAGE, after=page[-1]["id"], with_counts=False)
        servers = servers + page
    fine = 0
    for server in servers:
        if lacking := _lacking(discord.Permissions(int(server.get("permissions", 0)))):
            yield False, f"Permissions: {server['name']!r} ({server['id']}) withholds {lacking}."
        else:
            fine += 1
    if not servers:
        link = invite_link(application_id)
        yield True, f"Permissions: the bot is in no server yet. Invite it: {link}"
    elif fine:
        yield True, f"Permissions: complete in {fine:,} of {len(servers):,} servers."


def _lacking(granted: discord.Permissions) -> str:
    if granted.administrator:
        return ""
    in_threads = "" if granted.send_messages_in_threads else "Send Messages in Threads"
    return ", ".join(filter(None, (missing(granted, None), in_threads)))
