"""Plans by buttons and by one typed line, at a table and in a round."""

import pytest

from tests.chat.server import labels, private, text

TEN_CASTLES = "troops=100 worth=1,2,3,4,5,6,7,8,9,10"


async def press_each(person, editor, *presses):
    for label in presses:
        editor = (await person.press(label, editor)).response.message
    return editor


async def open_editor(person, message=None):
    opened = await person.press("Make a plan", message)
    assert opened.response.ephemeral
    return opened.response.message


def prefilled(shown):
    (label,) = shown.modal["components"]
    return label["component"]["value"]


def public_parts(server):
    buttons = [b for m in server.public for row in m.components for b in row.children]
    return " ".join([*map(text, server.public), *(each.custom_id or "" for each in buttons)])


@pytest.mark.parametrize("where", ["dm", "here"])
async def test_a_plan_is_made_by_buttons_and_the_next_starts_from_it(server, where):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="castles", seats=2, hands=2, where=where)
    editor = await open_editor(ann, ann.dm if where == "dm" else None)
    editor = await press_each(ann, editor, "0", "5", "5")
    assert "**2** left to place" in text(editor)
    assert "adds up to 18: place 2 more" in private(await ann.press("Send", editor))
    await server.restart()
    editor = await press_each(ann, editor, "E", "6")
    await bob.slash("pick", number="even")
    assert "0 5 5" not in public_parts(server) + text(bob.ephemerals[-1])
    await ann.press("Send", editor)
    shown = "Ann sent `0 5 5 4 6` **+9**" if where == "dm" else "🏆Ann `0 5 5 4 6`"
    assert shown in text(server.table)
    await server.wait(10)
    moves = await hand_of(ann) if where == "dm" else server.table
    assert prefilled(await ann.press("Other…", moves)) == "0 5 5 4 6"
    editor = await open_editor(ann, moves)
    assert labels(editor)[-3:] == ["Last plan", "Even split", "By points"]
    assert "You sent `0 5 5 4 6`" in text(await press_each(ann, editor, "Send"))


async def hand_of(person):
    return (await person.press("My hand")).response.message


async def test_a_wrong_total_leaves_the_earlier_plan_and_can_be_mended(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="castles", seats=2, hands=1, where="here")
    await ann.slash("pick", number="0-5-5-5-5")
    form = await ann.press("Other…")
    assert prefilled(form) == "0 5 5 5 5"
    refused = await ann.fill(form, move="1, 3, 4, 5, 9")
    assert "adds up to 22: take 2 away" in private(refused)
    assert prefilled(await ann.press("Type it", refused.response.message)) == "1 3 4 5 9"
    assert "it takes 5" in private(await ann.fill(await ann.press("Other…"), move="10 10"))
    await bob.press("Even split")
    assert "Ann · sent `0 5 5 5 5` · **+13**" in text(server.table)
    assert "hand is over" in private(await ann.press("7", refused.response.message))


async def test_a_round_takes_plans_and_says_what_would_have_done_better(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await ann.slash("round", game="castles", options=TEN_CASTLES)
    await server.wait(1)
    sent = await press_each(ann, await open_editor(ann), "0", "D", "F", "20", "Send")
    assert "`0 10 10 10 10 20 10 10 10 10`" in text(sent)
    form = await bob.press("Enter")
    assert prefilled(form) == " ".join(["10"] * 10)
    await bob.fill(form, number="1/1/1/1/1/19/19/19/19/19")
    refused = await bob.fill(await bob.press("Enter"), number="9 " * 10)
    assert "place 10 more" in private(refused) and "**10** left" in private(refused)
    await cy.slash("pick", number="even")
    await server.wait(4)
    assert "19" not in public_parts(server).split()
    await ann.press("Reveal now")
    await server.wait(2)
    assert "Bob · **100**" in text(server.table) and "J\u00a0**10**" in text(server.table)
    assert "Moving 1 troop from castle" in private(await cy.press("My result"))
    await cy.press("Again")
    await server.wait(1)
    assert prefilled(await bob.press("Enter")) == "1 1 1 1 1 19 19 19 19 19"


@pytest.mark.parametrize("troops", [2, 41, 100])
async def test_the_longest_list_fits_discords_limits(server, troops):
    (ann,) = server.people("Ann")
    await ann.slash("round", game="castles", options=f"troops={troops} worth={'100,' * 12}100")
    await server.wait(1)
    refused = await ann.fill(await ann.press("Enter"), number=f"{troops} " * 13)
    editor = await press_each(ann, refused.response.message, *"EGIKM")
    ids = [button.custom_id for row in editor.components for button in row.children]
    assert len(set(ids)) == len(ids) <= 25 and max(map(len, ids)) <= 100
    assert "▶️ `M`" in text(editor)
