"""Separate runners share nothing but the database, as separate processes would."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from bot.services.core.runner import running
from bot.services.core.transaction import Refusal
from bot.services.people import wallets
from bot.services.play import deadlines, lobbies, moves, seating
from bot.services.play.moves import TurnId
from tests.club import person


@pytest.fixture
async def race(club, config):
    """Runs (service, arguments...) tuples at once, and returns how many were not refused."""
    async with AsyncExitStack() as stack:
        runners = [
            await stack.enter_async_context(running(config, club.runner.clock)) for _ in range(4)
        ]

        async def run(calls):
            racing = (runners[n % 4].transact(*call) for n, call in enumerate(calls))
            outcomes = await asyncio.gather(*racing, return_exceptions=True)
            errors = [each for each in outcomes if isinstance(each, Exception)]
            assert all(isinstance(each, Refusal) for each in errors), errors
            return len(outcomes) - len(errors)

        yield run


async def test_twenty_press_join_for_the_last_seat(club, race):
    table = await club.lobby("ann", seats=2)
    assert await race([(seating.join, person(f"p{n}"), table, 1) for n in range(20)]) == 1
    assert len(await club.statuses(table)) == 2


async def test_joining_two_tables_at_once_with_one_stake(club, race):
    tables = [await club.lobby(host) for host in ("ann", "bob")]
    await club.set_balance("cy", 100)
    await race([(seating.join, person("cy"), table, 1) for table in tables])
    await race([(lobbies.start, person(h), t) for h, t in zip(("ann", "bob"), tables, strict=True)])
    assert sorted([(await club.statuses(table))["cy"] for table in tables]) == ["left", "seated"]
    assert await club.balance("cy") == 0


async def test_simultaneous_moves_all_count(club, race):
    table = await club.table(*"abcdef")
    bets = [
        (moves.move, person(name), TurnId(table, 1, 0), str(20 + n))
        for n, name in enumerate("abcdef")
    ]
    assert await race(bets) == 6
    assert (await club.view(table)).last.result.payoffs == (-20, -21, -22, -23, -24, 110)


async def test_the_last_move_and_the_deadline_settle_once(club, race):
    tables = [await club.table(f"p{n}") for n in range(8)]
    club.runner.clock.now += 45
    calls = []
    for n, table in enumerate(tables):
        calls += [
            (moves.move, person(f"p{n}"), TurnId(table, 1, 0), "50"),
            (deadlines.enforce, table),
        ] * 2
    await race(calls)
    counted = "SELECT number, status, count(*) FROM hands GROUP BY number, status ORDER BY number"
    assert await club.sql(counted) == [(1, "settled", 8), (2, "open", 8)]


async def test_a_burst_of_grants_pays_once(club, race):
    assert await race([(wallets.claim_daily, person("new"))] * 8) == 8
    assert await club.balance("new") == 1100
    await club.set_balance("new", 0)
    assert await race([(wallets.rebuy, person("new")) for _ in range(8)]) == 1


async def test_a_move_that_was_held_up_does_not_replace_a_later_one(club):
    table = await club.table("ann", "bob", seats=2)
    turn = TurnId(table, 1, 0)
    await club.do(moves.move, person("ann", sent_at=2), turn, "60")
    with pytest.raises(Refusal, match="later move"):
        await club.do(moves.move, person("ann", sent_at=1), turn, "40")
    with pytest.raises(Refusal, match="later move"):
        await club.do(moves.move_by_command, person("ann", sent_at=1), "bet", "40")
    assert await club.sql("SELECT move FROM moves") == [("60",)]
    await club.do(moves.move, person("ann", sent_at=3), turn, "20")
    await club.do(moves.move, person("bob", sent_at=1), turn, "30")
    assert await club.sql("SELECT move FROM moves ORDER BY move") == [("20",), ("30",)]


async def test_a_second_ready_that_was_held_up_does_not_undo_a_drop(club):
    table = await club.table("ann", "bob", game="clock")
    ready = str((await club.seat(table, "ann")).hand.ask.moves[-1])
    for name in ("ann", "bob"):
        await club.do(moves.move, person(name, sent_at=1), TurnId(table, 1, 0), ready)
    await club.do(moves.move, person("ann", sent_at=3), TurnId(table, 1, 1), "10")
    with pytest.raises(Refusal, match="later move"):
        await club.do(moves.move, person("ann", sent_at=2), TurnId(table, 1, 0), ready)
    assert await club.sql("SELECT move FROM moves WHERE step = 1") == [("10",)]
