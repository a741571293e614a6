"""What one process does at twice the load that it can carry, and afterwards.

`python -m benchmarks.overload TABLES`, with the number that `benchmarks.load` found. Pictures are
on. The players then hurry, and more ask for tables, until the bot has been overloaded for a minute.
"""

import asyncio
import gc
import socket
import sqlite3
import time
from contextlib import closing

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.support.club import club_night
from benchmarks.support.report import Report, arguments
from benchmarks.support.trees import ROOT, running_from
from tests.wire.faults.reading import offered
from tests.wire.process import nashville

ORDER = ["pictures", "who_moved", "new_tables"]
HASTE, SECONDS = 2.25, 60
"""Requests and drum rolls take as long as ever, so this offers about twice the moves."""


async def metrics(port):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    return {each.name: each.samples for each in families}


async def note_shedding(port, first_at, worst):
    while True:
        found = await metrics(port)
        for sample in found["nashville_shed"]:
            if sample.name.endswith("_total") and sample.value:
                first_at.setdefault(sample.labels["what"], time.time())
        for name in ("loop_lag_seconds", "redraw_wait_seconds", "writes_waiting", "tasks"):
            worst[name] = max(worst.get(name, 0), found[f"nashville_{name}"][0].value)
        await asyncio.sleep(0.5)


async def is_refused(club):
    answer = await club.new_party().open(hands=5)
    while answer and not (offered(answer, "join") or answer["content"]):  # noqa: ASYNC110
        await asyncio.sleep(0.2)
    return not answer or "too busy" in answer["content"]


async def run(tables, url, log, port):
    report, first_at, worst = Report(), {}, {}
    settings = f"[monitoring]\nport = {port}\nmetrics = true"
    async with club_night(url, log, pictures=True, settings=settings) as club:
        club.start(note_shedding(port, first_at, worst))
        await club.grow(tables)
        print(f"     before: {await club.watch(20)}", flush=True)
        club.haste, watching, refusals = HASTE, club.start(club.watch(SECONDS)), 0
        while not watching.done():
            await asyncio.sleep(2)
            refusals += await is_refused(club)
        print(f"     overloaded: {watching.result()}")
        print(f"     at worst: {worst}; {refusals} tables were refused", flush=True)
        club.haste, eased_at = 1, time.time()
        while await is_refused(club) and time.time() < eased_at + 2 * SECONDS:  # noqa: ASYNC110
            await asyncio.sleep(2)
        report.at_most("until a table opens again", time.time() - eased_at, SECONDS, "s")
        print(f"     after: {(after := await club.watch(20))}")
    in_order = list(first_at) == ORDER
    report.at_most(f"things shed out of order, of {list(first_at)}", not in_order, 0)
    report.at_most("peak memory", after.peak_mebibytes, 300, "MiB")
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database:
        ((defaults,),) = database.execute("SELECT count(*) FROM moves WHERE by_default")
    report.at_most("moves made by default", defaults, 0)
    audited = nashville("audit", NASHVILLE_DATABASE_URL=url)
    report.at_most("faults in the audit", audited.returncode, 0)
    report.finish()


if __name__ == "__main__":
    gc.freeze()
    gc.set_threshold(50_000, 50, 100)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with running_from(ROOT) as (url, log):
        asyncio.run(run(*arguments(500), url, log, port))
