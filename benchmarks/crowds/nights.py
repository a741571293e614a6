"""Game nights of one round: a warm-up and two hands, since it takes two misses to forfeit."""

import asyncio
import time
from statistics import median

from benchmarks.crowds.people import PATIENCE, Neighbours, Person
from tests.wire import night_menu
from tests.wire.limits import FIRST_RESPONSE_SECONDS

JOINS_A_SECOND = 10
PAUSE_SECONDS = 17 * 60
ROUND_SECONDS = 300


async def play(stage, report, size, *, takes_dms, paused):
    """A night that starts now, so that to join is to check in."""
    neighbours, people = await _sign_up(stage, size, takes_dms)
    host = people[0]
    await _start(stage, people)
    dealt_at = time.time()
    if paused:
        await _order(stage, host, "Pause")
        await stage.eventually(lambda: not _tables(stage, "phase != 'idle'"), ROUND_SECONDS)
        await asyncio.sleep(3)
        _report_calls(report, people, dealt_at, "before the pause")
        for person in people:
            person.look_away()  # First, or some would press while the process is off.
        await asyncio.sleep(FIRST_RESPONSE_SECONDS)
        async with neighbours.in_step:
            await stage.let_pass(PAUSE_SECONDS)
        for person in people:
            person.look_away()
        dealt_at = (await _order(stage, host, "Resume")).sent_at
    await stage.eventually(lambda: not _tables(stage, "phase != 'closed'"), ROUND_SECONDS)
    print(f"     the round took {time.time() - dealt_at:.0f} s")
    _report_calls(report, people, dealt_at, "after it" if paused else "to their hand")
    _report_seats(stage, report, size)
    report.at_most("tables that did not finish", _tables(stage, "ending IS NOT 'finished'"), 0)
    report.at_most("people who forfeit", stage.number("count(*) FROM sitters WHERE forfeited"), 0)
    missed, made = stage.moves(missed=True), stage.moves(missed=False)
    report.at_most(f"missed moves, of {missed + made:,}", missed, 0)
    neighbours.report(report)


async def check_in(stage, report, size):
    """A night that was planned for later, where all have DMs closed and must be called."""
    neighbours, people = await _sign_up(stage, size, takes_dms=False, when="in 2h")
    started_at = time.time()
    await _start(stage, people)
    print(f"     the check-in took {time.time() - started_at:.0f} s")
    report.at_most("people never called to check in", sum(not each.called_at for each in people), 0)
    _report_seats(stage, report, size)
    neighbours.report(report)


async def _order(stage, host, label):
    return await night_menu.choose(stage, host.user, host.guild, host.board(), label)


async def _sign_up(stage, size, takes_dms, **when):
    async def join(nth, person):
        await asyncio.sleep(nth / JOINS_A_SECOND)
        await person.press_on_board("Join")

    neighbours, place = Neighbours(stage), stage.new_server()
    await stage.start()
    host, *guests = people = [Person(stage, *place) for _ in range(size)]
    if not takes_dms:
        stage.closed_dms |= {each.user for each in people}
    await host.type("night start", games="sealed-poker", hands=2, **when)
    await stage.eventually(host.board, PATIENCE)
    await neighbours.begin()
    await asyncio.gather(*(join(*each) for each in enumerate(guests)))
    await asyncio.sleep(2)
    return neighbours, people


async def _start(stage, people):
    """Returns once the seats are given out."""
    await people[0].press_on_board("Start")
    await asyncio.sleep(0)  # The answer to that press is no call.
    for person in people:
        person.await_call()
    await stage.eventually(lambda: _tables(stage), PATIENCE)


def _tables(stage, condition="TRUE"):
    return stage.number(f"count(*) FROM tables WHERE {condition}")


def _report_seats(stage, report, size):
    report.at_most("people who got no seat", size - stage.number("count(*) FROM sitters"), 0)


def _report_calls(report, people, dealt_at, when):
    if waits := [each.saw_hand_at - dealt_at for each in people if each.saw_hand_at]:
        print(
            f"     {len(waits)} saw a hand: half within {median(waits):.1f} s of the deal, "
            f"and the last after {max(waits):.1f} s"
        )
    report.at_most(f"people never called {when}", sum(not each.called_at for each in people), 0)
