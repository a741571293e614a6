import pytest

from engine import receipt
from engine.games import GAMES
from tests.chat.server import hand_in, labels, private, text


@pytest.mark.parametrize("game", GAMES)
async def test_a_game_is_played_to_its_end_by_buttons_alone(server, game):
    (ann,) = server.people("Ann")
    assert GAMES[game].title in private(await ann.slash("rules", game=game))
    await server.start(ann, game=game, hands=2)
    for _ in range(30):
        if "Play again" in labels(ann.dm):
            break
        if "a shoot-out!" in text(ann.dm) or "The bots play on" in text(ann.dm):
            await server.wait(3)
            continue
        drops = [label for label in labels(ann.dm) if label.startswith("Drop")]
        await ann.press([*drops, *labels(ann.dm)][0], ann.dm)
        if drops:
            await server.wait(4.5)
    assert "Hand 2 revealed" in text(server.table)
    assert "Hand 2" in text(await ann.hands())
    assert "Luck: " in private(await ann.press("Review", ann.dm))
    (file,) = (await ann.fair_deal()).response.attachments
    written = receipt.parse(server.env.backend.cdn.get(file.url))
    receipt.check(written)
    assert len(written["hands"]) == 2


async def test_a_turn_shows_the_pot_the_price_and_only_legal_moves(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="Min-raise")
    hands = [hand_in(ann.dm), hand_in(bob.dm)]
    assert labels(ann.dm) == ["Fold", "Min-raise to 20", "Rules", "Host", "Table"]
    assert ("Waiting for Ann" in text(bob.dm), labels(bob.dm)) == (
        True,
        ["Rules", "Leave", "Table"],
    )
    assert "`fold` or `min-raise`" in private(await ann.slash("bet", amount="limp"))
    await ann.slash("bet", amount="20")
    for shown in ("Your turn", "Ann raised to 20", "The pot is **30**. A call costs **10**."):
        assert shown in text(bob.dm)
    assert labels(bob.dm)[:3] == ["Fold", "Call (+10)", "Raise to 60"]
    await bob.press("Fold", bob.dm)
    assert "**Ann** wins 10: **Bob** folded." in text(server.table)
    await ann.hands()
    assert hands[1] not in "".join(map(text, [server.table, *ann.dms, *ann.ephemerals]))


async def test_the_price_ticks_for_all_and_a_drop_waits_for_its_rung(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="clock")
    await ann.press("Ready", ann.dm)
    await bob.fill(await bob.press("Other…", bob.dm), move="80")
    await server.wait(9)
    table = server.table
    assert "The price is **30**" in text(bob.dm) and "The price is **30**" in text(table)
    before = text(bob.dm)
    await ann.press("Drop at 30", ann.dm)
    assert (text(bob.dm), server.table.edited_at) == (before, table.edited_at)
    await server.restart()
    await server.wait(3.5)
    assert text(bob.dm) == before
    await server.wait(1)
    assert "**Bob** wins 30: **Ann** dropped first, and pays that price." in text(server.table)
    assert "drop at 80" not in text(server.table) + text(ann.dm)


async def test_presets_are_offered(server):
    (ann,) = server.people("Ann")
    offered = {
        each["value"] for each in await ann.member.autocomplete(server.channel, "play", "game", "")
    }
    assert offered >= {*GAMES, "Limp or fold", "Min-raise", "Two streets", "Flush threat"}
