import pytest

from bot.screens.admin import log_screen
from bot.services.competitions import (
    night_actions,
    night_hosting,
    night_orders,
    scoreboards,
    season_actions,
)
from bot.services.competitions.night_hosting import Plan
from bot.services.core.transaction import Refusal
from bot.services.nights import ratings
from bot.services.people import moderator_log, wallets
from bot.services.play import seating, tables
from tests.club import CHANNEL, person
from tests.services.competitions.playing import (
    DAY,
    begin_night,
    mod,
    night,
    play_round,
    set_up,
    table,
)


async def test_only_a_moderator_hosts_or_directs_a_ranked_night(club):
    with pytest.raises(Refusal, match="Manage Server"):
        await club.do(night_hosting.host, person("Ann"), CHANNEL, Plan(ranked=True))
    night_id = await club.do(night_hosting.host, mod(name="Ann"), CHANNEL, Plan(ranked=True))
    with pytest.raises(Refusal, match="moderator"):  # She is still its host.
        await club.do(night_orders.give_order, person("Ann"), night_id, "cancel")
    await club.do(night_orders.give_order, mod(name="Ann"), night_id, "cancel")


async def test_nothing_that_members_can_start_by_themselves_moves_the_season(club):
    for number in range(3):
        await club.do(wallets.claim_daily, person(f"new{number}"))
        played = await club.table("a", f"new{number}", seats=2, hands=1)
        await club.move(played, **{"a": 100, f"new{number}": 99})
    await night(club, "a new0 new1", ranked=False)
    assert await table(club) == {}


async def test_a_night_counts_in_the_season_in_which_it_ends_and_not_if_cancelled(club):
    await set_up(club, ends="15 jan")
    await club.pass_time(DAY / 2 - 20)
    await night(club, "a b", "a b")
    cancelled = await begin_night(club, "ab", rounds=2)
    await play_round(club, "b a")
    await club.do(night_orders.give_order, mod(), cancelled, "cancel")
    await club.pass_time(0)
    assert (await table(club, 1), await table(club)) == ({}, {"a": 300, "b": 0})


async def test_whoever_never_played_has_no_place_and_no_points(club):
    night_id = await club.do(
        night_hosting.host, mod(), CHANNEL, Plan("in 1h", None, "sealed-poker", 1, ranked=True)
    )
    for name in "abcd":
        await club.do(night_actions.join, person(name), night_id)
    await club.pass_time(3_600)
    for name in "ab":
        await club.do(night_actions.join, person(name), night_id)
    await club.pass_time(90)
    await play_round(club, "a b")
    board = await club.read(scoreboards.of_night, night_id)
    assert [(each.place, each.name) for each in board.standings] == [(1, "a"), (2, "b")]
    assert await table(club) == {"a": 300, "b": 0}


async def test_a_table_that_needed_a_bot_moves_no_rating(club):
    await begin_night(club, "abc", games="blinds", hands=2)
    seats = {name: await club.read(tables.table_of, name) for name in "abc"}
    for _ in range(12):
        await club.pass_time(30)
    for name, seat in seats.items():
        skills = await club.read(ratings.of_member, (await club.member(name)).id)
        assert bool(skills) == (list(seats.values()).count(seat) == 2)


async def test_a_moderator_has_no_power_at_any_table_of_their_own_night(club):
    await begin_night(club, "abcd", games="blinds", ranked=False)
    seats = {name: await club.read(tables.table_of, name) for name in "abcd"}
    rival, other = next((name, each) for name, each in seats.items() if each != seats["a"])
    for power, *arguments in (
        (seating.kick, other, rival),
        (seating.end, other, True),
        (night_orders.give_order, 1, "skip"),
    ):
        with pytest.raises(Refusal, match="another moderator"):
            await club.do(power, mod(name="a"), *arguments)


async def test_a_refunded_round_scores_nothing(club):
    await begin_night(club, "ab")
    await club.do(seating.end, mod(), 1, True)
    await club.pass_time(0)
    assert (await table(club), await club.sql("SELECT * FROM placings")) == ({}, [])


async def test_a_night_starts_once_its_second_player_is_out_of_another(club):
    await begin_night(club, "bc")
    await begin_night(club, "ab")
    assert await club.read(tables.table_of, "a") is None
    with pytest.raises(seating.WouldLeave, match="last in this round"):
        await club.lobby("b")
    await club.do(seating.end, mod(), 1, True)
    await club.pass_time(5)
    assert set(await club.statuses(await club.read(tables.table_of, "a"))) == {"a", "b"}


async def test_every_use_of_a_moderators_power_is_logged(club):
    await club.do(season_actions.start, mod(name="a"), CHANNEL, season_actions.Wishes())
    night = await club.do(night_hosting.host, person("b"), CHANNEL)
    await club.do(night_orders.give_order, mod(name="a"), night, "cancel")
    own, other = await club.lobby("a"), await club.table("b", "c", "d")
    await club.do(seating.end, mod(name="a"), own)
    await club.do(seating.kick, mod(name="a"), other, "c")
    await club.do(seating.end, mod(name="a"), other)
    await club.do(seating.end, mod(name="a"), other, True)
    await club.do_chores()
    await club.do(season_actions.end, mod(name="a"), 1)
    log = log_screen(await club.read(moderator_log.page_of, mod(name="a")))
    assert [each.lines[0] for each in reversed(log.sections)] == [
        "a started season 1",
        "a cancelled game night 1",
        "a removed c from table 2",
        "a ended table 2",
        "a refunded and closed table 2",
        "a ended season 1",
    ]
