"""Scenes of what a server does together: a night, a season and the daily number."""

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
    await ann.slash("night skip")
    await server.wait(2)
    await shoot("podium", ann, server.public[-1])


async def season(server, shoot):
    mod, (ann, bob) = server.moderator(), server.people("Ann", "Bob")
    await shoot("start", mod, await mod.slash("season start", length="weekly", minimum=1))
    await server.wait(1)
    await shoot("opening", ann, server.public[0])
    await shoot("queue", ann, await ann.slash("season queue", game="sealed-poker"))
    await bob.slash("season queue")
    await server.wait(17)
    await shoot("match", ann, ann.dm)
    for _ in range(20):
        await ann.slash("bet", amount="20")
        await bob.slash("bet", amount="10")
        await server.wait(4.5)
    await shoot("result", ann, server.public[-1])
    for command in ("standings", "me", "matches"):
        await shoot(command, ann, await ann.slash(f"season {command}"))
    await shoot("end", mod, await mod.slash("season end"))
    await mod.press("End the season", mod.ephemerals[-1])
    await server.wait(2)
    await shoot("podium", ann, server.public[-1])
    await shoot("archive", ann, await ann.slash("season archive"))


async def number(server, shoot):
    people = server.people("Ann", "Bob", "Cy", "Dee", "Eve", "Fay")
    ann = people[0]
    await shoot("unpicked", ann, await ann.slash("number"))
    for person, pick in zip(people, "112247", strict=True):
        await person.slash("number", number=pick)
    server.env.bot.sweeper.stop()  # Or it would wake all through the day.
    await server.wait(86_400)
    await server.restart()
    await server.wait(2)
    await shoot("reveal", ann, server.table)
    await shoot("how-close", ann, await ann.press("How close was I?"))
    await shoot("picked", ann, await ann.slash("number", number="3"))


SCENES = [night, season, number]
