"""Asks Discord about the token and the bot's permissions. It only reads, and opens no gateway."""

from collections.abc import AsyncIterator

import aiohttp
import discord

from bot.chat.api import internals
from bot.chat.api.permissions import invite_link, missing
from bot.config import DiscordConfig

Finding = tuple[bool, str]
"""Whether it is as it should be, and what to say."""

PAGE = 200
_NETWORK_ERRORS = (aiohttp.ClientError, OSError, discord.HTTPException)


class Unreachable(Exception):
    """Discord could not be asked."""


async def name_and_invite(config: DiscordConfig) -> tuple[str, str] | None:
    """The bot's name and its invite link, or None if Discord refuses the token."""
    internals.use_addresses(config)
    http = internals.rest_client()
    try:
        user = await http.static_login(config.token.get_secret_value())
        return user["username"], await _invite(http)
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
        found += [each async for each in _permissions(http)]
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


async def _invite(http: internals.HTTPClient) -> str:
    return invite_link(int((await http.application_info())["id"]))


async def _permissions(http: internals.HTTPClient) -> AsyncIterator[Finding]:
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
        yield True, f"Permissions: the bot is in no server yet. Invite it: {await _invite(http)}"
    elif fine:
        yield True, f"Permissions: complete in {fine:,} of {len(servers):,} servers."


def _lacking(granted: discord.Permissions) -> str:
    if granted.administrator:
        return ""
    in_threads = "" if granted.send_messages_in_threads else "Send Messages in Threads"
    return ", ".join(filter(None, (missing(granted, None), in_threads)))
