"""Runs the bot until it is told to stop."""

import asyncio
import logging
import re
import signal
import sys
from contextlib import suppress
from functools import partial

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.chat.client import Nashville
from bot.chat.health import endpoints
from bot.chat.permissions import invite_link
from bot.config import Config
from bot.screens import charts
from bot.services.runner import running
from bot.storage.claim import claimed
from engine.reading import BadInput

log = logging.getLogger(__name__)

_TOKEN_IN_URL = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.%-]+")


class WithoutTokens(logging.Formatter):
    """A network error can quote its URL, and an interaction's URL holds its token."""

    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN_IN_URL.sub(r"\1[token]", super().format(record))


async def serve(config: Config) -> None:
    _log_to_stderr()
    # The writer's thread gives up Python's lock at every statement, and would wait 5 ms for it.
    sys.setswitchinterval(0.0005)
    Route.BASE = config.discord.api_url.rstrip("/")
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.discord.gateway_url)
    async with (
        running(config) as runner,
        claimed(runner.database),
        Nashville(runner) as client,
        endpoints(client, config.monitoring),
    ):
        await _log_in(client, config)
        print(
            f"Invite Nashville to a server: {invite_link(client.application_id or 0)}", flush=True
        )
        connection = asyncio.create_task(client.connect())
        client.tasks.start("Loading the charts", partial(_warm_up, client))
        with suppress(NotImplementedError):  # Windows has no SIGTERM; Ctrl-C works there too.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, connection.cancel)
        with suppress(asyncio.CancelledError):
            await connection
        log.info("Stopping")


async def _warm_up(client: Nashville) -> None:
    """The first chart would otherwise wait a second or two for Matplotlib and its fonts."""
    await client.wait_until_ready()
    await client.runner.compute(charts.winnings_chart, [(0, 0)])


async def _log_in(client: Nashville, config: Config) -> None:
    try:
        await client.login(config.discord.token.get_secret_value())
    except discord.LoginFailure:
        raise BadInput(
            "Discord refused the token. Press Reset Token on your application's Bot page at "
            "https://discord.com/developers/applications, and use the new one."
        ) from None
    except (aiohttp.ClientError, OSError, discord.HTTPException) as error:
        raise BadInput(f"Cannot reach Discord at {config.discord.api_url}: {error}") from None


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(WithoutTokens("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    for chatty in ("alembic", "discord.client"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # We use no voice.
