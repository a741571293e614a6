import pytest

from bot.services.core.transaction import Refusal
from bot.services.events import match_queue, night_actions
from bot.services.people import wallets
from bot.services.play import tables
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
