import pytest

from bot.services.core.transaction import Refusal
from bot.services.events import night_actions, nights, scoreboards, titles
from bot.services.events.nights import Stage
from bot.services.play import tables
from bot.services.play.tables import Phase
from bot.services.records import receipts
from tests.club import CHANNEL, person
from tests.services.rounds.test_showdowns import DAY, MOD, WORST, enter, play_day

NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay"]


async def begin(club, names):
    await club.do(night_actions.host, person(names[0]), CHANNEL, knockout=True, hands=1)
    for name in names[1:]:
        await club.do(night_actions.join, person(name), 1)
    await club.do(night_actions.give_order, person(names[0]), 1, "start")
    await club.pass_time(8)


async def board(club):
    return await club.read(scoreboards.of_night, 1)


async def play_round(club, bet=lambda name: 60 - 10 * NAMES.index(name)):
    """The earlier in the alphabet bets more, and so wins. Returns the pairs that played."""
    seated = {await club.read(tables.table_of, name) for name in NAMES} - {None}
    pairs = []
    for table in sorted(seated):
        pairs.append(names := sorted(await club.statuses(table)))
        while (await club.view(table)).phase != Phase.CLOSED:
            await club.move(table, **{name: bet(name) for name in names})
            await club.wait(1)
    await club.pass_time(0)
    await club.pass_time(12)
    return pairs


@pytest.mark.parametrize(
    ("size", "matches"), [(2, [1]), (3, [1, 1]), (5, [1, 2, 1]), (6, [2, 2, 1])]
)
async def test_a_bracket_is_played_down_to_one_champion(club, size, matches):
    await begin(club, NAMES[:size])
    assert [len(await play_round(club)) for _ in matches] == matches
    end = await board(club)
    assert (end.night.phase, end.bracket.champion.name) == (Stage.OVER, "Ann")
    assert [each.place for each in end.standings][:3] == [1, 2, 3][:size]
    assert await club.sql("SELECT count(*) FROM tables WHERE is_public") == [(1,)]
    history = await club.read(titles.history, await club.member("Ann"))
    assert list(history.holder.winners.values()) == ["Ann"]


async def play_level(club):
    """Each wins every other hand by the same amount."""
    table = await club.read(tables.table_of, "Ann")
    while (view := await club.view(table)).phase != Phase.CLOSED:
        odd = view.hand_number % 2
        await club.move(table, Ann=10 + odd, Bob=11 - odd)
        await club.wait(1)
    await club.pass_time(0)
    await club.pass_time(12)


@pytest.mark.parametrize("is_broken", [True, False])
async def test_a_level_match_has_two_tie_breaks_and_then_goes_to_the_higher_seed(club, is_broken):
    await club.do(night_actions.host, person("Ann"), CHANNEL, knockout=True, hands=2)
    await club.do(night_actions.join, person("Bob"), 1)
    await club.pass_time(600)
    await club.pass_time(8)
    for _ in range(2):
        await play_level(club)
        assert (await board(club)).is_tie_break
    higher, lower = sorted(
        (await board(club)).bracket.berths[0].values(), key=lambda each: each.seed
    )
    await (
        play_round(club, lambda name: 10 + (name == lower.name)) if is_broken else play_level(club)
    )
    assert (await board(club)).bracket.champion == (lower if is_broken else higher)


async def test_leaving_a_table_or_the_night_is_a_walkover(club):
    await begin(club, NAMES[:4])
    (_, first, _), (_, second, _) = (await board(club)).bracket.matches(1)
    await club.leave(first[0].name)
    await club.leave(second[0].name)
    await club.move(1, **{first[1].name: 10})
    await club.move(2, **{second[1].name: 10})
    await club.pass_time(0)
    for name in (first[0].name, "Fay"):
        with pytest.raises(Refusal, match="still in its bracket"):
            await club.do(night_actions.join, person(name), 1)
    await club.do(night_actions.drop_out, person(first[1].name), 1)
    await club.pass_time(12)
    end = await board(club)
    assert (end.night.phase, end.bracket.champion) == (Stage.OVER, second[1])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"knockout": True, "games": "two-thirds"}, "in pairs"),
        ({"knockout": True, "ranked": True}, "leave out `ranked`"),
        ({"finalists": 4}, "needs a league"),
        ({"finalists": 4, "repeat": "weekly"}, "leave out `repeat`"),
    ],
)
async def test_what_a_knockout_cannot_be(club, options, cause):
    with pytest.raises(Refusal, match=cause):
        await club.do(night_actions.host, MOD, CHANNEL, **options)


async def test_a_final_waits_for_its_league_and_is_seeded_by_place(club):
    await play_day(club, "Ann", "Bob", "Cy")
    with pytest.raises(Refusal, match="moderators"):
        await club.do(night_actions.host, person("Ann"), CHANNEL, finalists=3)
    await club.do(night_actions.host, MOD, CHANNEL, start="2 feb 8pm", finalists=3, hands=1)
    for _ in range(3):
        await enter(club, Eve=WORST)
        await play_day(club, "Dee", "Cy", "Fay")
    assert await club.read(nights.players, 1) == []
    await club.pass_time(13 * DAY)
    assert [each.name for each in await club.read(nights.players, 1)] == ["Dee", "Cy", "Ann"]
    with pytest.raises(Refusal, match="top 3"):
        await club.do(night_actions.join, person("Bob"), 1)
    await club.pass_time(DAY + 8 * 3_600)
    for name in ("Ann", "Cy", "Dee"):
        await club.do(night_actions.join, person(name), 1)
    await club.pass_time(8)
    with pytest.raises(Refusal, match="needs every round"):
        await club.do(night_actions.give_order, MOD, 1, "skip")
    assert await play_round(club) == [["Ann", "Cy"]]
    assert await play_round(club) == [["Ann", "Dee"]]
    assert (await board(club)).bracket.champion.seed == 3


async def test_a_final_that_the_bot_missed_is_a_week_later_and_sends_no_dm_unasked(club):
    await play_day(club, "Ann", "Bob", "Cy")
    await club.do(night_actions.host, MOD, CHANNEL, start="2 feb 8pm", finalists=2)
    planned = (await board(club)).night.starts_at
    await club.pass_time(16 * DAY)
    await club.do(night_actions.join, person("Ann"), 1)
    await club.pass_time(3 * DAY)
    night = (await board(club)).night
    assert (night.phase, night.starts_at) == (Stage.SIGN_UP, planned + 7 * DAY)
    told = "SELECT name FROM bulletins JOIN members ON members.id = member_id WHERE kind = "
    assert await club.sql(f"{told} 'night moved' AND in_room") == [("Bob",)]
    assert await club.sql(f"{told} 'night moved' AND NOT in_room") == [("Ann",)]


async def test_no_folded_hand_can_be_worked_out_until_the_night_ends(club):
    await begin(club, NAMES[:3])
    await play_round(club)
    assert ((await club.view(1)).phase, (await club.view(1)).secret) == (Phase.CLOSED, None)
    with pytest.raises(Refusal, match="when the night ends"):
        await club.read(receipts.of_table, 1)
    await play_round(club)
    assert (await club.read(receipts.of_table, 1))["secret"] == (await club.view(1)).secret
