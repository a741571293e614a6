"""Scenes of what a server does together: a night and the daily number."""

from bot.services.schedule.undelivered import GIVE_UP_SECONDS
from tests.chat.delivery.test_refused_posts import a_round_to_reveal, refuse_posts
from tests.chat.server import text


async def night(server, shoot):
    """Eight players. Gus has DMs closed, and Hal comes late."""
    people = server.people("Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal")
    ann, *_, gus, hal = people
    gus.close_dms()
    hosted = await ann.slash("night start", when="in 11m", games="smallest-number, duel", hands=1)
    await shoot("hosted", ann, hosted)
    await server.wait(1)
    for person in people[1:-1]:
        await person.press("Join", server.public[0])
    await server.wait(2)
    await shoot("sign-up", ann, server.public[0])
    await server.wait(60)
    await shoot("reminder", gus, server.public[-1])
    await ann.press("Start", server.public[0])
    await server.wait(2)
    await shoot("check-in", ann, ann.dm)
    for person in people[:-1]:
        await person.press("Check in", server.public[0])
    await server.wait(10)
    await shoot("warm-up", ann, ann.dm)
    await shoot("late", hal, await hal.press("Join", server.public[0]))
    await shoot("playing", ann, server.public[0])
    for _ in range(2):
        for person, pick in zip(people, "1123345", strict=False):
            await person.slash("pick", number=pick)
        await server.wait(4.5)
    await shoot("round-over", ann, next(each for each in ann.dms if "Table closed" in text(each)))
    await shoot("scoreboard", ann, server.public[0])
    await shoot("round-post", ann, server.public[-1])
    await shoot("host-menu", ann, await ann.press("Host", server.public[0]))
    await ann.run_night("Skip this round")
    await server.wait(2)
    await shoot("podium", ann, server.public[-1])


async def number(server, shoot):
    people = server.people("Ann", "Bob", "Cy", "Dee", "Eve", "Fay")
    ann = people[0]
    await server.fix_puzzle("number")
    await shoot("unpicked", ann, await ann.slash("daily"))
    for person, pick in zip(people, "112247", strict=True):
        await person.slash("daily", entry=pick)
    server.env.bot.sweeper.stop()  # Or it would wake all through the day.
    await server.wait(86_400)
    await server.restart()
    await server.wait(2)
    await shoot("reveal", ann, server.table)
    await shoot("how-close", ann, await ann.press("How close was I?"))
    await shoot("picked", ann, await ann.slash("daily", entry="3"))


async def mishaps(server, shoot):
    """Two namesakes, one without DMs, and what goes wrong for them."""
    mod, (sam, other) = server.moderator(), server.people("Sam", "Sam")
    other.close_dms()
    await server.start(sam, other, seats=2, hands=2, timer=900)
    for person, bet in ((sam, "50"), (other, "20")):
        await person.slash("bet", amount=bet)
    await server.wait(5)
    await shoot("namesakes", sam, sam.dm)
    await shoot("call", sam, sam.dms[-1])
    await shoot("board", sam, await sam.slash("leaderboard"))
    await shoot("question", sam, await sam.slash("play", game="duel"))
    await mod.host("End and refund")
    await shoot("which-hour", sam, await sam.slash("night start", when="tomorrow"))
    await mod.slash("night start", when="in 11m")
    await server.wait(1)
    await sam.press("Join")
    await server.wait(61)
    await sam.press("Check in", sam.dms[-1])
    await shoot("checked-in", sam, sam.dms[-1])
    await mod.run_night("Cancel the night")
    await server.wait(1)
    await shoot("cancelled", sam, sam.dms[-1])
    role = server.guild.create_role("Players")
    await mod.slash("admin gates", role=role)
    server.env.backend.delete_role(server.guild.id, role.id)
    await server.wait(1)
    await shoot("notice", mod, server.public[-1])
    await shoot("log", mod, await mod.slash("admin log"))


async def refused_posts(server, shoot):
    """The channel refuses one result for a moment, and the next for good."""
    mod = await a_round_to_reveal(server)
    refuse_posts(server, times=3)
    await mod.press("Reveal now")
    await server.wait(12)
    await mod.slash("round", game="two-thirds")
    await server.wait(1)
    await mod.slash("pick", number="30")
    refuse_posts(server, times=None)
    await mod.press("Reveal now")
    await server.wait(3)
    await server.skip(GIVE_UP_SECONDS)
    await server.wait(2)
    await shoot("log", mod, await mod.slash("admin log"))


SCENES = [night, number, mishaps, refused_posts]
