from tests.chat.server import private, text


async def test_a_round_that_closed_while_the_bot_was_down(server):
    ann, bob, cy, dee = server.people("Ann", "Bob", "__Cy__", "Dee")
    await server.fix_puzzle("number")
    for player, number in ((ann, "1"), (bob, "1"), (cy, "9"), (cy, "3")):
        assert f"secret entry\n**{number}**" in private(await player.slash("daily", entry=number))
    assert "1 to 1,000,000" in private(await dee.slash("daily", entry="0"))

    server.env.bot.sweeper.stop()
    await server.wait(86_400)
    await server.restart()
    await server.wait(2)
    (reveal,) = server.public
    assert r"**\_\_Cy\_\_** won 20 chips with **3**" in text(reveal)
    assert len(reveal.attachments) == 1
    assert "and won" in private(await cy.press("How close was I?"))
    assert "so did 1 other" in private(await ann.press("How close was I?"))
    assert "did not enter" in private(await dee.press("How close was I?"))
    assert "2 days" in private(await ann.slash("daily", entry="2"))


async def test_a_reveal_whose_picture_is_refused_is_sent_without_it(server):
    await server.fix_puzzle("number")
    for player, number in zip(server.people("Ann", "Bob"), "12", strict=True):
        await player.slash("daily", entry=number)
    await server.wait(1)
    path = f"/channels/{server.channel.id}/messages"
    server.env.inject_error("POST", path, status=403, code=400001)
    server.env.bot.sweeper.stop()
    await server.wait(86_400)
    await server.restart()
    await server.wait(1)
    (reveal,) = server.public
    assert ("**Ann** won" in text(reveal), reveal.attachments) == (True, [])
