import asyncio
import threading

from bot.services.core import rate_limits
from bot.services.core.fair_queue import ASKER, Asker, FairQueue


async def take_turn(queue, asker, served):
    ASKER.set(asker)
    async with queue.turn():
        served.append(asker)
        await asyncio.sleep(0)


async def order_of(askers, width=1):
    queue, served = FairQueue(width), []
    await asyncio.gather(*(take_turn(queue, each, served) for each in askers))
    assert not queue.has_waiters
    return served


async def test_others_wait_for_one_of_a_members_forty_at_most():
    hog, neighbour = Asker(1, "hog"), Asker(1, "neighbour")
    assert (await order_of([hog] * 40 + [neighbour])).index(neighbour) == 1


async def test_a_crowded_server_has_no_more_turns_than_a_quiet_one():
    crowd, quiet = [Asker(1, number) for number in range(100)], [Asker(2, "ann")] * 3
    served = await order_of(crowd + quiet)
    assert [each.guild_id for each in served[:7]] == [1, 2, 1, 2, 1, 2, 1]


async def test_play_goes_before_announcements():
    reveals, move = [Asker(guild, can_wait=True) for guild in range(50)], Asker(99, "ann")
    assert (await order_of([*reveals, move])).index(move) == 1


async def test_announcements_have_one_turn_in_ten_however_much_play_waits():
    moves, podiums = [Asker(1, n) for n in range(100)], [Asker(2, can_wait=True)] * 3
    served = await order_of(moves + podiums)
    assert [nth for nth, each in enumerate(served) if each.can_wait] == [10, 20, 30]


async def test_one_member_never_holds_all_of_a_wide_queue():
    hog, other = Asker(1, "hog"), Asker(1, "other")
    assert (await order_of([hog] * 9 + [other], width=4))[:2] == [hog, other]


async def test_a_cancelled_task_keeps_no_turn_whenever_it_is_cancelled():
    for steps in range(6):
        queue, served = FairQueue(), []
        tasks = [asyncio.create_task(take_turn(queue, Asker(1, n), served)) for n in range(3)]
        for _ in range(steps):
            await asyncio.sleep(0)
        tasks[1].cancel()
        await asyncio.wait(tasks, timeout=5)
        assert served[-1] == Asker(1, 2)


async def test_first_dms_keep_to_their_budget_and_opening_ahead_leaves_some(club):
    async def claims(is_needed):
        tries = [club.do(rate_limits.claim_first_dm, 30, is_needed=is_needed) for _ in range(20)]
        return sum(await asyncio.gather(*tries))

    assert (await claims(False), await claims(True)) == (5, 5)
    club.runner.clock.now += 6
    assert await claims(True) == 3
    await club.do(rate_limits.pause_first_dms, 600)
    club.runner.clock.now += 599
    assert await claims(True) == 0
    club.runner.clock.now += 1
    assert await claims(True) == 10


async def test_a_picture_does_not_wait_for_an_exports_file(club):
    has_begun, has_drawn = threading.Event(), threading.Event()

    def to_file(rows):
        has_begun.set()
        return rows if has_drawn.wait(20) else None

    export = asyncio.create_task(club.runner.export(to_file, lambda tx: "rows"))
    await asyncio.to_thread(has_begun.wait)
    await club.runner.compute(has_drawn.set)
    assert await export == "rows"
