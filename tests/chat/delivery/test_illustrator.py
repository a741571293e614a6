from tests.chat.server import text


def uploads(server):
    return [
        each
        for each in server.env.http_requests
        if isinstance(each.json, dict) and each.json.get("attachments")
    ]


async def test_the_words_go_first_and_the_picture_is_uploaded_once_for_each_message(server):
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
        assert message.embeds[0].image.url.endswith(picture.filename)
    assert ["components" in each.json for each in uploads(server)] == [False] * 3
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


async def test_pictures_are_dropped_while_many_tables_reveal_at_once(server):
    people = server.people(*"ABCDEFGHIJ")
    for person in people:
        await server.start(person)
    for person in people:
        await person.press("40", person.dm)
    assert all("Hand 1 revealed" in text(each.dm) for each in people)
    assert [bool(each.dm.attachments) for each in people] == [True] * 8 + [False] * 2
    await server.wait(4.5)
    await people[-1].press("40", people[-1].dm)
    assert people[-1].dm.attachments
