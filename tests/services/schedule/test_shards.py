import asyncio

import pytest

from bot.services.core import rate_limits
from bot.services.core.runner import running
from bot.services.core.shards import Shards, read_shards
from bot.services.privacy import retention
from bot.services.schedule import chores, outages
from engine.reading import BadInput
from tests.club import lagging

EVEN, ODD = 2 << 22, 3 << 22
FIRST, SECOND = Shards(2, frozenset({0})), Shards(2, frozenset({1}))


@pytest.mark.parametrize("typed", ["0,1,2", " 0, 1 ,2,", "0 1 2", "0-2", "0 – 1, 2", "[2,1,0,0]"])
def test_shards_are_read_as_people_type_them(typed):
    assert read_shards("4", typed) == Shards(4, frozenset({0, 1, 2}))


def test_without_a_list_a_process_holds_every_shard():
    assert (read_shards("3", None).ids, read_shards(None, None).ids) == ({0, 1, 2}, {0})


@pytest.mark.parametrize(
    ("count", "typed"),
    [(None, "0"), ("0", None), ("x", "0"), ("2", "2"), ("2", "-1"), ("2", ""), ("2", "0-9" * 99)],
)
def test_shards_that_cannot_exist_are_refused(count, typed):
    with pytest.raises(BadInput, match="--shard"):
        read_shards(count, typed)


async def test_each_process_finds_only_its_own_work(club):
    tables = [await club.table("ann", guild=EVEN), await club.table("bob", guild=ODD)]
    await club.member("cy", gone := ODD + (2 << 22))
    await club.do(retention.removed, gone, 1)
    club.runner.clock.now += 2 * 86_400
    for shards, table, to_delete in zip((FIRST, SECOND), tables, ([], [gone]), strict=True):
        assert await club.due_tables(shards) == [table]
        assert list(await club.read(lagging, "table", shards)) == [table]
        due = await club.read(chores.due, shards)
        assert [subject for chore, subject in due if not chore.of_table] == to_delete


async def test_a_server_on_another_shard_is_not_taken_for_removed(club):
    for guild in (EVEN, ODD):
        await club.member("ann", guild)
    await club.do(retention.reconcile, [], 30, FIRST)
    assert await club.sql("SELECT guild_id FROM departures") == [(EVEN,)]


@pytest.mark.parametrize(
    ("returning", "silence", "left"),
    [(SECOND, 30, [5, 45]), (FIRST, 30, [45, 45]), (FIRST, 1, [45, 5])],
)
async def test_time_is_given_back_to_those_who_were_cut_off(club, returning, silence, left):
    """The first shard carries everyone's DMs, but a brief reconnection loses none of them."""
    tables = [await club.table("ann", guild=EVEN), await club.table("bob", guild=ODD)]
    club.runner.clock.now += 40 - silence
    await club.do(outages.heartbeat, False, returning)
    club.runner.clock.now += silence
    await club.do(outages.heartbeat, True, returning)
    assert [(await club.view(each)).due_at - club.runner.clock() for each in tables] == left


@pytest.mark.parametrize("order", [(FIRST, SECOND), (SECOND, FIRST)])
async def test_one_outage_is_given_back_once(club, order):
    table = await club.table("bob", guild=ODD, timer=3_600)
    club.runner.clock.now += 3_000
    await club.do(outages.heartbeat, False, Shards(2, frozenset({0, 1})))
    for returning, seconds in zip(order, (900, 6), strict=True):
        club.runner.clock.now += seconds
        await club.do(outages.heartbeat, True, returning)
    assert (await club.view(table)).due_at - club.runner.clock() == 600


async def test_a_hand_waits_for_dms_to_come_back_but_not_for_ever(club):
    table = await club.table("bob", guild=ODD)
    await club.wait(44)
    await club.do(outages.heartbeat, False, FIRST)
    due = []
    for seconds in (2, 10, outages.WAIT_FOR_DMS_SECONDS):
        club.runner.clock.now += seconds
        due.append(await club.due_tables(SECOND))
    assert due == [[table], [], [table]]


async def test_processes_take_turns_at_one_rate_limit(club, config):
    async with running(config, club.runner.clock) as other:
        taking = (each.transact(rate_limits.take_turn) for each in [club.runner, other] * 60)
        sent_at = sorted(max(turn, other.clock()) for turn in await asyncio.gather(*taking))
    assert min(later - first for first, later in zip(sent_at, sent_at[50:], strict=False)) > 1
    assert sent_at[-1] - sent_at[0] < 3


async def test_processes_log_in_one_at_a_time(club, config):
    async with running(config, club.runner.clock) as other:
        asking = (each.transact(rate_limits.claim_login) for each in [club.runner, other] * 2)
        assert sorted(await asyncio.gather(*asking)) == [0, 5.5, 5.5, 5.5]
        waits = []
        for seconds in (5, 0.5, -3_600):  # The last is a clock that was set back.
            other.clock.now += seconds
            waits.append(await other.transact(rate_limits.claim_login))
    assert waits == [0.5, 0, 0]
