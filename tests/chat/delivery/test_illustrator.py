import pytest

from bot.chat.delivery.strain import LAG_SECONDS, Shed
from tests.chat.delivery.test_strain import lag
from tests.chat.server import text


def uploads(server):
    return [
        each
        for each in server.env.http_requests
        if isinstance(each.json, dict) and each.json.get("attachments")
    ]


async def test_a_picture_is_uploaded_once_for_each_message_with_its_words_and_buttons(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, seats=2)
    await ann.press("40", ann.dm)
    await bob.press("20", bob.dm)
    await server.wait(4.5)
    await ann.press("70", ann.dm)
    for message in (server.table, ann.dm, bob.dm):
        (picture,) = message.attachments
        assert picture.description.startswith("Hand 1 of 10.")
        assert "Hand 2 of 10" in text(message)
        reveal, turn = message.embeds  # Or the last hand's cards would stand beside the buttons.
        assert reveal.image.url.endswith(picture.filename)
        assert turn.fields[0].name == "Hand 2 of 10"
    assert ["components" in each.json for each in uploads(server)] == [True] * 3
    await bob.press("20", bob.dm)
    assert [each.description[:6] for each in ann.dm.attachments] == ["Hand 2"]


async def test_a_server_can_turn_pictures_off(server):
    (ann,) = server.people("Ann")
    await server.start(ann)
    await ann.press("40", ann.dm)
    await server.moderator().slash("admin settings", pictures=False)
    await server.wait(4.5)
    await ann.press("40", ann.dm)
    assert "Hand 2 revealed" in text(ann.dm)
    assert ann.dm.attachments == server.table.attachments == []


async def test_many_tables_that_reveal_at_once_all_get_their_pictures(server):
    people = server.people(*"ABCDEFGHIJ")
    for person in people:
        await server.start(person)
    for person in people:
        await person.press("40", person.dm)
    assert all("Hand 1 revealed" in text(each.dm) and each.dm.attachments for each in people)


async def test_under_strain_a_reveal_goes_without_its_picture(server):
    (ann,) = server.people("Ann")
    await server.start(ann)
    await ann.press("40", ann.dm)
    lag(server.env.bot.strain, LAG_SECONDS[Shed.PICTURES] * 1.5)
    await ann.press("40", ann.dm)
    assert "Hand 2 revealed" in text(ann.dm)
    assert (ann.dm.attachments, ann.dm.embeds[0].image.url) == ([], None)


@pytest.mark.parametrize(("status", "code"), [(403, 400001), (403, 50013), (400, 20009), (408, 0)])
async def test_a_picture_that_is_refused_costs_no_words(server, status, code):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, seats=2)
    await ann.press("40", ann.dm)
    server.env.inject_error("PATCH", "*", status=status, code=code, times=3)
    await bob.press("20", bob.dm)
    await server.wait(1)
    assert all("Hand 1 revealed" in text(each) for each in (server.table, ann.dm, bob.dm))
