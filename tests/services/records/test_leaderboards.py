from types import SimpleNamespace

import pytest

from bot.services.play import totals
from bot.services.records import leaderboards
from bot.services.records.leaderboards import Tab
from tests.club import GUILD, NOON


def hand(payoffs):
    players = [SimpleNamespace(member_id=member.id, bot=None) for member in payoffs]
    return SimpleNamespace(players=players, payoffs=list(payoffs.values()), ended_at=NOON)


@pytest.mark.parametrize("scores", [range(23), [0] * 23, [n // 7 - 2 for n in range(53)]])
async def test_every_page_agrees_with_sorting_and_a_void_leaves_no_trace(club, scores):
    nets = {await club.member(f"P{n}"): net for n, net in enumerate(scores)}
    await club.do(totals.count, GUILD, "smallest-number", hand(nets))
    ordered = sorted(nets, key=lambda member: (nets[member], member.id), reverse=True)
    expected = [
        (1 + sum(net > nets[each] for net in scores), each.id, each.name, nets[each], 1)
        for each in ordered
    ]
    me, pages = ordered[12], -(-len(nets) // 10)
    shown = [
        await club.read(leaderboards.leaderboard, me, Tab.PEOPLE, page=page)
        for page in range(pages)
    ]
    assert [entry for board in shown for entry in board.entries] == expected
    assert {(board.mine, board.pages) for board in shown} == {(expected[12], pages)}

    await club.do(totals.count, GUILD, "smallest-number", hand(nets), -1)
    board = await club.read(leaderboards.leaderboard, me, Tab.PEOPLE)
    assert (board.entries, board.mine, await club.read(leaderboards.records, me)) == ([], None, [])
