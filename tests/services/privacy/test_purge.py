import asyncio

import pytest

from bot.services.admin import welcome
from bot.services.core.runner import running
from bot.services.core.transaction import Refusal
from bot.services.core.when import DAY
from bot.services.people import ledger, members
from bot.services.privacy import purge, retention
from bot.services.schedule import chores
from bot.storage.schema import guilds, metadata, people
from bot.storage.schema.links import links_to
from tests.club import CHANNEL, GUILD, Club, lagging, person
from tests.services.privacy.test_privacy import NAME, everything, play_everything

GOING = 2


@pytest.fixture
def tiny_steps(monkeypatch):
    monkeypatch.setattr(purge, "ROWS_A_STEP", 7)
    monkeypatch.setattr(purge, "PARENTS_AT_ONCE", 2)


async def expired(club):
    """A server that is due to go, with a hand still in play."""
    await play_everything(club, NAME, GOING)
    await club.table("cy", "di", seats=2, guild=GOING)
    await club.do(retention.removed, GOING, 1)
    club.runner.clock.now += DAY


async def sizes(club):
    return {name: len(rows) for name, rows in (await everything(club)).items()}


def below(table):
    return {table}.union(*(below(column.table) for column in links_to(table)))


def test_every_table_is_a_servers_a_persons_or_the_ledgers():
    reached = below(guilds) | below(people) | {column.table for column in ledger.BOOK_COLUMNS}
    assert {table.name for table in metadata.sorted_tables if table not in reached} == {"notes"}


async def test_no_step_has_to_search_a_whole_table(sqlite_config):
    columns = {column for table in metadata.sorted_tables for column in links_to(table)}
    async with running(sqlite_config) as runner:
        for column in (*columns, *ledger.BOOK_COLUMNS):
            query = f"SELECT 1 FROM {column.table.name} WHERE {column.name} IN (1, 2)"
            ((*_, plan),) = await Club(runner).sql(f"EXPLAIN QUERY PLAN {query}")
            assert plan.startswith("SEARCH"), f"{column} needs an index"


async def test_each_step_is_small_and_leaves_the_books_whole(club, tiny_steps):
    await play_everything(club, "ann")
    before = await sizes(club)
    await expired(club)
    left, more = [sum((await sizes(club)).values())], True
    while more:
        more = await club.do(retention.delete_if_due, GOING)
        left.append(sum((await sizes(club)).values()))
        assert 0 < left[-2] - left[-1] <= 2 * purge.ROWS_A_STEP
        assert await club.faults() == []
    assert await sizes(club) == before


async def test_the_audit_still_watches_the_other_servers(club, tiny_steps):
    ann = await club.member("ann")
    await expired(club)
    assert await club.do(retention.delete_if_due, GOING)
    await club.sql(f"UPDATE accounts SET balance = balance + 1 WHERE owner = {ann.id}")
    club.expected_faults = await club.faults()
    assert club.expected_faults[0] == f"The balances of guild:{GUILD} sum to 1, not 0."


async def test_it_goes_on_after_a_restart_as_the_servers_only_chore(club, config, tiny_steps):
    await expired(club)
    assert await club.do(retention.delete_if_due, GOING)
    async with running(config, club.runner.clock) as runner:
        while due := await runner.read(chores.due):
            ((chore, subject),) = due
            assert chore.do is purge.step
            await runner.transact(chore.do, subject)
    assert not any((await sizes(club)).values())


async def test_nothing_is_shown_of_a_half_deleted_server(club, tiny_steps):
    await expired(club)
    assert await club.read(lagging, "table")
    assert await club.sql("SELECT id FROM bulletins WHERE shown_revision < revision")
    assert await club.do(retention.delete_if_due, GOING)
    assert not await club.read(lagging, "table") and not await club.read(lagging, "bulletin")


async def test_a_seat_in_a_half_deleted_server_holds_nobody_back(club, tiny_steps):
    await expired(club)
    while await club.do(retention.delete_if_due, GOING):
        await club.lobby("cy")
        await club.leave("cy")


async def test_two_processes_may_take_steps_at_once(club, tiny_steps):
    await expired(club)
    while any(await asyncio.gather(*(club.do(retention.delete_if_due, GOING) for _ in "ab"))):
        pass
    assert not any((await sizes(club)).values())


@pytest.mark.parametrize("steps", [1, 9])
async def test_a_server_that_is_back_in_mid_deletion_starts_afresh(club, tiny_steps, steps):
    await expired(club)
    for _ in range(steps):
        assert await club.do(retention.delete_if_due, GOING)
    await club.do(welcome.joined, GOING, "Back again", [CHANNEL])
    with pytest.raises(Refusal, match="still deleting"):
        await club.member("bob", GOING)
    with pytest.raises(Refusal):
        await club.do(members.member_of, person("bob", None))
    while await club.read(chores.due):
        await club.do_chores()
    assert {name: n for name, n in (await sizes(club)).items() if n} == {
        "guilds": 1,
        "bulletins": 1,
    }
    assert len(await club.read(lagging, "bulletin")) == 1
    assert await club.balance("bob", GOING) == club.runner.config.chips.starting
    await play_everything(club, NAME, GOING)


async def test_a_server_that_comes_back_and_leaves_again_goes_whole(club, tiny_steps):
    await expired(club)
    assert await club.do(retention.delete_if_due, GOING)
    await club.do(welcome.joined, GOING, "Back again", [CHANNEL])
    await club.do(retention.removed, GOING, 30)
    while await club.read(chores.due):
        await club.do_chores()
    assert not any((await sizes(club)).values())
