import asyncio
from contextlib import suppress

import pytest

from bot.services.core.policies import Policies, Unsolved
from engine.games import make_game


async def test_one_members_odd_tables_do_not_starve_another():
    policies, finished = Policies(), []

    async def need(ante, member):
        await policies.solved(make_game("clock", f"ante={ante}"), 2, member)
        finished.append(member)

    await asyncio.gather(*(need(ante, 1) for ante in range(11, 17)), need(10, 2))
    assert finished == [1, 2, 1, 1, 1, 1, 1]


async def test_a_second_table_with_the_same_options_does_not_solve_again(club):
    game = make_game("duel")
    await club.table("ann", game="duel")
    first = club.runner.policies.get(game, 4, wanted_by=0)
    await club.table("bob", game="duel", options="ante=10")
    assert club.runner.policies.get(game, 4, wanted_by=0) is first


@pytest.mark.parametrize(("room", "kept"), [(25_000, [10, 12]), (1, [12])])
async def test_the_least_used_policy_goes_first_and_the_latest_always_stays(
    monkeypatch, room, kept
):
    monkeypatch.setattr("bot.services.core.policies.MOST_BYTES", room)
    policies, found = Policies(), []
    for stake in (10, 11, 10, 12):
        await policies.solved(make_game("two-thirds", f"stake={stake}"), 3, wanted_by=0)
    for stake in (10, 11, 12):
        with suppress(Unsolved):
            policies.get(make_game("two-thirds", f"stake={stake}"), 3, wanted_by=0)
            found.append(stake)
    assert found == kept
