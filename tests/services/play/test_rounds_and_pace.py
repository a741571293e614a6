import pytest

from bot.services.core.transaction import Refusal
from bot.services.play import clock, moves, seating
from bot.services.play.moves import TurnId
from bot.services.schedule import outages
from bot.services.views import snapshots
from tests.club import person


async def test_a_round_is_staked_together_and_swaps_the_roles(club):
    table = await club.table("ann", "bob", game="blinds", hands=1)
    assert ((await club.view(table)).terms.hands, await club.balance("ann")) == (2, 820)
    with pytest.raises(Refusal, match="not your turn"):
        await club.move(table, bob="fold")
    await club.move(table, ann="triple", bob="fold")
    await club.wait(4)
    await club.move(table, bob="fold")
    assert [await club.balance(name) for name in ("ann", "bob")] == [1015, 985]


async def test_leaving_after_the_good_seat_plays_out_the_other(club):
    table = await club.table("ann", "bob", game="clairvoyant")
    await club.move(table, ann="bet", bob="fold")
    await club.leave("ann")
    await club.wait(4)
    await club.move(table, bob="bet")
    assert ((await club.view(table)).last.view.line, await club.balance("ann")) == (
        "bet fold",
        1000,
    )


async def test_a_refund_covers_the_whole_round(club):
    table = await club.table("ann", "bob", game="blinds")
    await club.do(seating.end, person("mod", is_moderator=True), table, True)
    assert await club.balance("ann") == 1000


async def test_a_button_from_an_earlier_turn_is_refused(club):
    table = await club.table("ann", "bob", game="blinds")
    await club.move(table, ann="limp", bob="raise")
    with pytest.raises(Refusal, match="That turn is over"):
        await club.do(moves.move, person("ann"), TurnId(table, 1, 0), "fold")


async def test_nobody_is_asked_for_a_forced_move(club):
    table = await club.table("ann", "bob", game="Limp or fold")
    await club.move(table, ann="call")
    last = (await club.view(table)).last
    assert (last.view.line, last.timed_out) == ("limp check", frozenset())


async def show(club, table):
    await club.do(clock.start, table, (await club.read(snapshots.snapshot, table)).revision)


async def rung(club, table):
    return (await club.view(table)).hand.view.stage


async def test_a_rung_starts_once_it_is_shown_and_always_runs_its_time(club):
    table = await club.table("ann", "bob", game="clock")
    await club.move(table, ann="ready", bob="ready")
    await club.wait(60)
    assert await rung(club, table) == 1
    await show(club, table)
    await club.move(table, ann="stay", bob="drop")
    await club.wait(3.9)
    view = await club.view(table)
    assert (view.phase, view.hand.moved, view.hand.view.actions) == ("hand", frozenset(), ())
    await club.wait(0.1)
    assert (await club.view(table)).last.result.payoffs == (10, -10)


async def test_silence_is_no_miss_and_a_late_drop_counts_at_the_next_price(club):
    table = await club.table("ann", "bob", game="clock")
    await club.move(table, ann="ready", bob=70)
    for _ in range(3):
        await show(club, table)
        await club.wait(4)
    await club.do(moves.move, person("ann"), TurnId(table, 1, 3), "30")
    await show(club, table)
    await club.wait(4)
    last = (await club.view(table)).last
    assert (last.result.payoffs, last.timed_out) == ((-40, 40), frozenset())


async def test_a_ready_that_comes_too_late_still_keeps_its_player_in(club):
    table = await club.table("ann", "bob", game="clock", timer=10)
    await club.move(table, bob="drop")
    await club.wait(10)
    await club.do(moves.move, person("ann"), TurnId(table, 1, 0), "100")
    await show(club, table)
    await club.wait(4)
    assert (await club.view(table)).last.result.payoffs == (10, -10)


async def test_after_an_outage_the_clock_resumes_at_the_same_price(club):
    table = await club.table("ann", "bob", game="clock")
    await club.move(table, ann="ready", bob="ready")
    await show(club, table)
    club.runner.clock.now += 500
    await club.do(outages.heartbeat, just_started=True)
    await club.wait(30)
    await show(club, table)
    await club.wait(3)
    assert await rung(club, table) == 1
    await club.wait(1)
    assert await rung(club, table) == 2
