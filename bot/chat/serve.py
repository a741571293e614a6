"""Runs the bot until it is told to stop."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from itertools import count

import aiohttp
import discord

from bot.chat.api.internals import ReconnectWebSocket, use_addresses
from bot.chat.api.permissions import invite_link
from bot.chat.client import Nashville
from bot.chat.health import endpoints
from bot.chat.logs import log_to_stderr
from bot.config import Config
from bot.screens import charts
from bot.services.core.runner import Runner, running
from bot.services.core.shards import Shards
from bot.storage.upkeep import Upkeep
from engine.games import GAMES
from engine.opponents import opponents_for
from engine.reading import BadInput

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

__all__ = ["run", "serve"]
log = logging.getLogger(__name__)

SHARDING_REQUIRED = 4011
STOP_SECONDS, RECONNECT_SECONDS = 4, 30
YOUNG_GARBAGE_SECONDS, YOUNG_COLLECTIONS_TO_A_FULL = 2, 1_800


async def serve(config: Config, shards: Shards) -> None:
    log_to_stderr(config.discord.token.get_secret_value())
    # A commit's thread needs Python's lock twice, and would wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    use_addresses(config.discord)
    loop = asyncio.get_running_loop()
    stops: asyncio.Queue[BadInput | None] = asyncio.Queue()

    def on_sigterm() -> None:
        stops.put_nowait(None)
        _exit_soon(0)  # Nothing reads the queue while we wait to open the database.

    with suppress(NotImplementedError):  # Windows has no SIGTERM; Ctrl-C works there too.
        loop.add_signal_handler(signal.SIGTERM, on_sigterm)
    async with (
        running(config, shards=shards) as runner,
        runner.serving(stops.put_nowait),
        Upkeep(runner.database, config.privacy.retention_days).running(),
    ):
        connection = asyncio.create_task(_stay_connected(runner))
        collecting = asyncio.create_task(_collect_garbage())
        stop = asyncio.create_task(stops.get())
        try:
            await asyncio.wait([connection, stop], return_when=asyncio.FIRST_COMPLETED)
        finally:
            _exit_soon(0 if stop.done() and stop.result() is None else 1)
            if not connection.done():
                log.info("Stopping")
            collecting.cancel()
            connection.cancel()
            with suppress(asyncio.CancelledError):
                await connection
        if stop.done() and (reason := stop.result()):
            raise reason


def _exit_soon(code: int) -> None:
    """Ends the process shortly, even if the database or a thread hangs. No commit is lost."""
    timer = threading.Timer(STOP_SECONDS, os._exit, [code])
    timer.daemon = True
    timer.start()


async def _collect_garbage() -> None:
    """Collects by the clock, which keeps each pause short.

    Python collects by the growth in objects. Play replaces them without growing, so hundreds of
    thousands would gather in the young generation, and the loop would stop while all are walked.
    """
    # Python's own collections are still needed during a long job, such as an export.
    gc.set_threshold(50_000, 20, YOUNG_COLLECTIONS_TO_A_FULL)
    for nth in count(1):
        await asyncio.sleep(YOUNG_GARBAGE_SECONDS)
        gc.collect(1 if nth % YOUNG_COLLECTIONS_TO_A_FULL else 2)


async def _stay_connected(runner: Runner) -> None:
    while True:
        try:
            return await _connect(runner)
        except ReconnectWebSocket:  # discord.py gives up if a second try closes before its hello.
            log.warning("The gateway is down. Trying again in %s s", RECONNECT_SECONDS)
            await asyncio.sleep(RECONNECT_SECONDS)


async def _connect(runner: Runner) -> None:
    async with Nashville(runner) as client, endpoints(client, runner.config.monitoring):
        await _log_in(client, runner.config)
        log.info("Logged in as %s", client.user)
        print(
            f"Invite Nashville to a server: {invite_link(client.application_id or 0)}", flush=True
        )
        client.tasks.start("Warming up", partial(_warm_up, client))
        try:
            await client.connect()
        except discord.ConnectionClosed as error:
            if error.code != SHARDING_REQUIRED:
                raise
            raise BadInput(
                "Discord wants more shards: it allows 2,500 servers on each. Raise `--shard-count`."
            ) from None


async def _warm_up(client: Nashville) -> None:
    """Loads the solvers and the fonts, which the first table or chart would otherwise wait for."""
    await client.wait_until_ready()
    for rules in GAMES.values():
        await client.runner.compute(opponents_for, rules())
    await client.runner.compute(charts.winnings_chart, [(0, 0)])
    gc.freeze()  # So that a full collection does not stop the loop to walk all that is imported.


async def _log_in(client: Nashville, config: Config) -> None:
    try:
        await client.login(config.discord.token.get_secret_value())
    except discord.LoginFailure:
        raise BadInput(
            "Discord refused the token. Press Reset Token on your application's Bot page at "
            "https://discord.com/developers/applications, and put the new one where the old one "
            "is: in config.toml, or in DISCORD_TOKEN."
        ) from None
    except (aiohttp.ClientError, OSError, discord.HTTPException) as error:
        raise BadInput(f"Cannot reach Discord at {config.discord.api_url}: {error}") from None
