"""The optional `/health` and `/metrics` endpoints. Neither names a server or a person."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec

from aiohttp import web

from bot.chat.client import Nashville
from bot.chat.delivery.strain import Shed
from bot.config import MonitoringConfig
from bot.services.core import notes, rate_limits
from engine.reading import BadInput

DATABASE_SECONDS = 5


def require_exporter(config: MonitoringConfig) -> None:
    if config.metrics and not config.port:
        raise BadInput("`monitoring.metrics` needs a `monitoring.port`.")
    if config.metrics and find_spec("prometheus_client") is None:
        raise BadInput(
            "Metrics need their library. Install Nashville again with its `metrics` extra, or "
            "run: pipx inject nashville prometheus-client"
        )


@asynccontextmanager
async def endpoints(client: Nashville, config: MonitoringConfig) -> AsyncIterator[None]:
    require_exporter(config)
    if not config.port:
        yield
        return
    probes, app = Probes(client), web.Application()
    app.router.add_get("/health", probes.health)
    if config.metrics:
        app.router.add_get("/metrics", probes.metrics)
    server = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await server.setup()
    try:
        try:
            await web.TCPSite(server, config.host, config.port).start()
        except (OSError, UnicodeError) as error:
            raise BadInput(
                f"Cannot listen on {config.host} port {config.port}: {error}. "
                "Change `monitoring.host` or `monitoring.port`."
            ) from None
        yield
    finally:
        await server.cleanup()


class Probes:
    def __init__(self, client: Nashville) -> None:
        self._client = client

    async def health(self, _request: web.Request) -> web.Response:
        state = {
            "discord": self._client.is_connected,
            "database": math.isfinite(await self._time_read()),
        }
        return web.json_response(state, status=200 if all(state.values()) else 503)

    async def metrics(self, _request: web.Request) -> web.Response:
        from prometheus_client import (
            CollectorRegistry,
            Counter,
            Gauge,
            ProcessCollector,
            generate_latest,
        )

        client, read = self._client, await self._time_read()
        is_paused = math.isfinite(read) and await client.runner.read(
            rate_limits.first_dms_are_paused
        )
        registry, strain = CollectorRegistry(), client.strain
        ProcessCollector(registry=registry)
        for name, meaning, value in (
            ("discord_up", "Whether the gateway is connected.", client.is_connected),
            ("gateway_latency_seconds", "The last heartbeat's round trip.", client.latency),
            ("servers", "Servers that this process holds.", len(client.guilds)),
            ("database_up", "Whether the database answers.", math.isfinite(read)),
            ("database_read_seconds", "How long one small read took.", read),
            ("first_dms_paused", "Whether Discord has refused to open DMs.", is_paused),
            ("tasks", "Tasks on the event loop.", len(asyncio.all_tasks())),
            ("loop_lag_seconds", "How late the event loop runs its timers.", strain.lag),
            ("redraw_wait_seconds", "How long prompts and reveals wait their turn.", strain.wait),
            (
                "writes_waiting",
                "Transactions asked for and not done.",
                client.runner.writes_waiting,
            ),
            ("requests_waiting", "Requests for play at the rate limit.", strain.throttle.waiting),
            ("rate_limit_share", "The share of it in use here.", strain.throttle.share_in_use),
            ("shedding", "1: pictures. 2: also who has moved. 3: also new tables.", strain.level),
        ):
            Gauge(f"nashville_{name}", meaning, registry=registry).set(value)
        shed = Counter("nashville_shed", "What was done without.", ["what"], registry=registry)
        for each in Shed:
            shed.labels(each.name.lower()).inc(strain.shed[each])
        kind = "text/plain; version=0.0.4; charset=utf-8"
        return web.Response(body=generate_latest(registry), headers={"Content-Type": kind})

    async def _time_read(self) -> float:
        started = time.perf_counter()
        try:
            async with asyncio.timeout(DATABASE_SECONDS):
                await self._client.runner.read(notes.get, "health")
        except Exception:  # Whatever the cause, the answer is the same.
            return math.nan
        return time.perf_counter() - started
