from itertools import pairwise

import pytest

from bot.services.competitions import night_actions, night_hosting, night_orders, scoreboards
from bot.services.competitions.night_hosting import Plan
from bot.services.core.transaction import Refusal
from bot.services.play import seating, tables
from bot.services.schedule import outages
from engine.formats.points import round_points
from engine.programme import night_programme
from tests.club import CHANNEL, NOON, person


async def tick(club, seconds=0):
    await club.wait(seconds)
    await club.do_chores()


async def order(club, night, what, by="a"):
    await club.do(night_orders.give_order, person(by), night, what)


async def check_in(club, night, names):
    for name in names:
        await club.do(night_actions.join, person(name), night)


async def begin(club, names, **how):
    night = await club.do(night_hosting.host, person(names[0]), CHANNEL, Plan(**{"hands": 1} | how))
    await check_in(club, night, names[1:])
    await order(club, night, "start", names[0])
    await tick(club, 8)
    return night


async def play(club, **moves):
    for name, move in moves.items():
        await club.move(await club.read(tables.table_of, name), **{name: move})
    await tick(club, 4)


async def board(club, night):
    return await club.read(scoreboards.of_night, night)


async def places(club, night):
    return [(each.place, each.name, each.points) for each in (await board(club, night)).standings]


def test_points_go_by_place_with_ties_sharing_and_leavers_last():
    assert round_points({1: 900, 2: 5, 3: 5, 4: -999, 5: None}) == {
        1: 100,
        2: 62.5,
        3: 62.5,
        4: 25,
        5: 0,
    }


def test_leaving_together_earns_nothing():
    assert round_points({1: None, 2: None}) == {1: 0, 2: 0}


async def test_only_a_new_game_has_a_warm_up_and_no_wallet_is_touched(club):
    night = await begin(club, "abc", games="sealed-poker, sealed-poker")
    await play(club, a=10, b=100, c=99)
    await play(club, a=30, b=20, c=10)
    assert await places(club, night) == [(1, "a", 100), (2, "c", 50), (3, "b", 0)]
    await tick(club, 12)
    await play(club, a=20, b=30, c=10)
    # The last round counts double.
    assert await places(club, night) == [(1, "b", 200), (2, "c", 150), (3, "a", 100)]
    await club.sql("UPDATE nights SET has_arc = false RETURNING id")  # As before the upgrade.
    # All have 100 points. Two won a round, and of those the later winner goes first.
    assert await places(club, night) == [(1, "b", 100), (2, "a", 100), (3, "c", 100)]
    assert (await board(club, night)).night.phase == "over"
    assert [await club.balance(name) for name in "abc"] == [1000] * 3
    assert await club.sql("SELECT * FROM totals") == []


async def test_a_late_arrival_plays_the_next_round_and_a_drop_out_places_last(club):
    night = await begin(club, "abc", games="sealed-poker, duel")
    await play(club, a=10, b=10, c=10)
    table = await club.read(tables.table_of, "a")
    with pytest.raises(Refusal, match="given out by the bot"):
        await club.join("d", table)
    with pytest.raises(Refusal, match="host or a moderator"):
        await club.do(seating.kick, person("a"), table, "b")
    await check_in(club, night, "d")
    await club.move(table, c=100)
    await club.do(night_actions.drop_out, person("c"), night)
    await play(club, a=10, b=20)
    assert (await places(club, night))[:3] == [(1, "a", 100), (2, "b", 50), (3, "c", 0)]
    await tick(club, 12)
    assert set(await club.statuses(await club.read(tables.table_of, "d"))) == {"a", "b", "d"}


async def test_pause_resume_skip_and_cancel(club):
    night = await begin(club, "abc", games="sealed-poker duel clock", hands=3)
    table = await club.read(tables.table_of, "a")
    with pytest.raises(Refusal, match="or the host"):
        await order(club, night, "pause", by="b")
    await order(club, night, "pause")
    await play(club, a=10, b=10, c=10)
    await tick(club, 3600)
    assert (await club.view(table)).phase == "idle"
    await order(club, night, "resume")
    assert (await club.view(table)).hand.number == 2
    await order(club, night, "skip")
    now = await board(club, night)
    assert (now.night.round, now.rounds_scored, (await club.view(table)).ending) == (
        2,
        0,
        "called off",
    )
    await club.do(night_orders.give_order, person("mod", is_moderator=True), night, "cancel")
    with pytest.raises(Refusal, match="is over"):
        await check_in(club, night, "b")


async def test_a_scheduled_night_reminds_and_waits_out_an_outage(club):
    night = await club.do(
        night_hosting.host, person("a"), CHANNEL, Plan("in 2h", "about 30 minutes")
    )
    await check_in(club, night, "b")
    assert len((await board(club, night)).night.games) == 6
    await tick(club, 6600)
    assert len(await club.sql("SELECT id FROM bulletins WHERE kind = 'night reminder'")) == 2
    await tick(club, 600)
    await check_in(club, night, "a")
    club.runner.clock.now += 1000
    await club.do(outages.heartbeat, just_started=True)
    await tick(club)
    now = (await board(club, night)).night
    assert (now.phase, now.paused, now.due_at) == ("check-in", False, NOON + 8290)
    await tick(club, 90)
    assert (await board(club, night)).night.paused
    await check_in(club, night, "b")
    await tick(club, 8)
    assert (await board(club, night)).night.phase == "playing"


async def test_a_warm_up_costs_no_misses_and_a_bot_takes_a_drop_outs_seat(club):
    night = await begin(club, "ab", games="blinds, duel", hands=2)
    table = await club.read(tables.table_of, "b")
    await club.do(night_actions.drop_out, person("a"), night)
    for _ in range(12):
        if (await club.view(table)).hand_number > 2:
            break
        await tick(club, 30)
    seat = await club.seat(table, "b")
    assert (seat.sitter.status, seat.sitter.forfeited) == ("seated", False)
    assert "nash" in [each.bot for each in (seat.hand or seat.last).players]
    await order(club, night, "skip", by="b")


async def test_nobody_is_pulled_out_of_another_contest(club):
    await begin(club, "ab", games="duel")
    await begin(club, "cda", games="duel")
    assert await club.statuses(1) == {"a": "seated", "b": "seated"}
    assert set(await club.statuses(2)) == {"c", "d"}


async def test_two_hundred_and_one_play_at_once(club):
    await begin(club, [f"p{n}" for n in range(201)], games="clock")
    assert await club.sql("SELECT phase, count(*) FROM tables GROUP BY phase") == [("hand", 101)]
    assert await club.sql("SELECT count(*) FROM hand_seats WHERE bot = 'nash'") == [(1,)]


@pytest.mark.parametrize(
    ("how", "advice"),
    [
        ({"ranked": True}, "moderators"),
        ({"games": "blindz"}, "Did you mean"),
        ({"length": "5h"}, "the most is 12"),
    ],
)
async def test_a_night_that_cannot_be_is_refused(club, how, advice):
    with pytest.raises(ValueError, match=advice):
        await club.do(night_hosting.host, person("a"), CHANNEL, Plan(**how))


async def test_only_the_first_round_calls_anyone_to_check_in_or_waits_for_them(club):
    night = await club.do(
        night_hosting.host, person("a"), CHANNEL, Plan("in 1h", games="duel, duel", hands=1)
    )
    await check_in(club, night, "bc")
    await order(club, night, "start")
    await check_in(club, night, "ab")
    await tick(club, 89)
    assert (await board(club, night)).night.phase == "check-in"
    await tick(club, 1)
    await club.sql("DELETE FROM bulletins")
    for _ in range(2):
        await play(club, a=10, b=20)
    await tick(club, 12)
    assert set(await club.statuses(2)) == {"a", "b"}
    assert await club.sql("SELECT id FROM bulletins WHERE kind = 'check-in'") == []


@pytest.mark.parametrize("rounds", range(1, 13))
def test_a_programme_changes_its_kind_of_game_each_round_and_ends_at_one_table(rounds):
    kinds = {"duel": "Thirteen cards", "unique-bid": "smallest-number"}
    games = night_programme(rounds)
    assert len(games) == rounds and games[-1] == "Thirteen cards"
    assert rounds > 6 or len({kinds.get(each, each) for each in games}) == rounds
    for alike in (
        {"smallest-number", "unique-bid", "two-thirds"},
        {"duel", "Thirteen cards"},
        {"blinds", "clairvoyant"},
    ):
        assert not any({*pair} <= alike for pair in pairwise(games))


async def test_a_quick_round_leaves_more_hands_for_the_next(club):
    night = await begin(club, "ab", games="duel, duel", length="8 minutes", hands=None)
    # The same night, before there was a cap on its hands.
    await club.sql("UPDATE nights SET has_arc = false RETURNING id")
    first = (await club.view(1)).terms.hands
    while (await club.view(1)).phase != "closed":
        await play(club, a=10, b=20)
    await tick(club, 12)
    assert (await board(club, night)).night.round == 2
    assert first == 12 and (await club.view(2)).terms.hands == 18


async def test_the_leaders_sit_together_in_the_final(club):
    names = "abcdefghijklmno"
    await begin(club, names, games="two-thirds, sealed-poker")
    for _ in range(2):
        await play(club, **{name: 0 if name in "acegi" else 100 for name in names})
    await tick(club, 12)
    assert set(await club.statuses(2)) == set("acegi")


async def test_whoever_sat_the_last_round_out_is_not_waited_for(club):
    await begin(club, "abc", games="sealed-poker, sealed-poker", hands=3)
    while (await club.view(1)).phase != "closed":
        await club.move(1, a=10, b=20)
        await tick(club, 30 if (await club.view(1)).hand else 0)
        await tick(club, 4)
    await tick(club, 12)
    assert set(await club.statuses(2)) == {"a", "b"}
