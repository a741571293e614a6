"""Scenes in the cave."""

from tests.chat.commands.test_cave import deep_cave


async def cave(server, shoot):
    """Twelve in the room, who leave in threes, and then one who watches the bots by DM."""
    names = "Ann Bob Cy Dominique Eve Flo Gus Hal Ida Maximiliano Kim Lu"
    people = server.people(*names.split())
    await deep_cave(server, *people, seats=12, where="here")
    for step in range(5):
        for nth, person in enumerate(people[2 * step :]):
            await person.press("Go home" if nth < 2 else "Go deeper")
        if step == 2:
            await shoot("room", people[0], None)
    for _ in range(8):
        for person in people[10:]:
            await person.slash("pick", number="deeper")
    await server.wait(1)
    await shoot("reveal", people[0], server.table)
    await shoot("review", people[8], await people[8].slash("review"))
    (zoe,) = server.people("Zoe")
    await deep_cave(server, zoe, seats=4, bots="reckless,timid")
    await shoot("inside", zoe, zoe.dm)
    await zoe.press("Go home", zoe.dm)
    await server.wait(3)
    await shoot("watching", zoe, zoe.dm)
    await server.wait(30)
    await shoot("closed", zoe, zoe.dm)
    await shoot("strategy", zoe, await zoe.slash("strategy", game="cave"))


SCENES = [cave]
