"""Posts and roles follow the pages, when somebody can no longer win or can again."""

import pytest

import bot.chat.commands  # noqa: F401 (It registers the bulletins' writers.)
from bot.chat.delivery.bulletins import WRITERS, Context
from bot.services.admin import moderation
from bot.services.admin.moderation import Target
from bot.services.competitions.champions import handover
from bot.services.nights import nights
from bot.services.posts import outbox
from bot.services.privacy import erase
from tests.club import lagging, person
from tests.services.competitions.playing import (
    DAY,
    bar,
    begin_night,
    champions,
    check_in,
    day,
    mod,
    night,
    play_round,
    posts,
    set_up,
    strike,
    table,
    until_the_final,
    void,
)


async def revision(club, kind, subject=1):
    return dict(await posts(club, kind))[subject]


@pytest.mark.parametrize("later_role", [7, 0])
async def test_the_role_follows_a_bar_and_its_lifting_after_later_seasons(club, later_role):
    await set_up(club, role_id=7, length="weekly")
    await day(club, "Ann Bob Cy")
    await club.pass_time(2 * DAY)
    await set_up(club, role_id=later_role)
    for _ in range(3):
        await club.pass_time(7 * DAY)
    await bar(club, "Ann")
    assert await revision(club, "season role") == 2
    await club.do(moderation.unbar, mod(), Target("Ann", "Ann"), "a mistake")
    assert await revision(club, "season role") == 3


async def test_the_role_and_the_posts_go_back_to_a_winner_who_returns_after_an_erasure(club):
    await set_up(club, role_id=7)
    await night(club, "Ann Bob Cy")
    await club.pass_time(17 * DAY)
    await club.do(erase.erase, person("Ann"))
    assert await champions(club) == ["Bob"]
    await club.member("Ann")
    assert await champions(club) == ["Ann"]
    for kind in ("season role", "season closed", "podium"):
        assert await revision(club, kind) == 3


async def test_a_finals_podium_follows_its_champion_after_a_later_night(club):
    await set_up(club, final="sat 8pm", finalists=2)
    await day(club, "Ann Bob Cy")
    await club.pass_time(16 * DAY)
    await check_in(club, await until_the_final(club), "Ann Bob")
    await play_round(club, "Bob Ann")
    await night(club, "Cy Dee")
    await bar(club, "Bob")
    assert await revision(club, "podium") == 2


async def test_an_invitation_that_is_still_unsent_is_dropped_by_a_bar(club):
    await set_up(club, final="sat 8pm", finalists=2)
    await day(club, "Ann Bob Cy")
    await club.pass_time(16 * DAY)
    await bar(club, "Ann")
    waiting = [await club.read(outbox.load, each) for each in await club.read(lagging, "bulletin")]
    invited = [
        post.user
        for post in waiting
        if post.kind == "finalist" and await WRITERS[post.kind](Context(club.runner, None), post)
    ]
    assert invited == ["Bob", "Cy"]


async def test_undoing_a_disqualification_reaches_the_night_that_it_interrupted(club):
    await begin_night(club, ["Ann", "Bob", "Cy"], rounds=2)
    await play_round(club, "Ann Bob Cy")
    await strike(club, "Ann")
    await play_round(club, "Bob Cy")
    assert list(await table(club)) == ["Bob", "Cy"]
    await strike(club, "Ann", undo=True)
    assert list(await table(club)) == ["Bob", "Ann", "Cy"]


async def test_a_disqualification_from_a_planned_season_spares_tonight(club):
    await day(club, "Ann Bob Cy")
    planned = await set_up(club, starts="1 feb")
    await begin_night(club, ["Ann", "Bob"])
    await strike(club, "Bob", str(planned.number))
    await play_round(club, "Bob Ann")
    assert next(iter(await table(club))) == "Bob"


async def test_a_role_whose_giving_had_no_reply_is_taken_back(club):
    class SilentDiscord:
        async def set_role(self, *_):
            raise TimeoutError

    await set_up(club, role_id=7)
    await day(club, "Ann Bob Cy")
    await club.pass_time(16 * DAY)
    ((bulletin,),) = await club.sql("SELECT id FROM bulletins WHERE kind = 'season role'")
    post = await club.read(outbox.load, bulletin)
    with pytest.raises(TimeoutError):
        await WRITERS[post.kind](Context(club.runner, SilentDiscord()), post)
    await bar(club, "Ann")
    assert list((await club.read(handover, 1)).take.values()) == ["Ann"]


async def test_a_finalist_whose_only_result_is_struck_gives_way(club):
    await set_up(club, final="sat 8pm", finalists=2)
    await day(club, "Ann Bob Cy Dee")
    await club.pass_time(16 * DAY)
    await strike(club, "Ann", "round 1")
    assert [each.name for each in await club.read(nights.players, 1)] == ["Bob", "Cy"]


async def test_a_finals_winner_is_champion_on_every_page_even_with_the_table_void(club):
    await set_up(club, final="sat 8pm", finalists=2)
    await day(club, "Ann Bob Cy")
    await club.pass_time(16 * DAY)
    await check_in(club, await until_the_final(club), "Ann Bob")
    await play_round(club, "Bob Ann")
    await void(club, "round 1")
    assert await champions(club) == ["Bob"]


async def test_a_days_post_follows_each_winner_who_goes_or_returns(club):
    await day(club, "Ann Bob Cy Dee")
    await bar(club, "Ann")
    await club.do(erase.erase, person("Bob"))
    assert await revision(club, "daily card") == 4
    await club.member("Bob")
    assert await revision(club, "daily card") == 5
