import pytest

from tests.chat.server import private, text

GAME = "split-or-steal"


def rows(message):
    return [[(each.label, not each.disabled) for each in r.children] for r in message.components]


@pytest.mark.parametrize("where", ["dm", "here"])
async def test_promises_are_shown_to_all_and_the_reveal_names_the_liar(server, where):
    ann, bob, cy = people = server.people("Ann", "Bob", "Cy")
    await server.start(*people, game=GAME, seats=3, where=where)

    async def press(person, label):
        return await person.press(label, person.dm if where == "dm" else server.table)

    def own(person):
        return text(person.screen if where == "dm" else person.ephemerals[-1])

    await press(ann, "Promise to split")
    await press(bob, "Promise to steal")
    assert "Promised to" not in text(server.table)
    assert "✅ You promised to steal." in own(bob)
    await cy.slash("pick", number="promise to split")
    await server.wait(1)
    assert "Promised to **split**: Ann, Cy\n💰 Promised to **steal**: Bob" in text(server.table)
    assert ("Promised to **split**: you, Cy\n💰" in own(ann)) == (where == "dm")
    await press(ann, "💰 Steal")
    assert "✅ You chose to steal." in own(ann)
    assert "chose" not in text(server.table) + own(bob)
    await press(bob, "🤝 Split")
    await cy.slash("pick", number="split")
    shown = text(server.table)
    assert "**Ann** stole alone, and takes the pot.\n🤥 **Ann** and **Bob** lied." in shown
    assert "Ann said split, but stole" in shown and "**+20**" in shown


async def test_a_double_tap_on_a_promise_chooses_nothing(server):
    (ann,) = server.people("Ann")
    await server.start(ann, game=GAME)
    before = rows(ann.dm)
    await ann.press("Promise to steal", ann.dm)
    # A chat is anchored at its foot, so the second tap falls on the same row from the bottom.
    assert before[-2] == [("Promise to split", True), ("Promise to steal", True)]
    assert rows(ann.dm)[-2] == [("Promise to split", False), ("Promise to steal", False)]
    assert rows(ann.dm)[-3] == [("🤝 Split", True), ("💰 Steal", True)]
    assert "not a move" in private(await ann.slash("pick", number="promise to steal"))
    assert "revealed" not in text(server.table)


async def test_running_out_of_time_makes_nobody_a_liar(server):
    ann, bob, cy = people = server.people("Ann", "Bob", "Cy")
    await server.start(*people, game=GAME, seats=3, timer=20)
    await bob.press("Promise to steal", bob.dm)
    await cy.press("Promise to split", cy.dm)
    await server.wait(21)
    assert "No promise: Ann" in text(server.table)
    await ann.press("💰 Steal", ann.dm)
    await cy.press("🤝 Split", cy.dm)
    await server.wait(21)
    shown = text(server.table)
    assert "Nobody lied." in shown and "Betrayal" not in shown
    assert "Ann made no promise, chose to steal **+20**" in shown
    assert "Bob promised to steal, chose to split by default" in shown
