import asyncio

import pytest

from bot.chat.api.throttle import Throttle
from bot.chat.delivery.strain import FEWEST_TABLES, HOLD_SECONDS, LATE_PRESS_SECONDS, Shed, Strain
from bot.chat.delivery.sweeper import SWEEP_SECONDS
from bot.services.core import rate_limits
from bot.services.core.fair_queue import ASKER, Asker
from tests.chat.server import private, text
from tests.club import Clock


def lag(strain, seconds, samples=40, tables=FEWEST_TABLES):
    for table in range(tables):
        strain.tables.note(-table)
    for _ in range(samples):
        strain.sample(seconds)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def strain(clock):
    return Strain(clock, Throttle(rate_limits.GLOBAL))


def test_things_are_shed_in_order_and_come_back_by_themselves(strain, clock):
    levels = []
    for seconds in (0.001, 0.02, 0.06, 0.4):
        lag(strain, seconds)
        levels.append(strain.level)
    assert levels == [0, *Shed]
    lag(strain, 0, samples=80)
    assert strain.level == Shed.NEW_TABLES
    clock.now += HOLD_SECONDS
    lag(strain, 0)
    assert (strain.level, strain.patience) == (0, 0)


@pytest.mark.parametrize(("tables", "seconds"), [(9, 1), (40, 1), (60, 5), (500, 10)])
def test_who_has_moved_waits_long_only_on_a_very_busy_bot(strain, tables, seconds):
    lag(strain, 0, tables=tables)
    assert strain.fold_seconds(patience=10) == seconds


async def redraws(strain, askers, on_start):
    async def redraw(asker):
        ASKER.set(asker)
        await strain.give_way()
        on_start(asker)

    await asyncio.gather(*map(redraw, askers))


async def test_an_answer_does_not_wait_for_all_the_redraws_that_are_due(strain):
    started = []
    due = asyncio.create_task(redraws(strain, [Asker(1, n) for n in range(100)], started.append))
    for _ in range(12):  # An answer takes about as many rounds of the loop.
        await asyncio.sleep(0)
    assert 0 < len(started) <= 12
    await due
    assert len(started) == 100


async def test_a_reveal_goes_before_minor_news_that_was_due_first(strain):
    started, reveal = [], Asker(1, "reveal")
    minor = [Asker(1, n, can_wait=True) for n in range(20)]
    await redraws(strain, [*minor, reveal], started.append)
    assert started[1] == reveal


@pytest.mark.parametrize(("can_wait", "level"), [(False, Shed.NEW_TABLES), (True, 0)])
async def test_a_long_wait_is_overload_only_if_play_has_it(strain, clock, can_wait, level):
    def take_time(_):
        clock.now += 0.1

    for _ in range(20):
        await redraws(strain, [Asker(1, n, can_wait) for n in range(12)], take_time)
        lag(strain, 0, samples=1)
    assert strain.level == level


@pytest.mark.parametrize(
    ("share", "tables", "has_room"),
    [(0.6, FEWEST_TABLES, True), (0.8, FEWEST_TABLES, False), (1, FEWEST_TABLES - 1, True)],
)
def test_pictures_get_only_the_cpu_that_busy_tables_leave(clock, share, tables, has_room):
    cpu = Clock()
    strain = Strain(clock, Throttle(rate_limits.GLOBAL), cpu)

    def work_for_a_second(share):
        for _ in range(4):
            clock.now += SWEEP_SECONDS
            cpu.now += share * SWEEP_SECONDS
            lag(strain, 0, samples=1, tables=tables)

    work_for_a_second(share)
    assert strain.has_room_for_pictures == has_room
    work_for_a_second(0.3)
    assert strain.has_room_for_pictures


def test_only_a_busy_bot_skips_searches_for_what_lags(strain):
    lag(strain, 0, tables=FEWEST_TABLES)
    assert strain.search_seconds < SWEEP_SECONDS
    lag(strain, 0, tables=2_000)
    assert strain.search_seconds == 1


def test_one_stall_refuses_no_table(strain):
    lag(strain, 5, samples=1)
    assert strain.level < Shed.NEW_TABLES


def test_lag_with_few_tables_sheds_nothing(strain):
    lag(strain, 0.4, tables=2)
    assert strain.level == 0


def test_a_long_queue_at_the_rate_limit_refuses_tables_and_holds_deadlines(strain):
    strain.throttle.waiting = 100 * rate_limits.GLOBAL.per_second
    strain.sample(0)
    assert (strain.level, strain.patience) == (Shed.NEW_TABLES, 100 + LATE_PRESS_SECONDS)


async def test_an_overloaded_bot_refuses_a_table_and_waits_for_a_late_press(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, timer=10)
    await server.wait(8)
    strain = server.env.bot.strain
    lag(strain, 0.4)
    assert "too busy" in private(await bob.slash("play", game="duel"))
    await server.wait(4)
    await ann.press("20", ann.dm)
    assert "Hand 1 revealed" in text(ann.dm) and "by default" not in text(ann.dm)
    assert strain.shed[Shed.NEW_TABLES] == 1
    await server.wait(HOLD_SECONDS)
    await bob.slash("play", game="duel")
    assert "Duel" in text(server.table)
