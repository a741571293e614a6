from tests.chat.server import private, text


async def test_a_season_from_queue_to_champion_with_its_close_due_in_an_outage(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await server.moderator().slash("season start", length="weekly", minimum=1)
    for person in (ann, bob):
        assert "In the queue" in private(await person.slash("season queue", game="sealed-poker"))
    await server.wait(17)
    assert "Ranked match" in text(ann.dm)
    for hand in range(20):
        for person in (ann, bob) if hand else ():
            await person.press("Next hand", person.dm)
        await ann.press("20", ann.dm)
        await bob.press("Ante 10", bob.dm)
    await server.wait(2)
    assert "Ann · +200 · **100** points" in text(server.public[-1])

    for person in (bob, cy):
        await person.slash("season queue")
    await server.wait(17)
    await bob.slash("table leave")
    await cy.press("20", cy.dm)
    await server.wait(2)
    table = private(await bob.slash("season standings"))
    assert max(table.index("Ann"), table.index("Cy")) < table.index("Bob")
    assert "provisional" in private(await ann.slash("season me"))
    assert "**1,000** chips" in private(await ann.slash("balance"))

    server.env.bot.sweeper.stop()
    await server.wait(7 * 86_400)
    await server.restart()
    await server.wait(2)
    (result,) = [each for each in server.public if each.attachments]
    assert "Ann" in text(result)
    assert "Ann" in private(await cy.slash("season archive"))
    assert "Ann" not in private(await cy.slash("season standings"))
