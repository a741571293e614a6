import pytest

from bot.screens.admin import log_screen
from bot.screens.events.match_queue import match_screen
from bot.services.admin import moderation, voiding
from bot.services.admin.moderation import Target
from bot.services.core.transaction import Refusal
from bot.services.events import match_queue, night_actions, scoreboards
from bot.services.people import moderator_log, wallets
from bot.services.play import seating, tables
from bot.services.seasons import boards, calendar
from bot.services.seasons.calendar import Length
from bot.services.seasons.scoring import Rules
from tests.club import CHANNEL, GUILD, person


def moderator():
    return person("a", is_moderator=True)


async def tick(club, seconds=0):
    await club.wait(seconds)
    await club.do_chores()


async def begin_season(club):
    await club.do(calendar.start, moderator(), CHANNEL, Length.monthly, rules=Rules(20, 1, 5))


async def queue(club, names):
    for name in names:
        await club.do(match_queue.enter, person(name), CHANNEL, None)
    await tick(club, 15)


async def standings(club):
    rows = await club.read(boards.export_standings, GUILD)
    return [row["name"] for row in rows]


async def test_the_queue_needs_a_season_and_expires_with_a_message(club):
    with pytest.raises(Refusal, match="No season"):
        await queue(club, "a")
    await begin_season(club)
    await queue(club, "a")
    await tick(club, 585)
    assert await club.sql("SELECT count(*) FROM bulletins WHERE kind = 'queue expired'") == [(1,)]
    await queue(club, "b")
    assert await club.sql("SELECT id FROM tables") == []


async def test_leaving_while_ahead_places_last_and_the_next_rival_is_a_fresh_one(club):
    await begin_season(club)
    await club.set_balance("b", 0)
    await queue(club, "ab")
    await club.move(1, a=100, b=99)
    with pytest.raises(Refusal, match="Finish the match"):
        await queue(club, "a")
    await club.leave("a")
    await tick(club)
    assert await standings(club) == ["b", "a"]
    await queue(club, "abc")
    assert set(await club.statuses(2)) == {"a", "c"}


async def test_wallets_open_tables_and_bots_never_move_standings(club):
    await begin_season(club)
    for number in range(3):
        await club.do(wallets.claim_daily, person(f"new{number}"))
        table = await club.table("a", f"new{number}", seats=2, hands=1)
        await club.move(table, **{"a": 100, f"new{number}": 99})
    assert await standings(club) == []

    night = await club.do(
        night_actions.host, moderator(), CHANNEL, games="blinds", hands=2, ranked=True
    )
    for name in "bc":
        await club.do(night_actions.join, person(name), night)
    await club.do(night_actions.give_order, moderator(), night, "start")
    await tick(club, 8)
    seats = {name: await club.read(tables.table_of, name) for name in "abc"}
    among_people = {name for name, table in seats.items() if list(seats.values()).count(table) == 2}
    for _ in range(12):
        await tick(club, 30)
    assert set(await standings(club)) == among_people


async def scores(club, names):
    """Each one's points in the post, the export and `/stats`."""
    post = await club.read(scoreboards.of_match, 1)
    exported = await club.read(boards.export_standings, GUILD)
    ids = {name: (await club.member(name)).id for name in names}
    stats = {name: await club.read(scoreboards.of_member, each) for name, each in ids.items()}
    return [
        {name: points for name, _, points in post.lines if not post.is_void},
        {row["name"]: row["points"] for row in exported},
        {name: found[0].mean_points for name, found in stats.items() if found},
    ]


async def test_a_leaver_cannot_freeze_a_friends_lead_and_every_score_agrees(club):
    await begin_season(club)
    for name in "abc":
        await club.do(match_queue.enter, person(name), CHANNEL, "smallest-number")
    await tick(club, 15)
    await club.move(1, a=1, b=2, c=3)
    await club.leave("c")
    for _ in range(match_queue.HANDS - 1):
        await tick(club, 4)
        await club.move(1, a=9, b=1)
    await tick(club)
    assert await scores(club, "abc") == [{"b": 100, "a": 50, "c": 0}] * 3
    await club.do(voiding.void_match, person("mod", is_moderator=True), 1, "A test")
    assert await scores(club, "abc") == [{}] * 3


async def test_a_moderator_has_no_power_at_their_own_match_and_a_refund_scores_nothing(club):
    await begin_season(club)
    await queue(club, "ab")
    await club.move(1, a=100, b=99)
    for power, *arguments in (
        (seating.kick, "b"),
        (seating.end, 1),
        (seating.end, 1, True),
        (moderation.bar, Target("b", "b"), "Winning"),
    ):
        with pytest.raises(Refusal, match="another moderator"):
            await club.do(power, moderator(), *arguments)
    await club.do(seating.end, person("mod", is_moderator=True), 1, True)
    await tick(club)
    assert await scores(club, "ab") == [{}] * 3
    assert "refunded" in match_screen(await club.read(scoreboards.of_match, 1)).lines[0]


async def test_every_use_of_a_moderators_power_is_logged(club):
    await begin_season(club)
    night = await club.do(night_actions.host, person("b"), CHANNEL)
    await club.do(night_actions.give_order, moderator(), night, "cancel")
    own, other = await club.lobby("a"), await club.table("b", "c", "d")
    await club.do(seating.end, moderator(), own)
    await club.do(seating.kick, moderator(), "c")
    await club.do(seating.end, moderator(), other)
    await club.do(seating.end, moderator(), other, True)
    await club.do(calendar.end, moderator(), 1)
    log = log_screen(await club.read(moderator_log.page_of, moderator()))
    assert [each.lines[0] for each in reversed(log.sections)] == [
        "a started season 1",
        "a cancelled game night 1",
        "a removed c from table 2",
        "a ended table 2",
        "a refunded and closed table 2",
        "a ended season 1",
    ]


async def test_a_ranked_night_needs_a_season_at_its_own_time(club):
    dates = {"starts": "in 2d", "ends": "in 4d"}
    await club.do(calendar.start, moderator(), CHANNEL, Length.custom, **dates)
    night = await club.do(night_actions.host, moderator(), CHANNEL, start="in 3d", ranked=True)
    for start in ("in 1d", "in 5d"):
        with pytest.raises(Refusal, match="needs a season"):
            await club.do(night_actions.host, moderator(), CHANNEL, start=start, ranked=True)
    with pytest.raises(Refusal, match="needs a season"):
        await club.do(night_actions.give_order, moderator(), night, "start")


async def test_a_night_starts_once_its_second_player_is_out_of_their_match(club):
    await begin_season(club)
    await queue(club, "bc")
    night = await club.do(night_actions.host, person("a"), CHANNEL)
    await club.do(night_actions.join, person("b"), night)
    await club.do(night_actions.give_order, person("a"), night, "start")
    await tick(club, 8)
    assert await club.read(tables.table_of, "a") is None
    await club.do(seating.end, person("mod", is_moderator=True), 1, True)
    await tick(club, 5)
    assert set(await club.statuses(await club.read(tables.table_of, "a"))) == {"a", "b"}


async def test_another_seat_costs_the_match_only_after_a_question(club):
    await begin_season(club)
    await queue(club, "ab")
    with pytest.raises(seating.WouldLeave, match="last in this ranked match"):
        await club.lobby("a")
    assert await club.read(tables.table_of, "a") == 1


async def test_a_moderator_has_no_power_at_the_other_tables_of_their_own_round(club):
    await begin_season(club)
    night = await club.do(night_actions.host, moderator(), CHANNEL, games="blinds", ranked=True)
    for name in "bcd":
        await club.do(night_actions.join, person(name), night)
    await club.do(night_actions.give_order, moderator(), night, "start")
    await tick(club, 8)
    seats = {name: await club.read(tables.table_of, name) for name in "abcd"}
    rival, other = next((name, table) for name, table in seats.items() if table != seats["a"])
    for power, *arguments in ((seating.kick, rival), (seating.end, other, True)):
        with pytest.raises(Refusal, match="another moderator"):
            await club.do(power, moderator(), *arguments)
