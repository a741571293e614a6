import pytest

from engine.circuit.stages import STAGES
from tests.chat.server import labels, private, text


async def press_through(person, presses):
    for label in presses:
        await person.server.wait(1)
        await person.press(label, person.ephemerals[-1])
    return text(person.ephemerals[-1])


async def play_solo(person):
    await person.press("Play solo", (await person.slash("help")).response.message)
    return text(person.ephemerals[-1])


async def test_play_solo_deals_a_card_in_one_press_and_leads_up_the_circuit(server):
    (ann,) = server.people("Ann")
    first = await play_solo(ann)
    for said in ("Rival 1: Plod", "A bet that is outbid is lost", "a secret card", "Your hand"):
        assert said in first
    end = await press_through(ann, ["20", *["All-in 70"] * 11])
    assert "**★★★** Your choices took 100%" in end and "**The leak:**" in end
    assert "Review" not in labels(ann.ephemerals[-1])
    await ann.press("Next rival", ann.ephemerals[-1])
    assert "Rival 2: Blaze" in text(ann.ephemerals[-1])
    await ann.slash("table leave")
    await server.restart()
    assert "Rival 2: Blaze" in await play_solo(ann)
    assert (server.public, ann.dms) == ([], [])
    assert "**1,000** chips" in private(await ann.slash("balance"))


async def test_a_worse_try_names_the_slip_and_loses_no_star(server):
    (ann,) = server.people("Ann")
    await ann.slash("learn", lesson="Plod")
    assert "**★★☆** Your choices took 86%" in await press_through(ann, [*["All-in 70"] * 11, "20"])
    await ann.press("Try again", ann.ephemerals[-1])
    end = await press_through(ann, ["20"] * 12)
    assert "☆☆☆" in end and "Had you bet 70, you would expect 60.0 chips more." in end
    listed = private(await ann.press("All rivals", ann.ephemerals[-1]))
    assert "★★☆ **Plod" in listed and "2 of 72 stars" in listed


async def test_the_pages_reach_every_rival(server):
    (ann,) = server.people("Ann")
    page, names = (await ann.slash("learn")).response.message, []
    for turn in range(4):
        if turn:
            await ann.press("Harder ▶", page)
        page = ann.ephemerals[-1]
        names += labels(page)[:-2]
    assert len(set(names)) == len(STAGES) and names[-1] == "Finn"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("beat-the-maniac", "Blaze"),
        ("Beat the rock", "Pebble"),
        ("halve-your-way-down", "Flock"),
        ("feel-a-collusion", "Wink"),
        ("defend-the-big-blind", "Rex"),
        ("bluff-five-for-four", "Bray"),
        ("the-flush-threat", "Page"),
        ("finn", "Rival 24"),
        ("nobody", "Plod, Blaze"),
    ],
)
async def test_a_rival_is_known_by_name_or_by_key(server, typed, said):
    (ann,) = server.people("Ann")
    assert said in private(await ann.slash("learn", lesson=typed))
