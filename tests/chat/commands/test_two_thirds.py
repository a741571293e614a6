import re

from tests.chat.commands.test_nights import begin
from tests.chat.server import private, text


async def test_zero_is_a_move_when_pressed_typed_or_made_by_default(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await server.start(ann, bob, cy, game="two-thirds", seats=3, hands=1)
    await ann.press("0", ann.dm)
    assert "✅ You picked 0." in text(ann.dm)
    assert "✅ You picked 0." in private(await bob.slash("pick", number="0"))
    await server.wait(46)
    assert "all picked 0" in text(server.table)
    assert "Cy · picked 0 by default" in text(server.table)
    assert "picked 0" in text(await ann.hands())
    assert "A sound move" in private(await ann.slash("review"))


async def test_the_crowd_follows_the_last_hand_at_a_real_table(server):
    (ann,) = server.people("Ann")
    await server.start(ann, game="two-thirds", seats=3, hands=2, bots="crowd")
    picks = []
    for _ in range(2):
        await ann.press("0", ann.dm)
        picks.append(
            [*map(int, re.findall(r"Flock \d 🐑 (?:· )?picked (\d+)", text(server.table)))]
        )
        await server.wait(4.5)
    assert "Practice table" in text(server.table) and min(picks[0]) >= 19
    assert [abs(pick - 2 * sum(picks[0]) / 9) <= 4 for pick in picks[1]] == [True, True]


async def test_it_has_a_chart_and_can_be_a_nights_round(server):
    ann, bob = server.people("Ann", "Bob")
    shown = await ann.slash("strategy", game="two-thirds")
    assert "Always pick 0" in private(shown)
    assert "1: 33, 2: 22" in shown.response.attachments[0].description
    await begin(server, ann, bob, games="two-thirds", hands=1)
    for _ in range(2):
        await ann.press("0", ann.dm)
        await bob.press("50", bob.dm)
        await server.wait(5)
    assert "**Ann** won on points" in text(server.public[-1])
