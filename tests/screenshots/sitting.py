"""Three friends, from `/help` to their third game."""


async def sitting(server, shoot):
    ann, bob, cy = people = server.people("Ann", "Bob", "Cy")
    await shoot("help", ann, await ann.slash("help"))
    await shoot("organisers", ann, await ann.press("For organisers", ann.ephemerals[-1]))
    await server.start(ann, bob, cy, game="smallest-number", hands=1, where="here")
    for person, number in zip(people, "122", strict=True):
        await person.slash("pick", number=number)
    await server.wait(1)
    ended = server.table
    await shoot("choice", bob, await bob.press("Next game", ended))
    await bob.press("Castles", bob.ephemerals[-1])
    await server.wait(1)
    await shoot("invited", ann, None)
    for person in (ann, cy):
        await person.press("Next game", ended)
    await bob.press("Start")
    for _ in range(5):
        for person, plan in zip(people, ("4 4 4 4 4", "0 0 6 7 7", "20 0 0 0 0"), strict=True):
            await person.slash("pick", number=plan)
        await server.wait(6)
    await shoot("score", cy, server.table)
    await shoot("third", cy, await cy.press("Next game"))


SCENES = [sitting]
