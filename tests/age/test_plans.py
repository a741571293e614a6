"""No command, button or chore does more work in a database that is four times as old.

Each query's work is counted, since its plan cannot tell a search of a few rows from one of a
server's whole past. It runs on PostgreSQL too, when a server is named.
"""

import asyncio
import shutil
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import pytest
from sqlalchemy import NullPool, create_engine

from benchmarks.support.aged import SMALL, aged_databases
from bot.config import Config
from bot.services.core.runner import running
from bot.services.privacy import personal_data
from bot.services.schedule import chores
from bot.storage import copying
from tests.age.tour import Tour, not_yet_done
from tests.age.work import counting_work, plan_as_if_large
from tests.chat.server import simulated_server
from tests.club import GUILD, NOON, Clock, Club, person
from tests.databases import POSTGRESQL, postgresql_database

YOUNG, OLD, SERVERS = 13, 52, 4
_LIFETIME_TOTALS = (
    "profiles._rounds_entered",
    "archive.won_by",
    "titles.own_nights",
    "scoreboards.of_member",
    "honours.of_member",
)
MAY_GROW = {
    "personal_data.collect": "It exports all of one person's data.",
    "archive.export": "It exports every season.",
    "erase.erase": "It goes through all of one person's data.",
    **dict.fromkeys(
        _LIFETIME_TOTALS, "It counts one member's own results, which a ruling can change."
    ),
}
"""Services whose work is the past itself, with the reason for each."""
_WINDOWS = (
    "nights.titles.MOST_NIGHTS",
    "records.choices.MOST",
    "records.leaderboards.MOST_HANDS",
    "records.reviews.MOST_HANDS",
    "play.hands.MOST_SEARCHED",
    "admin.inquiries.MOST_ROUNDS",
    "people.moderator_log.MOST_PAGES_AHEAD",
)
"""Limits on how far back a page looks. They are made small, so that both ages are past them."""


@pytest.fixture(autouse=True)
def short_windows(monkeypatch):
    for name in _WINDOWS:
        monkeypatch.setattr(f"bot.services.{name}", 10)


@pytest.mark.slow
async def test_no_query_grows_with_the_past(config, tmp_path):
    young, old = [await _toured(config, tmp_path, months) for months in (YOUNG, OLD)]
    grown = _grown(young, old)
    faults = [
        f"{query}: {young[query]:,} to {old[query]:,}"
        for query in grown
        if MAY_GROW.keys().isdisjoint(query.callers)
    ]
    assert not faults, "\n".join(faults)


@pytest.fixture(scope="module")
def small_pasts(tmp_path_factory):
    ages = {tmp_path_factory.mktemp("aged") / "nashville.db": months for months in (2, 8)}
    asyncio.run(aged_databases(ages, SERVERS, SMALL._replace(guild=GUILD), NOON))
    return list(ages)


@pytest.mark.parametrize(
    ("service", "indexes"),
    [
        (chores.due, "ix_open_rounds_unscored ix_open_rounds_due_at"),
        (lambda tx: personal_data.collect(tx, person("Newcomer")), "ix_transfers_source_owner"),
    ],
    ids=["the sweep at a season's end", "a newcomer's export"],
)
async def test_growth_is_seen_once_an_index_is_dropped(small_pasts, tmp_path, service, indexes):
    with_it, without_it = [], []
    for path in small_pasts:
        copy = shutil.copy(path, tmp_path / f"{len(with_it)}.db")
        async with _served(copy) as config, running(config, Clock()) as runner:
            club = Club(runner)
            await club.member("Newcomer")
            await club.sql(f"UPDATE seasons SET ends_at = {NOON} WHERE closed_at IS NULL")
            for work in (with_it, without_it):
                with counting_work() as counted:
                    await club.do(service)
                work.append(counted)
                for index in indexes.split():
                    await club.sql(f"DROP INDEX IF EXISTS {index}")
    assert not _grown(*with_it)
    assert _grown(*without_it)


def _grown(young, old):
    return [query for query, work in old.items() if work > 1.5 * young[query] + 100]


async def _toured(empty, folder, months):
    async with AsyncExitStack() as databases, simulated_server(empty) as server:
        await server.wait(1)  # An id is made from the time, and starting up used some.
        tour, ages = Tour(server), {folder / f"{each}.db": each for each in (YOUNG, OLD)}
        await aged_databases(ages, SERVERS, tour.past, server.env.now().timestamp())
        await server.restart(await databases.enter_async_context(_served(folder / f"{months}.db")))
        await server.wait(3)
        with not_yet_done() as left, counting_work() as work:
            await tour.go()
        assert not left, f"Add these to the tour: {left}"
        return work


@asynccontextmanager
async def _served(path):
    """Yields the config of that file, or of a copy of it on the PostgreSQL server."""
    if not POSTGRESQL:
        yield Config(database={"url": f"sqlite:///{path}"})
        return
    source = create_engine(f"sqlite:///{path}", poolclass=NullPool)
    with postgresql_database() as url, source.connect() as rows:
        config = Config(database={"url": url})
        await plan_as_if_large(config)
        async with running(config) as runner:
            await runner.database.write(partial(copying.to_postgresql, rows))
            await Club(runner).sql("ANALYZE")
        yield config
