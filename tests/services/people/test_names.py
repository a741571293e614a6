import pytest

from bot.screens.core import words
from bot.services.people.members import Caller, member_of
from tests.club import GUILD


async def seen(club, username, name):
    return await club.do(member_of, Caller(username, name, GUILD, "", username=username))


async def shown(club):
    return [name for (name,) in await club.sql("SELECT name FROM members ORDER BY id")]


@pytest.mark.parametrize("alike", ["Sam", "sam", "Ｓａｍ", "S\u200bam", "Sam\u3164", "Sam🤖"])
async def test_namesakes_are_told_apart_until_one_changes_their_name(club, alike):
    await seen(club, "sam_k", "Sam")
    await seen(club, "sam_t", alike)
    assert await shown(club) == ["Sam (@sam_k)", f"{alike} (@sam_t)"]
    await seen(club, "sam_t", "Tom")
    assert await shown(club) == ["Sam", "Tom"]


@pytest.mark.parametrize("blank", ["\u3164", "\u2800\u200b", "\uffa0 \u0301"])
async def test_a_blank_name_gives_way_to_the_username(club, blank):
    assert (await seen(club, "ghost", blank)).name == "ghost"


async def test_a_name_cannot_pose_as_someone_elses_username(club):
    await seen(club, "sam_k", "Sam")
    assert (await seen(club, "faker", "Sam (@sam_k)")).name == "Sam (@faker)"


def test_a_shortened_name_keeps_what_tells_it_apart():
    assert words.bare("Samantha Longname (@sam_k)", 14) == "@sam_k"
