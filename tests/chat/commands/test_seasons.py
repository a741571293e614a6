"""Seasons, as a moderator runs them and as members see them."""

from datetime import datetime

import pytest

from tests.chat.commands.test_open_rounds import DAY, rows_in
from tests.chat.commands.test_organising import organiser
from tests.chat.commands.test_standing import holders, ranked_night
from tests.chat.server import labels, private, text


async def end_season(server, moderator):
    asked = await moderator.slash("season end")
    await moderator.press("End the season", asked.response.message)
    await server.wait(1)


def latest(server, words):
    return next(each for each in reversed(server.public) if words in text(each))


async def test_the_form_sets_a_season_up_and_a_prize_is_offered_a_final(server):
    mod, role = organiser(server), server.guild.create_role("Champion")
    form = await mod.slash("season start")
    answers = {"name": "*Cup*", "prize": "@everyone a hat", "role": [str(role.id)]}
    answer = await mod.fill(form, length=["monthly"], **answers)
    assert "a live final" in private(answer)
    await server.wait(1)
    for words in (
        r"\*Cup\* (season 1)",
        "Prize: @\u200beveryone a hat",
        role.mention,
        "best 21 days",
    ):
        assert words in text(server.table)
    form = await mod.press("Add a final", mod.ephemerals[-1])
    await mod.fill(form, final="saturday 8pm", finalists="8")
    await server.wait(1)
    (announcement,) = server.public
    assert "The top 8 play a live final" in text(announcement) and "a hat" in text(announcement)
    assert "Add a final" not in labels(mod.ephemerals[-1])


@pytest.mark.parametrize("locale", ["en-US", "es-ES", "pt-BR"])
async def test_the_form_reads_back_the_final_that_it_shows(server, locale):
    mod = server.moderator()
    await mod.slash("season start", final="tue 9:30pm New York")
    server.locales[mod.user.id] = locale
    before = private(await mod.slash("leaderboard", tab="season"))
    form = await mod.slash("season start")
    fields = [each["component"] for each in form._interaction.modal["components"]]
    (shown,) = [each["value"] for each in fields if each["custom_id"] == "final"]
    assert (await mod.fill(form, final=shown, length=["monthly"])).response.embeds
    assert (
        private(await mod.slash("leaderboard", tab="season")).split("\n")[3]
        == before.split("\n")[3]
    )


async def test_one_board_has_the_season_its_past_and_the_nights(server):
    mod, role = organiser(server), server.guild.create_role("Champion")
    ann, bob = server.people("__Ann__", "Bob")
    for winner, loser in ((ann, bob), (bob, ann)):
        await mod.slash("season start", role=role)
        await ranked_night(server, mod, winner, loser)
        assert "· **300** · 1 night · you" in private(await winner.slash("leaderboard"))
        await end_season(server, mod)
        assert latest(server, "at the top of the table").attachments
        assert holders(server, role) == [winner.user.id]
    assert r"🥇 \_\_Ann\_\_ · **300**" in private(await bob.slash("leaderboard", season=1))
    assert "Won **1** of 2 nights" in private(await ann.slash("leaderboard"))
    assert labels(ann.ephemerals[-1]) == ["Season", "Nights", "Winnings", "Chips", "Share"]
    for label, words in (
        ("Season", "Champion of season 2: **Bob**"),
        ("Past seasons", "🏆 Bob"),
        ("1", r"🥇 \_\_Ann\_\_ · **300**"),
        ("Winnings", "Nobody yet"),
        ("Chips", "**1,000** · you"),
    ):
        await ann.press(label, ann.ephemerals[-1])
        assert words in text(ann.ephemerals[-1])
    await ann.press("Share", ann.ephemerals[-1])
    assert "Shared by" in text(server.table) and "· you" not in text(server.table)
    profile = private(await ann.slash("stats"))
    assert "🏆 Champion of season 1" in profile and "(provisional)" in profile


async def test_only_a_role_that_both_could_assign_is_offered(server):
    moderator, keeper, role = (
        server.moderator("Max"),
        organiser(server),
        server.guild.create_role("Champion"),
    )
    higher = server.guild.create_role("Higher", position=50)
    for who, offered in ((moderator, role), (keeper, higher)):
        assert "assign yourself" in private(await who.slash("season start", role=offered))
    await keeper.slash("season start", role=role)
    ann, bob = server.people("Ann", "Bob")
    await ranked_night(server, keeper, ann, bob)
    path = f"/guilds/{server.guild.id}/members/{ann.user.id}/roles/{role.id}"
    server.env.inject_error("PUT", path, status=403, code=50013)
    await end_season(server, keeper)
    assert any("I need Manage Roles" in text(each) for each in server.public)


async def test_leaving_a_knockout_asks_first(server):
    ann, bob = server.people("Ann", "Bob")
    await ann.slash("night start", format="knockout")
    await server.wait(0.5)
    scoreboard = server.table
    await bob.press("Join")
    await ann.press("Start")
    await server.wait(9)
    assert "you lose your match" in private(await bob.press("Leave", scoreboard))
    assert "Your hand" in text(bob.dm)
    await bob.press("Leave for good", bob.ephemerals[-1])
    await ann.slash("bet", amount="20")
    await server.wait(2)
    assert "**Ann** won the final" in text(latest(server, "is over"))


async def until(server, moment):
    await server.skip(
        datetime.fromisoformat(f"{moment}Z").timestamp() - server.env.now().timestamp()
    )
    await server.wait(2)


async def play_days(server, days, *best_first):
    await server.fix_puzzle("showdown")
    for _ in range(days):
        for nth, person in enumerate(best_first):
            await person.slash("daily", entry="40 " * (8 - nth) + "10 " * nth)
        await server.skip(DAY)


async def play_final(server, winner, loser):
    scoreboard = latest(server, "The final of")
    for person in (winner, loser):
        await person.press("Check in", scoreboard)
    await server.wait(91)
    for _ in range(200):
        if any("You are the champion" in text(each) for each in winner.dms):
            break
        await winner.slash("bet", amount="20")
        await loser.slash("bet", amount="10")
        await server.wait(1)
    await server.wait(2)


@pytest.mark.slow
async def test_three_months_from_one_command(server):
    """With a cheat in January, an outage over the end of February, and a no-show in March."""
    mod, role = organiser(server), server.guild.create_role("Champion")
    ann, bob, cy, dee = server.people("Ann", "Bob", "Cy", "Dee")
    await mod.slash(
        "season start", name="Cup", prize="A hat", role=role, final="sat 8pm", finalists=2
    )

    await play_days(server, 4, ann, bob, cy, dee)
    await ranked_night(server, mod, cy, dee)
    await until(server, "2026-02-01 00:01")
    assert "The top 2 play a live final" in text(latest(server, "(season 1): on to the final"))
    assert labels(latest(server, "The final of")) == ["Join", "Leave", "Host"]
    called = " ".join(
        each.content for each in server.public if "a place in the final" in text(each)
    )
    assert [f"<@{each.user.id}>" in called for each in (ann, bob, cy)] == [True, False, True]
    await until(server, "2026-02-07 20:00")
    await play_final(server, ann, cy)
    assert "**Ann** is the champion" in text(latest(server, "(season 1) is over"))
    assert holders(server, role) == [ann.user.id]
    assert "Dailies" in private(await mod.slash("admin matches", member=ann.member))
    await mod.slash("admin disqualify", member=ann.member, reason="A script", season="1")
    await server.wait(3)
    corrected = text(latest(server, "(season 1) is over"))
    assert "**Cy** is the champion" in corrected and "was corrected" in corrected
    assert "disqualified you from season 1" in text(ann.dm) and "A script" in text(ann.dm)
    assert holders(server, role) == [cy.user.id]

    await until(server, "2026-02-27 12:00")
    await play_days(server, 1, cy, bob, dee, ann)
    for nth, person in enumerate((dee, bob, ann, cy)):
        await person.slash("daily", entry="40 " * (8 - nth) + "10 " * nth)
    await until(server, "2026-03-08 09:00")
    await play_days(server, 3, ann, cy, dee, bob)
    await until(server, "2026-03-14 20:00")
    await play_final(server, dee, bob)
    assert holders(server, role) == [dee.user.id]

    await until(server, "2026-04-01 00:01")
    await until(server, "2026-04-04 20:00")
    assert "Next in the table: Dee and Bob" in text(latest(server, "The final of"))
    await play_final(server, cy, dee)
    assert holders(server, role) == [cy.user.id]

    await bob.slash("leaderboard", tab="season")
    await bob.press("Past seasons", bob.ephemerals[-1])
    lines = text(bob.ephemerals[-1]).splitlines()
    assert [each.rpartition("🏆 ")[2] for each in lines if "🏆" in each] == ["Cy", "Dee", "Cy"]
    rows = await rows_in(await mod.slash("admin export"))
    assert [row["name"] for row in rows if row["champion"] == "True"] == ["Cy", "Dee", "Cy"]
