from bot.chat.painter import BARRED_SECONDS
from tests.chat.server import text

TOKEN_LIFE = 15 * 60


async def outlive_the_tokens(server):
    server.env.bot.sweeper.stop()
    await server.wait(TOKEN_LIFE)


async def test_without_a_token_who_has_moved_is_dropped_but_never_the_reveal(server):
    people = server.people(*"ABCDEF")
    await server.start(*people, timer=3_600)
    await outlive_the_tokens(server)
    for each in people[:-1]:
        await each.press("20", each.dm)
    assert text(server.table).count("✅") == 2
    await people[-1].press("20", people[-1].dm)
    assert "Hand 1 revealed" in text(server.table)


async def test_a_channel_that_bars_the_bot_is_tried_again_later(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, timer=3_600)
    await outlive_the_tokens(server)
    path = f"/channels/{server.channel.id}/messages/{server.table.id}"
    server.env.inject_error("PATCH", path, status=403, code=50013, times=1)
    await bob.press("20", bob.dm)
    assert "I cannot update the table" in text(ann.dm)
    await server.wait(BARRED_SECONDS)
    await ann.press("20", ann.dm)
    assert "Hand 1 revealed" in text(server.table)
    assert "I cannot update the table" not in text(ann.dm)
