"""A timer counts from the delivery of its prompts, within a bound."""

from bot.services.play import clock, deadlines
from bot.services.schedule import outages
from bot.services.views import snapshots


async def pass_undelivered(club, table, seconds):
    club.runner.clock.now += seconds
    await club.do(deadlines.enforce, table)
    return "revealed" if (await club.view(table)).last else "hand"


async def deliver(club, table):
    await club.do(clock.start, table, (await club.read(snapshots.snapshot, table)).revision)


async def test_a_late_prompt_gets_its_whole_timer_and_says_so(club):
    table = await club.table("ann", timer=30)
    assert await pass_undelivered(club, table, 40) == "hand"
    await deliver(club, table)
    assert (await club.view(table)).due_at == club.runner.clock.now + 30
    assert await pass_undelivered(club, table, 29.9) == "hand"
    assert await pass_undelivered(club, table, 0.1) == "revealed"


async def test_a_prompt_that_never_arrives_stalls_the_table_only_until_the_bound(club):
    table = await club.table("ann", timer=30)
    assert await pass_undelivered(club, table, 29.9 + clock.LONGEST_DELIVERY_SECONDS) == "hand"
    await deliver(club, table)
    assert await pass_undelivered(club, table, 0.1) == "revealed"


async def test_a_short_delay_is_given_back_without_an_edit(club):
    table = await club.table("ann", timer=30)
    before = await club.read(snapshots.snapshot, table)
    club.runner.clock.now += 2
    await deliver(club, table)
    after = await club.read(snapshots.snapshot, table)
    assert (after.revision, after.table) == (before.revision, before.table)
    assert await pass_undelivered(club, table, 29.9) == "hand"


async def test_neither_an_older_prompt_nor_a_second_delivery_starts_a_timer(club):
    table = await club.table("ann", timer=30)
    await club.do(clock.start, table, 1)
    assert await pass_undelivered(club, table, 35) == "hand"
    await deliver(club, table)
    club.runner.clock.now += 20
    await deliver(club, table)
    assert await pass_undelivered(club, table, 10) == "revealed"


async def test_after_an_outage_the_timer_waits_to_be_shown_again(club):
    table = await club.table("ann", timer=30)
    await deliver(club, table)
    await club.do(outages.heartbeat, just_started=False)
    club.runner.clock.now += 17 * 60
    await club.do(outages.heartbeat, just_started=True)
    assert await pass_undelivered(club, table, 45) == "hand"
    await deliver(club, table)
    assert await pass_undelivered(club, table, 29.9) == "hand"
