import asyncio

from bot.services.core.policies import Policies, Unsolved
from engine.games import make_game


async def test_one_members_odd_tables_do_not_starve_another():
    policies, finished = Policies(), []

    async def need(ante, member):
        await policies.prepare(Unsolved((make_game("clock", f"ante={ante}"), 2), member))
        finished.append(member)

    await asyncio.gather(*(need(ante, 1) for ante in range(11, 17)), need(10, 2))
    assert finished == [1, 2, 1, 1, 1, 1, 1]


async def test_a_second_table_with_the_same_options_does_not_solve_again(club):
    game = make_game("duel")
    await club.table("ann", game="duel")
    first = club.runner.policies.get(game, 4, wanted_by=0)
    await club.table("bob", game="duel", options="ante=10")
    assert club.runner.policies.get(game, 4, wanted_by=0) is first
