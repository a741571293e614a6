from itertools import count

import pytest

from bot.services.admin import disqualifying, inquiries
from bot.services.admin.moderation import Target
from bot.services.core.transaction import Refusal
from bot.services.events import match_queue, queue_calls
from bot.services.seasons import boards, calendar, matches
from bot.services.seasons.calendar import Length
from bot.services.seasons.scoring import Rules
from tests.club import CHANNEL, GUILD, person

MOD, _contests = person("Mod", is_moderator=True), count(1)


@pytest.fixture(autouse=True)
async def ladder(club):
    await club.do(calendar.start, MOD, CHANNEL, Length.monthly, rules=Rules(20, 1, 3))


async def match(club, **nets):
    by_id = {(await club.member(name)).id: net for name, net in nets.items()}
    rivals = {each: by_id.keys() - {each} for each in by_id}
    await club.do(matches.record_match, GUILD, next(_contests), "duel", by_id, rivals)


async def table(club):
    board = await club.read(boards.board, await club.member("Mod"))
    return {each.name: (each.mean, each.counted) for each in board.entries}


async def test_a_ladder_is_scored_as_if_the_disqualified_had_not_played(club):
    await match(club, Ann=30, Bob=20, Cy=-50)
    await match(club, Bob=10, Ann=None)
    await match(club, Cy=10, Dee=-10)
    before = await table(club)
    await club.do(disqualifying.disqualify, MOD, Target("Ann", "Ann"), "a spare account")
    assert await table(club) == {"Bob": (100, 1), "Cy": (50, 2), "Dee": (0, 1)}
    with pytest.raises(Refusal, match="disqualified"):
        await club.do(match_queue.enter, person("Ann"), CHANNEL, None)
    await club.do(disqualifying.reinstate, MOD, Target("Ann", "Ann"), "a mistake")
    assert await table(club) == before
    assert [deed for (deed,) in await club.sql("SELECT deed FROM audit_log ORDER BY id")][1:] == [
        "disqualify",
        "reinstate",
    ]


async def test_a_later_match_of_the_disqualified_is_rescored_too(club):
    await club.do(disqualifying.disqualify, MOD, Target("Ann", "Ann"), "a spare account")
    await match(club, Ann=30, Bob=20, Cy=-50)
    assert await table(club) == {"Bob": (100, 1), "Cy": (0, 1)}


async def test_a_disqualification_needs_a_reason(club):
    with pytest.raises(Refusal, match="reason"):
        await club.do(disqualifying.disqualify, MOD, Target("Ann", "Ann"), " ")
    assert await club.sql("SELECT * FROM strikes") == []


async def test_a_record_shows_the_same_few_rivals_and_their_leaves(club):
    spare = str((1_800_000_000 - 1_420_070_400) * 1000 << 22)
    for _ in range(3):
        await match(club, Ann=0, **{spare: None})
    await match(club, Ann=None, Bob=0)
    record = await club.read(inquiries.record, await club.member("Ann"), "Ann")
    assert (record.matches, record.left) == (4, 1)
    with pytest.raises(Refusal, match="moderators"):
        await club.do(inquiries.subject, person("Bob"), Target("Ann", "Ann"))
    assert record.rivals == [(spare, 1_800_000_000, 3, 3, 3), ("Bob", None, 1, 0, 0)]


async def calls(club):
    called = "SELECT name FROM bulletins JOIN members ON members.id = member_id"
    found = await club.sql(f"{called} WHERE kind = 'queue call'")
    await club.sql("DELETE FROM bulletins")
    return [name for (name,) in found]


async def test_the_queue_counts_who_waits_and_calls_who_asked_now_and_then(club):
    for name in ("Bob", "Cy"):
        await club.do(match_queue.ask_to_be_called, person(name), CHANNEL, GUILD)
    await club.do(queue_calls.stop, person("Cy", None), GUILD)
    for seconds, called in ((0, ["Bob"]), (600, []), (3 * 3_600, ["Bob"]), (7 * 86_400, [])):
        await club.pass_time(seconds)
        await club.do(match_queue.enter, person("Ann"), CHANNEL, "duel")
        await club.pass_time(15)
        assert await calls(club) == called
    ticket = await club.do(match_queue.answer_call, person("Bob", None), GUILD)
    assert (ticket.game, ticket.others) == ("duel", {"duel": 1})
    await club.pass_time(15)
    with pytest.raises(Refusal, match="Nobody is waiting"):
        await club.do(match_queue.answer_call, person("Cy", None), GUILD)
