"""Scenes of a season: setting it up, its board, its final, and a dispute."""

from tests.chat.commands.test_organising import organiser
from tests.chat.commands.test_seasons import end_season, latest, play_days, play_final, until
from tests.chat.commands.test_standing import ranked_night
from tests.screenshots.competition import NAMES

TABS = "Season", "Nights", "Winnings", "Chips"


async def _each_tab(shoot, person):
    await shoot("opened", person, await person.slash("leaderboard"))
    for label in TABS:
        await person.press(label, person.ephemerals[-1])
        await shoot(label.lower(), person, person.ephemerals[-1])


async def new_board(server, shoot):
    await _each_tab(shoot, *server.people("Ann"))


async def busy_board(server, shoot):
    """A season that nobody set up, and the one after it."""
    mod, people = organiser(server), server.people(*NAMES)
    ann, bob, *_, kit = people
    await server.start(ann, kit, seats=2, hands=1)
    for person, bet in ((ann, "20"), (kit, "10")):
        await person.slash("bet", amount=bet)
    await server.wait(5)
    await play_days(server, 2, *people[:8])
    await ranked_night(server, mod, people[-2], bob)
    await shoot("end", mod, await mod.slash("season end"))
    await end_season(server, mod)
    await shoot("champion", ann, latest(server, "at the top of the table"))
    await play_days(server, 1, *people[:8])
    await play_days(server, 1, *people[:2:-1])
    await ranked_night(server, mod, bob, ann)
    await _each_tab(shoot, kit)
    await kit.slash("leaderboard")
    await kit.press("Share", kit.ephemerals[-1])
    await shoot("shared", ann, server.table)
    await kit.press("Past seasons", kit.ephemerals[-1])
    await shoot("archive", kit, kit.ephemerals[-1])
    await shoot("past", kit, await kit.slash("leaderboard", season=1))


async def cup(server, shoot):
    """A month with a prize and a final, whose winner turns out to have cheated."""
    mod, role = organiser(server), server.guild.create_role("Champion")
    ann, bob, cy, dee = people = server.people(*NAMES[:4])
    form = await mod.slash("season start")
    await shoot("form", mod, form)
    answers = {"name": "Friday Cup", "prize": "A hat", "role": [str(role.id)]}
    await shoot("offer", mod, await mod.fill(form, length=["monthly"], **answers))
    form = await mod.press("Add a final", mod.ephemerals[-1])
    await shoot("final-form", mod, form)
    await mod.fill(form, final="sat 8pm", finalists="2")
    await server.wait(1)
    await shoot("announcement", ann, server.table)
    await play_days(server, 3, *people)
    await ranked_night(server, mod, bob, ann)
    await until(server, "2026-02-01 00:01")
    await shoot("table-closed", ann, latest(server, "on to the final"))
    await shoot("invitation", ann, latest(server, "a place in the final"))
    await shoot("sign-up", ann, latest(server, "The final of"))
    await shoot("reserve", cy, await cy.press("Join", latest(server, "The final of")))
    await until(server, "2026-02-07 20:00")
    await play_final(server, bob, ann)
    await shoot("channel", dee, None)
    await shoot("champion", ann, latest(server, "(season 1) is over"))
    await shoot("stats", bob, await bob.slash("stats"))
    await shoot("matches", mod, await mod.slash("admin matches", member=bob.member))
    struck = await mod.slash("admin disqualify", member=bob.member, reason="A script", season="1")
    await shoot("disqualify", mod, struck)
    await server.wait(3)
    await shoot("told", bob, bob.dm)
    await shoot("corrected", ann, latest(server, "(season 1) is over"))


async def void(server, shoot):
    mod, (ann, bob) = organiser(server), server.people("Ann", "Bob")
    await ranked_night(server, mod, ann, bob)
    await shoot(
        "answer", mod, await mod.slash("admin void", what="night 1 round 1", reason="A fix")
    )
    await server.wait(3)
    await shoot("told", ann, ann.dm)
    await shoot("corrected", ann, None)
    await shoot("log", mod, await mod.slash("admin log"))


SCENES = [new_board, busy_board, cup, void]
