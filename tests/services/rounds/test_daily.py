import asyncio
import json

import pytest

from bot.services.admin import moderation, server_setup
from bot.services.admin.moderation import Target
from bot.services.posts.outbox import Topic
from bot.services.privacy import erase, personal_data
from bot.services.rounds import daily, reminders, results
from engine.moves import written
from tests.club import CHANNEL, GUILD, person
from tests.services.competitions.playing import DAY, HOUR, mod, table


async def look(club, name="Ann"):
    return await club.do(daily.look, person(name))


async def send(club, move, name="Ann", channel=CHANNEL):
    await club.do(daily.enter, person(name), channel, written(move))
    return await look(club, name)


async def send_rough_start(club, name="Ann"):
    return await send(club, (await look(club, name)).rough_start, name)


async def configure(club, **settings):
    await club.do(server_setup.set_basics, mod(), **settings)


@pytest.mark.parametrize("puzzle", ["showdown", "castles", "number"])
async def test_three_different_entries_are_scored_and_a_later_one_stands(club, puzzle):
    await configure(club, puzzle=puzzle)
    first = await look(club)
    assert (first.move, first.entrants, first.streak) == (None, 0, (0, 0))
    a, b, c, d = (first.round.game.entry.space.sample(n / 5) for n in range(1, 5))
    await asyncio.gather(send(club, a), send(club, a))
    for move, tried in ((b, [a, b]), (a, [a, b]), (c, [a, b, c]), (d, [a, b, c])):
        seen = await send(club, move)
        assert (seen.move, [each.move for each in seen.tries]) == (move, tried)
    assert (seen.score, seen.hint) == (None, "")
    back = await send(club, seen.better_try.move)
    assert back.score == max(each.score for each in seen.tries)
    assert (back.better_try, back.tries, bool(back.hint)) == (None, seen.tries, True)


async def test_the_secret_is_the_days_own_and_is_in_no_view_or_export(club):
    await configure(club, puzzle="showdown")
    seen = await send_rough_start(club)
    assert (await look(club, "Bob")).rough_start != seen.rough_start
    await club.do(daily.look, person("Ann", 2))
    (secret,), (other,) = await club.sql("SELECT secret FROM open_rounds ORDER BY id")
    assert len(secret) == 32 and secret != other
    views = [seen, await club.read(results.result, GUILD, 1)]
    views.append(await club.read(personal_data.collect, person("Ann")))
    assert "entries" not in views[-1]
    await club.pass_time(DAY)
    views.append(await club.read(lambda tx: list(results.export(tx, None))))
    views.append(own := await club.read(personal_data.collect, person("Ann")))
    assert json.loads(own["entries"][0]["tries"]) == [[written(seen.move), seen.score]]
    assert not any(each in repr(views) for each in (repr(secret), secret.hex(), "secret"))


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
async def test_no_setting_alters_a_day_that_has_begun(club, zone):
    await configure(club, puzzle="castles")
    before = await send_rough_start(club)
    await configure(club, puzzle="number", timezone=zone)
    await club.pass_time(12 * HOUR - 1)
    assert await look(club) == before
    await club.pass_time(1)
    after = await look(club)
    assert (after.round.day, after.round.game.key) == (before.round.day + 1, "smallest-number")


async def test_all_three_puzzles_count_for_the_season_and_keep_one_streak(club):
    for _ in range(3):
        for name in ("Ann", "Bob", "Cy"):
            seen = await send_rough_start(club, name)
        await club.pass_time(DAY)
    assert (seen.streak, seen.round.streak) == ((3, 3), 3)
    assert (
        len({terms.split()[0] for (terms,) in await club.sql("SELECT terms FROM open_rounds")}) == 3
    )
    assert sum((await table(club)).values()) == pytest.approx(3 * 150)


async def test_a_day_that_was_only_looked_at_leaves_nothing_and_ends_the_servers_streak(club):
    await send_rough_start(club)
    await club.pass_time(DAY)
    assert (await look(club)).round.streak == 2
    await club.pass_time(DAY)
    assert await club.sql("SELECT count(*) FROM open_rounds") == [(1,)]
    assert (await look(club)).round.streak == 1


async def test_the_card_is_edited_ever_more_seldom_and_ends_where_most_played(club):
    await configure(club, puzzle="number")
    await send(club, 1, channel=5)
    for nth in range(60):
        await club.do(daily.enter, person(f"user{nth}"), CHANNEL, "2")
        await club.pass_time(10)
    ((channel, revision),) = await club.sql("SELECT channel_id, revision FROM bulletins")
    assert channel == 5 and 3 <= revision <= 12
    await club.pass_time(DAY)
    afresh = [(Topic.DAILY_CARD, 1, CHANNEL, 1)]
    assert await club.sql("SELECT kind, subject, channel_id, edition FROM bulletins") == afresh


async def test_a_reminder_is_for_those_who_asked_and_may_play_and_it_lapses(club):
    for name in ("Ann", "Bob", "Cy", "Dee"):
        await club.do(reminders.preference, person(name), True)
    day = (await send_rough_start(club, "Bob")).round.day
    await club.do(moderation.bar, mod(), Target("Cy", "Cy"), "spam")
    await club.do(erase.erase, person("Dee"))
    await club.member("Eve")
    await club.pass_time(6 * HOUR)
    queued = await club.sql("SELECT member_id FROM bulletins WHERE kind = 'daily reminder'")
    wanted = [who for (who,) in queued if await club.read(reminders.wanted_now, GUILD, who, day)]
    assert (len(queued), wanted) == (3, [(await club.member("Ann")).id])
    assert "reminders" in await club.read(personal_data.collect, person("Ann"))
    for _ in range(reminders.MOST_MISSED - 1):
        assert await club.do(reminders.preference, person("Ann"))
        await club.pass_time(DAY)
    assert not await club.do(reminders.preference, person("Ann"))
    assert await club.do(reminders.preference, person("Bob", None))
    assert not await club.do(reminders.preference, person("Bob", None), False)
