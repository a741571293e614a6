import pytest

from bot.services.competitions import night_actions, night_hosting, night_orders, scoreboards
from bot.services.competitions.night_hosting import Plan
from bot.services.core.transaction import Refusal
from bot.services.nights import titles
from bot.services.nights.nights import Stage
from bot.services.play import tables
from bot.services.play.tables import Phase
from bot.services.records import receipts
from engine.reading import BadInput
from tests.club import CHANNEL, person
from tests.services.rounds.test_showdowns import MOD

NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay"]


async def begin(club, names):
    await club.do(night_hosting.host, person(names[0]), CHANNEL, Plan(format="knockout", hands=1))
    for name in names[1:]:
        await club.do(night_actions.join, person(name), 1)
    await club.do(night_orders.give_order, person(names[0]), 1, "start")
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
    assert (end.night.phase, end.draw.names[end.draw.champion][0]) == (Stage.OVER, "Ann")
    assert [each.place for each in end.standings][:3] == [1, 2, 3][:size]
    assert await club.sql("SELECT count(*) FROM tables WHERE is_public") == [(1,)]
    history = await club.read(titles.history, await club.member("Ann"))
    assert list(history.holder.winners.values()) == ["Ann"]


async def test_with_no_game_named_it_deals_cards(club):
    await begin(club, NAMES[:2])
    assert (await club.view(1)).terms.game.cards == 13


async def pairs_of(club):
    """In the first round, each with the higher seed first."""
    draw = (await board(club)).draw
    return [[draw.names[side.player][0] for side in sides] for sides, _ in draw.bracket.matches(1)]


async def play_level(club):
    """Each wins every other hand by the same amount."""
    table = await club.read(tables.table_of, "Ann")
    while (view := await club.view(table)).phase != Phase.CLOSED:
        odd = view.hand_number % 2
        await club.move(table, Ann=10 + 10 * odd, Bob=20 - 10 * odd)
        await club.wait(1)
    await club.pass_time(0)
    await club.pass_time(12)


@pytest.mark.parametrize("is_broken", [True, False])
async def test_a_level_match_has_two_tie_breaks_and_then_goes_to_the_higher_seed(club, is_broken):
    await club.do(night_hosting.host, person("Ann"), CHANNEL, Plan(format="knockout", hands=2))
    await club.do(night_actions.join, person("Bob"), 1)
    await club.pass_time(600)
    await club.pass_time(8)
    for _ in range(2):
        await play_level(club)
        assert (await board(club)).is_tie_break
    ((higher, lower),) = await pairs_of(club)
    await (
        play_round(club, lambda name: 20 if name == lower else 10)
        if is_broken
        else play_level(club)
    )
    assert (await board(club)).standings[0].name == (lower if is_broken else higher)


async def test_leaving_a_table_or_the_night_is_a_walkover(club):
    await begin(club, NAMES[:4])
    first, second = await pairs_of(club)
    await club.leave(first[0])
    await club.leave(second[0])
    await club.move(1, **{first[1]: 10})
    await club.move(2, **{second[1]: 10})
    await club.pass_time(0)
    for name in (first[0], "Fay"):
        with pytest.raises(Refusal, match="still in its bracket"):
            await club.do(night_actions.join, person(name), 1)
    await club.do(night_actions.drop_out, person(first[1]), 1, is_sure=True)
    await club.pass_time(12)
    end = await board(club)
    assert (end.night.phase, end.standings[0].name) == (Stage.OVER, second[1])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"format": "knockout", "games": "two-thirds"}, "in pairs"),
        ({"format": "knockout", "ranked": True}, "leave out `ranked`"),
    ],
)
async def test_what_a_knockout_cannot_be(club, options, cause):
    with pytest.raises(BadInput, match=cause):
        await club.do(night_hosting.host, MOD, CHANNEL, Plan(**options))


async def test_no_folded_hand_can_be_worked_out_until_the_night_ends(club):
    await begin(club, NAMES[:3])
    await play_round(club)
    assert (await club.view(1)).phase == Phase.CLOSED
    with pytest.raises(Refusal, match="when the night ends"):
        await club.read(receipts.of_table, 1)
    await play_round(club)
    assert (await club.read(receipts.of_table, 1))["commitment"] == (await club.view(1)).commitment
