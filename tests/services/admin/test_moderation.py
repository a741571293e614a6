from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.screens.admin import log_screen
from bot.screens.play.table import table_screen
from bot.services.admin import disqualifying, moderation, server_setup, voiding
from bot.services.admin.moderation import Target
from bot.services.competitions import night_actions, night_hosting, night_orders
from bot.services.core.transaction import Refusal
from bot.services.core.when import DAY
from bot.services.nights import nights
from bot.services.people import moderator_log, servers, standing, wallets
from bot.services.records import leaderboards, receipts
from bot.services.records.leaderboards import Tab
from engine import receipt
from engine.reading import BadInput
from tests.club import CHANNEL, GUILD, NOON, person
from tests.services.competitions.playing import begin_night

ANN, BOB = Target("ann", "ann"), Target("bob", "bob")


def mod(guild=GUILD):
    return person("mod", guild, is_moderator=True)


async def configure(club, **changes):
    return await club.do(server_setup.set_basics, mod(), **changes)


async def admit(club, guild=GUILD, **about):
    await club.do(standing.admit, person("ann", guild, **about), await club.member("ann"))


async def ann_wins_twenty(club):
    table = await club.table("ann", "bob", seats=2, hands=1)
    await club.move(table, ann=50, bob=20)
    return table


async def test_every_tool_needs_a_moderator_in_a_server(club):
    tools = [
        (server_setup.set_basics,),
        (server_setup.set_gates,),
        (server_setup.set_channels,),
        (moderation.grant, ANN, "5", "why"),
        (moderation.take, ANN, "5", "why"),
        (moderation.bar, BOB, "why"),
        (moderation.unbar, BOB, "why"),
        (voiding.void, "table 1 hand 1", "why"),
        (disqualifying.disqualify, ANN, "why"),
        (moderator_log.page_of,),
    ]
    for tool, *arguments in tools:
        for caller in (person("ann"), mod(None)):
            with pytest.raises(Refusal, match="Manage Server"):
                await club.do(tool, caller, *arguments)


async def test_settings_belong_to_one_server_and_pay_nobody_twice(club):
    await club.member("ann")
    await configure(club, starting="0", stake_limit="50")
    await club.member("bob")
    await configure(club, starting="5k")
    assert [await club.balance(name) for name in ("ann", "bob", "cy")] == [1000, 0, 5000]
    assert await club.balance("cy", 2) == 1000
    with pytest.raises(Refusal, match="the limit here is 50"):
        await club.lobby("ann")
    with pytest.raises(BadInput, match="from 0 to 1,000,000"):
        await configure(club, starting="7", daily="-1")
    assert (await club.read(servers.settings_of, GUILD)).starting == 5000
    assert (await configure(club, starting="Default")).starting == 1000


async def test_the_daily_turns_at_local_midnight_across_daylight_saving(club):
    zone = ZoneInfo("America/New_York")
    await configure(club, timezone=zone.key, daily="7")
    club.runner.clock.now = start = datetime(2027, 3, 14, tzinfo=zone).timestamp()
    wallet = await club.do(wallets.claim_daily, person("ann"))
    assert (wallet.just_added, wallet.next_day - start) == (7, 23 * 3600)
    club.runner.clock.now = wallet.next_day
    assert (await club.do(wallets.claim_daily, person("ann"))).balance == 1014


@pytest.mark.parametrize(("zone", "hours"), [("Kiritimati", 22), ("Azores", 13)])
async def test_a_new_zone_never_brings_the_daily_forward(club, zone, hours):
    await club.do(wallets.claim_daily, person("ann"))
    await configure(club, timezone=f"{'Pacific' if hours == 22 else 'Atlantic'}/{zone}")
    for wait in (0, hours * 3600 - 1):
        await club.wait(wait)
        wallet = await club.do(wallets.claim_daily, person("ann"))
        assert (wallet.balance, wallet.next_day) == (1100, NOON + hours * 3600)
    await club.wait(1)
    assert (await club.do(wallets.claim_daily, person("ann"))).balance == 1200


async def test_each_gate_names_itself_and_a_dm_gets_in_on_no_earlier_check(club):
    await club.do(server_setup.set_channels, mod(), allow=CHANNEL)
    await club.do(server_setup.set_gates, mod(), role_id=7, account_days=30, member_days=1)
    old = {"created_at": NOON - 30 * DAY}
    good = {"channel_ids": (99, CHANNEL), "role_ids": {7}, "joined_at": NOON - DAY, **old}
    for change, advice in [
        ({"channel_ids": (99,)}, f"<#{CHANNEL}>"),
        ({"role_ids": set()}, "<@&7>"),
        ({"created_at": NOON - DAY}, "30 days old"),
        ({"joined_at": NOON}, f"<t:{int(NOON) + DAY}:R>"),
    ]:
        with pytest.raises(Refusal, match=advice):
            await admit(club, **good | change)
    await admit(club, **good)
    with pytest.raises(Refusal, match="Do this in the server"):
        await admit(club, None, **old)
    await club.do(server_setup.set_gates, mod(), role_id=GUILD, account_days=0, member_days=0)
    await club.do(server_setup.set_channels, mod(), anywhere=True)
    await admit(club)


async def test_a_grant_has_a_limit_and_needs_a_reason(club):
    for amount, reason, advice in [(str(2**63), "why", "1 to 1,000,000"), ("5", " ", "reason")]:
        with pytest.raises(BadInput, match=advice):
            await club.do(moderation.grant, mod(), ANN, amount, reason)
    await club.do(moderation.grant, mod(), ANN, "1k", "prize")
    assert [await club.balance("ann", guild) for guild in (1, 2)] == [2000, 1000]


async def test_taking_leaves_the_escrow_alone(club):
    table = await club.table("ann", "bob", seats=2)
    assert (await club.do(moderation.take, mod(), BOB, "5000", "why")).detail == "900 chips"
    with pytest.raises(Refusal, match="empty"):
        await club.do(moderation.take, mod(), BOB, "all", "why")
    await club.move(table, ann=100, bob=99)
    assert [await club.balance(name) for name in ("ann", "bob")] == [1099, 1]


async def test_a_barred_member_finishes_the_hand_and_is_then_kept_out(club):
    night = await club.do(night_hosting.host, person("bob"), CHANNEL)
    table = await club.table("ann", "bob", seats=2)
    await club.do(moderation.bar, mod(2), ANN, "elsewhere")
    await club.do(moderation.bar, mod(), BOB, "collusion")
    await club.move(table, ann=50, bob=20)
    assert await club.statuses(table) == {"ann": "seated", "bob": "left"}
    assert not (await club.read(nights.players, night))[0].present
    with pytest.raises(Refusal, match="barred"):
        await club.lobby("bob")
    with pytest.raises(Refusal, match="barred"):
        await club.do(night_actions.join, person("bob"), night)
    await club.do(moderation.unbar, mod(), BOB, "appeal")
    await club.lobby("bob")


@pytest.mark.parametrize("started", [False, True])
async def test_a_barred_host_hands_the_night_on(club, started):
    night = await club.do(night_hosting.host, person("bob"), CHANNEL)
    await club.do(night_actions.join, person("ann"), night)
    if started:
        await club.do(night_orders.give_order, person("bob"), night, "start")
    await club.do(moderation.bar, mod(), BOB, "collusion")
    with pytest.raises(Refusal):
        await club.do(night_orders.give_order, person("bob"), night, "cancel")
    await club.do(night_orders.give_order, person("ann"), night, "cancel")


async def test_a_barred_host_with_nobody_to_hand_on_to_cannot_run_the_night(club):
    night = await club.do(night_hosting.host, person("bob"), CHANNEL)
    await club.do(moderation.bar, mod(), BOB, "collusion")
    await club.do(night_actions.join, person("ann"), night)
    with pytest.raises(Refusal, match="barred"):
        await club.do(night_orders.give_order, person("bob"), night, "cancel")


async def test_being_named_by_a_moderator_does_not_change_the_server_of_my_dms(club):
    await club.member("ann")
    await club.wait(1)
    await club.do(moderation.grant, mod(2), ANN, "5", "why")
    assert (await club.do(wallets.look, person("ann", None))).guild_id == GUILD


async def test_a_void_repays_the_loser_even_if_the_winner_has_spent_it(club):
    table = await ann_wins_twenty(club)
    before = await club.read(receipts.of_table, table)
    await club.set_balance("ann", 5)
    await club.wait(1)
    await configure(club, timezone="Pacific/Kiritimati")
    done = await club.do(voiding.void, mod(), f"table {table} hand 1", "collusion")
    assert "covered 15" in done.detail
    assert [await club.balance(name) for name in ("ann", "bob")] == [0, 1000]
    assert await club.sql("SELECT * FROM totals") == []
    assert (
        await club.read(leaderboards.leaderboard, await club.member("ann"), Tab.PEOPLE)
    ).entries == []
    assert await club.read(receipts.of_table, table) == before
    receipt.check(before)
    assert table_screen(await club.view(table)).title
    with pytest.raises(Refusal, match="already"):
        await club.do(voiding.void, mod(), f"table {table} hand 1", "again")


async def test_hands_that_cannot_be_voided(club):
    closed, live = await ann_wins_twenty(club), await club.table("cy")
    await begin_night(club, ["ann", "bob"])
    for caller, table, hand, advice in [
        (mod(2), closed, 1, "no table"),
        (mod(), closed, 0, "no hand 0"),
        (mod(), live, 1, "still open"),
        (mod(), live + 1, 1, "Void `night 1 round 1`"),
        (person("ann", is_moderator=True), closed, 1, "another moderator"),
    ]:
        with pytest.raises(Refusal, match=advice):
            await club.do(voiding.void, caller, f"table {table} hand {hand}", "why")


async def test_the_log_is_paged_fits_a_message_and_stays_in_its_server(club):
    for _ in range(9):
        loud = person("_" * 32, is_moderator=True)
        await club.do(moderation.grant, loud, Target("x", "*" * 32), "1m", "_" * 200)
    log = await club.read(moderator_log.page_of, mod())
    assert (log.pages, len(log.entries)) == (2, 8)
    assert sum(len(line) for each in log_screen(log).sections for line in each.lines) < 5500
    assert (await club.read(moderator_log.page_of, mod(2))).entries == []
    with pytest.raises(Refusal, match="this server's moderators"):
        await club.read(moderator_log.page_of, mod(2), 0, GUILD)
