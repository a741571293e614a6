"""Scenes of castles: the editor, a full table's reveal, the coach, and a round."""

import random

from engine.games.castles import Castles
from engine.moves import written

NAMES = ["Ann", "Bob", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kim", "Maximiliana"]


async def castles(server, shoot):
    (ann, *others), draws = server.people(*NAMES), random.Random(0)
    await server.start(ann, *others, game="castles", hands=2, where="here")
    await shoot("table", ann, server.table)
    editor = (await ann.press("Make a plan")).response.message
    for label in ("0", "5", "5", "5"):
        await ann.press(label, editor)
    await shoot("editor", ann, ann.ephemerals[-1])
    await ann.press("5", editor)
    await ann.press("Send", editor)
    for person in others:
        await person.slash("pick", number=written(Castles().entry.space.sample(draws.random())))
    await server.wait(2)
    await shoot("reveal", ann, server.table)
    menu = (await ann.press("Menu")).response.message
    await shoot("review", ann, await ann.press("Review", menu))
    await shoot("strategy", ann, await ann.slash("strategy", game="castles"))


async def castles_round(server, shoot):
    (ann, *others), draws = server.people(*NAMES), random.Random(0)
    game = Castles(troops=100, worth=tuple(range(1, 14)))
    await ann.slash("round", game="castles", options=f"troops=100 worth={written(game.worth)}")
    await server.wait(1)
    await shoot("card", ann, server.table)
    await shoot("refused", ann, await ann.fill(await ann.press("Enter"), number="8 " * 13))
    for person in (ann, *others):
        await person.slash("pick", number=written(game.entry.space.sample(draws.random())))
    await ann.press("Reveal now")
    await server.wait(2)
    await shoot("result", ann, server.table)
    await shoot("mine", ann, await ann.press("My result"))


SCENES = [castles, castles_round]
