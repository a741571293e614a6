import pytest

from bot.services.admin import server_setup
from bot.services.core.runner import running
from bot.services.core.transaction import Refusal
from bot.services.people import wallets
from bot.services.play import dealer, seating
from bot.services.records import exports, history, leaderboards
from bot.services.records.leaderboards import Tab
from tests.club import NOON, person


async def test_each_server_has_its_own_thousand(club):
    await club.set_balance("ann", 5)
    assert [await club.balance("ann", guild) for guild in (1, 2)] == [5, 1000]


async def test_the_daily_is_once_a_day_even_across_a_restart(club, config):
    assert (await club.do(wallets.claim_daily, person("ann"))).balance == 1100
    async with running(config, club.runner.clock) as restarted:
        again = await restarted.transact(wallets.claim_daily, person("ann"))
        assert (again.just_added, again.balance, again.next_day) == (0, 1100, NOON + 12 * 3600)
    await club.wait(12 * 3600)
    assert (await club.do(wallets.claim_daily, person("ann"))).balance == 1200


async def test_a_rebuy_tops_up_to_200_and_only_from_below(club):
    await club.set_balance("ann", 199)
    assert (await club.do(wallets.rebuy, person("ann"))).balance == 200
    with pytest.raises(Refusal, match="under 200"):
        await club.do(wallets.rebuy, person("ann"))


async def test_a_rebuy_counts_chips_in_escrow(club):
    await club.set_balance("ann", 150)
    await club.table("ann")
    topped = await club.do(wallets.rebuy, person("ann"))
    assert (topped.just_added, topped.balance, topped.in_play) == (50, 100, 100)


async def test_the_whole_stake_leaves_at_the_deal_whatever_is_bet(club):
    await club.lobby("cy")
    table = await club.table("ann", "bob", seats=2)
    await club.move(table, ann=37)
    assert [await club.balance(name) for name in ("ann", "bob", "cy")] == [900, 900, 1000]
    assert await club.read(lambda tx: list(exports.hands(tx, None))) == []
    assert (await club.read(history.of_member, await club.member("ann"))).hands == []


async def test_chips_taken_in_mid_hand_do_not_touch_the_settlement(club):
    table = await club.table("ann", "bob", seats=2)
    await club.set_balance("bob", 0)
    await club.move(table, ann=100, bob=99)
    assert [await club.balance(name) for name in ("ann", "bob")] == [1099, 1]


async def test_someone_short_is_told_before_the_deal_and_the_others_play_on(club):
    await club.set_balance("bob", 120)
    table = await club.table("ann", "bob", seats=2)
    await club.move(table, ann=100, bob=90)
    seat = await club.seat(table, "bob")
    assert (seat.sitter.status, seat.rebuy_would_cover) == ("short", True)
    await club.wait(dealer.REBUY_SECONDS)
    assert [each.bot for each in (await club.view(table)).hand.players] == [None, "nash"]
    await club.do(seating.rebuy_and_return, person("bob", None), table)
    assert (await club.balance("bob"), (await club.statuses(table))["bob"]) == (200, "seated")


async def test_joining_needs_the_stake_and_stakes_have_a_limit(club):
    table = await club.lobby("ann")
    await club.set_balance("bob", 99)
    with pytest.raises(seating.ShortOfChips, match="needs 100 chips, and you have 99"):
        await club.join("bob", table)
    with pytest.raises(Refusal, match="the limit here is 1,000"):
        await club.lobby("cy", options="stack=1001")


async def scores(club, name, tab=Tab.PEOPLE, **more):
    board = await club.read(leaderboards.leaderboard, await club.member(name), tab, **more)
    return [(entry.rank, entry.name, entry.score) for entry in board.entries]


async def test_boards_keep_bots_grants_games_periods_and_servers_apart(club):
    await club.move(await club.table("ann", "bob", seats=2, hands=1), ann=50, bob=20)
    await club.move(await club.table("ann", "bob", seats=2, hands=1, guild=2), ann=10, bob=11)
    await club.wait(86_400)
    numbers = await club.table("ann", "bob", "cy", game="smallest-number", hands=1)
    await club.move(numbers, ann=1, bob=1, cy=2)
    await club.move(await club.table("dee", hands=1), dee=10)
    await club.do(wallets.claim_daily, person("bob"))

    assert await scores(club, "ann") == [(1, "cy", 20), (2, "ann", 10), (3, "bob", -30)]
    assert await scores(club, "ann", game="sealed-poker") == [(1, "ann", 20), (2, "bob", -20)]
    assert await scores(club, "ann", period="day") == [
        (1, "cy", 20),
        (2, "bob", -10),
        (2, "ann", -10),
    ]
    assert [name for _, name, _ in await scores(club, "dee", Tab.BOTS)] == ["dee"]
    assert (await scores(club, "ann", Tab.BALANCE))[0] == (1, "bob", 1070)


async def test_a_long_board_is_paged_and_shows_my_rank(club):
    for number in range(23):
        await club.set_balance(f"p{number}", 2000 - number // 3)
    board = await club.read(leaderboards.leaderboard, await club.member("p22"), Tab.BALANCE, page=1)
    assert [entry.rank for entry in board.entries] == [10, 10, 13, 13, 13, 16, 16, 16, 19, 19]
    assert (board.pages, board.mine.rank) == (3, 22)


async def test_rebuys_are_three_a_day_and_a_moderator_can_change_that(club):
    async def rebuy():
        await club.set_balance("ann", 0)
        return (await club.do(wallets.rebuy, person("ann"))).balance

    async def allow(number):
        await club.do(server_setup.set_basics, person("mod", is_moderator=True), rebuys=number)

    assert [await rebuy() for _ in range(3)] == [200] * 3
    with pytest.raises(Refusal, match=r"today's rebuys.*Practice is always free"):
        await rebuy()
    assert (await club.view(await club.table("ann", bots="random"))).phase == "hand"
    await allow(4)
    assert await rebuy() == 200
    await club.wait(86_400)
    assert await rebuy() == 200
    await allow(0)
    with pytest.raises(Refusal, match="turned off"):
        await rebuy()
