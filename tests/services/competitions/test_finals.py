from datetime import UTC, datetime

import pytest

from bot.screens.competitions.night_posts import podium_screen
from bot.services.competitions import champions as roles
from bot.services.competitions import night_actions, night_hosting, night_orders, scoreboards
from bot.services.competitions.night_actions import WouldBeOut
from bot.services.core.transaction import Refusal
from bot.services.nights import nights, titles
from bot.services.play import seating
from bot.services.privacy import erase
from tests.club import person
from tests.services.competitions.playing import (
    DAY,
    bar,
    champions,
    check_in,
    day,
    enter_day,
    mod,
    page,
    play_round,
    set_up,
    strike,
    until_the_final,
    void,
)

TABLE = "Ann Bob Cy Dee Eve Fay"


async def season_ends(club, finalists=4, order=TABLE):
    await set_up(club, role_id=7, final="sat 8pm", finalists=finalists)
    await day(club, order)
    await club.pass_time(16 * DAY)


async def listed(club, night=1):
    return [each.name for each in await club.read(nights.players, night) if each.present]


async def starts(club, night=1):
    at = (await club.read(nights.load, night)).starts_at
    return f"{datetime.fromtimestamp(at, UTC):%a %d %b %H:%M}"


async def everywhere(club):
    """The one champion, whom the role and the night's own pages must name too."""
    (name,) = await champions(club)
    assert list((await club.read(roles.handover, 1)).give.values()) == [name]
    history = await club.read(titles.history, await club.member("Mod"))
    if history.holder:
        assert list(history.holder.winners.values()) == [name]
        podium = podium_screen(await club.read(scoreboards.of_podium, 1))
        assert f"🏆 **{name}**" in podium.lines[1]
    return name


async def test_the_finals_winner_is_the_one_champion_and_it_recurs(club):
    await season_ends(club)
    assert (await listed(club), await starts(club)) == (TABLE.split()[:4], "Sat 06 Feb 20:00")
    assert (await champions(club), (await club.read(roles.handover, 1)).give) == ([], {})
    await check_in(club, await until_the_final(club), "Ann Bob Cy Dee")
    assert (await club.view(1)).terms.game.cards == 13
    await play_round(club, "Dee Cy Bob Ann")
    await play_round(club, "Cy Dee")
    assert await everywhere(club) == "Cy"
    await day(club, "Fay Eve Dee Cy Bob")
    await club.pass_time(22 * DAY)
    assert (await listed(club, 2), await starts(club, 2)) == (
        ["Fay", "Eve", "Dee", "Cy"],
        "Sat 06 Mar 20:00",
    )


async def test_a_reserve_plays_for_a_leader_who_does_not_come(club):
    await season_ends(club, finalists=2)
    final = await until_the_final(club)
    with pytest.raises(Refusal, match="those who played in season 1"):
        await club.do(night_actions.join, person("Zed"), final)
    assert (await club.read(scoreboards.of_night, final)).reserves == ["Cy", "Dee", "Eve"]
    await check_in(club, final, "Fay Eve Bob")
    assert await listed(club) == ["Bob", "Eve"]
    await play_round(club, "Eve Bob")
    assert await everywhere(club) == "Eve"


@pytest.mark.parametrize("who_comes", ["", "Bob"])
async def test_the_leader_is_champion_if_the_final_cannot_be_played(club, who_comes):
    await season_ends(club)
    await check_in(club, await until_the_final(club), who_comes)
    assert await champions(club) == []
    await club.pass_time(15 * 60)
    assert await everywhere(club) == "Ann"


async def test_after_an_outage_the_last_day_counts_and_the_final_is_the_next_week(club):
    await set_up(club, final="sat 8pm", finalists=2)
    await club.pass_time(15 * DAY)
    await day(club, "Ann Bob Cy Dee")
    await enter_day(club, "Dee Bob Cy Ann")
    await club.do(night_hosting.host, person("Zed"), 99)
    await club.pass_time(8 * DAY)
    assert (await listed(club, 2), await starts(club, 2)) == (
        ["Bob", "Ann", "Dee"],
        "Sat 13 Feb 20:00",
    )


async def test_a_final_that_the_bot_missed_is_a_week_later_and_sends_no_dm_unasked(club):
    await season_ends(club, finalists=2)
    await club.do(night_actions.join, person("Ann"), 1)
    await club.pass_time(7 * DAY)
    assert await starts(club) == "Sat 13 Feb 20:00"
    told = "SELECT name FROM bulletins JOIN members ON members.id = member_id WHERE kind = "
    assert await club.sql(f"{told} 'night moved' AND in_room") == [("Bob",)]
    assert await club.sql(f"{told} 'night moved' AND NOT in_room") == [("Ann",)]


@pytest.mark.parametrize(
    "goes",
    [
        lambda club: club.do(erase.erase, person("Ann")),
        lambda club: club.do(night_actions.drop_out, person("Ann"), 1),
        lambda club: bar(club, "Ann"),
        lambda club: strike(club, "Ann", "1"),
        lambda club: strike(club, "Ann", "night 1"),
    ],
)
async def test_the_next_in_the_table_is_invited_for_one_who_goes(club, goes):
    await season_ends(club, finalists=2)
    await goes(club)
    assert await listed(club) == ["Bob", "Cy"]


async def test_one_who_is_put_back_is_invited_again(club):
    await season_ends(club, finalists=2)
    await strike(club, "Ann", "1")
    await strike(club, "Ann", "1", undo=True)
    await check_in(club, await until_the_final(club), "Cy Bob Ann")
    assert await listed(club) == ["Ann", "Bob"]


async def test_a_barred_player_with_a_bye_is_not_crowned_when_the_other_leaves(club):
    await season_ends(club, finalists=3)
    await check_in(club, await until_the_final(club), "Ann Bob Cy")
    await bar(club, "Ann")
    with pytest.raises(WouldBeOut):
        await club.do(night_actions.drop_out, person("Cy"), 1)
    await club.do(night_actions.drop_out, person("Cy"), 1, is_sure=True)
    await club.move(1, Bob=20)
    await club.pass_time(0)
    await club.do(night_actions.drop_out, person("Bob"), 1, is_sure=True)
    await club.pass_time(90)
    assert await everywhere(club) == "Bob"


async def test_a_dispute_over_a_final_corrects_its_champion(club):
    await season_ends(club, finalists=2)
    await check_in(club, await until_the_final(club), "Bob Cy")
    await play_round(club, "Cy Bob")
    for undo, champion in ((False, "Bob"), (True, "Cy")):
        await strike(club, "Cy", "1", undo)
        assert await everywhere(club) == champion
    assert "corrected" in podium_screen(await club.read(scoreboards.of_podium, 1)).lines[-1]
    await void(club, "night 1 round 1")
    assert await everywhere(club) == "Ann"
    assert (await page(club, 1)).board.season.corrected_at


async def test_a_moderator_has_no_power_over_their_own_final(club):
    await season_ends(club, finalists=2)
    ann = mod(name="Ann")
    for order in ("start", "cancel"):
        with pytest.raises(Refusal, match="another moderator"):
            await club.do(night_orders.give_order, ann, 1, order)
    await check_in(club, await until_the_final(club), "Ann Bob")
    for power in (
        lambda: club.do(seating.kick, ann, 1, "Bob"),
        lambda: club.do(seating.end, ann, 1, True),
        lambda: club.do(night_orders.give_order, ann, 1, "pause"),
        lambda: club.do(night_orders.give_order, ann, 1, "cancel"),
        lambda: bar(club, "Bob", by="Ann"),
        lambda: strike(club, "Bob", "1", by="Ann"),
        lambda: strike(club, "Bob", "night 1", by="Ann"),
    ):
        with pytest.raises(Refusal, match="another moderator"):
            await power()
    await play_round(club, "Bob Ann")
    with pytest.raises(Refusal, match="another moderator"):
        await void(club, "night 1 round 1", by="Ann")
    assert await everywhere(club) == "Bob"
