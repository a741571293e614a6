"""Nobody loses a seat in a live hand without being asked."""

import pytest

from tests.chat.server import labels, private, text


async def by_join(server, ann):
    await server.people("Cat")[0].slash("play", game="duel")
    return await ann.press("Join")


async def by_play(server, ann):
    return await ann.slash("play", game="duel", hands=3, timer=20, options="ante=5")


async def by_learn(server, ann):
    return await ann.slash("learn", lesson="feel-a-collusion")


async def by_rematch(server, ann):
    return await ann.press("Play again", ann.dms[0])


@pytest.mark.parametrize(
    ("ask", "then"),
    [
        (by_join, "You are in the lobby"),
        (by_play, "3 hands · 20 seconds a move"),
        (by_learn, "Rival 6: Wink"),
        (by_rematch, "You are in the lobby"),
    ],
)
async def test_the_question_names_the_cost_and_then_does_what_was_asked(server, ask, then):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, hands=1)
    await ann.press("40", ann.dm)
    await server.start(bob, ann)
    live = server.table
    question = await ask(server, ann)
    assert "default moves, with up to 100 chips at stake" in private(question)
    assert "Your hand" in private(await ann.press("Stay", question.response.message))
    assert "40" in labels(ann.dm)
    answer = await ann.press("Leave it and go on", question.response.message)
    assert then in text(answer.response or ann.ephemerals[-2])
    assert "· left" in text(next(each for each in server.public if each.id == live.id))
