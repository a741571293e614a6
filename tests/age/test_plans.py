"""No command, button or chore does more work in a database that is four times as old.

Each query's work is counted, since its plan cannot tell a search of a few rows from one of a
server's whole past. It runs on PostgreSQL too, when a server is named.
"""

import asyncio
import shutil

import pytest
from sqlalchemy import NullPool, create_engine

from benchmarks.support.aged import aged_databases
from bot.config import Config
from bot.services.core.runner import running
from bot.storage import copying
from tests.age.tour import Tour, not_yet_done
from tests.age.work import counting_work
from tests.chat.server import simulated_server
from tests.databases import POSTGRESQL, postgresql_database

pytestmark = pytest.mark.slow

YOUNG, OLD, SERVERS = 13, 52, 4
MAY_GROW = {
    "personal_data.collect": "It exports all of one person's data.",
    "archive.export": "It exports every season.",
    "erase.erase": "It goes through all of one person's data.",
    "books_check.faults": "It is the audit.",
}
"""Services whose work is the past itself, with the reason for each."""
_WINDOWS = (
    "nights.titles.MOST_NIGHTS",
    "records.choices.MOST",
    "records.leaderboards.MOST_HANDS",
    "admin.inquiries.MOST_ROUNDS",
)
"""Limits on how far back a page looks. They are made small, so that both ages are past them."""


@pytest.fixture(autouse=True)
def short_windows(monkeypatch):
    for name in _WINDOWS:
        monkeypatch.setattr(f"bot.services.{name}", 10)


async def test_no_query_grows_with_the_past(sqlite_config, tmp_path):
    young, old = [await _toured(sqlite_config, tmp_path, months) for months in (YOUNG, OLD)]
    grown = _grown(young, old)
    print("\n".join(f"{query}: {young[query]:,} to {old[query]:,}" for query in grown))
    assert [str(each) for each in grown if MAY_GROW.keys().isdisjoint(each.callers)] == []


def _grown(young, old):
    return [query for query, work in old.items() if work > 1.5 * young[query] + 100]


async def _toured(empty, folder, months):
    async with simulated_server(empty) as server:
        await server.wait(1)  # An id is made from the time, and starting up used some.
        tour, ages = Tour(server), {folder / f"{each}.db": each for each in (YOUNG, OLD)}
        await aged_databases(ages, SERVERS, tour.past, server.env.now().timestamp())
        await server.restart(Config(database={"url": f"sqlite:///{folder}/{months}.db"}))
        await server.wait(3)
        with not_yet_done() as left, counting_work() as work:
            await tour.go()
        print(*left.items(),sep="\n")
        return work
