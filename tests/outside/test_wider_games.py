"""Lists, a deck and watching seats, through the real services and screens."""

import pytest

from bot.services.records import exports
from engine import receipt
from engine.games import GAMES
from tests.chat.server import labels, private, text
from tests.engine.small_games import Stick, listed


@pytest.fixture(autouse=True)
def small_games():
    with listed(Stick):
        yield


async def exported(server):
    return await server.env.bot.runner.read(lambda tx: list(exports.hands(tx, None)))


async def checked_receipt(server, person):
    (file,) = (await person.fair_deal()).response.attachments
    written = receipt.parse(server.env.backend.cdn.get(file.url))
    receipt.check(written)
    return written["hands"][0]


async def test_a_list_is_typed_or_pressed_and_stays_a_list(server, monkeypatch):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="castles", options="troops=6 worth=1,2,3", seats=2, hands=1)
    assert "✅ You sent `0 3 3`." in private(await ann.slash("pick", number="0, 3, 3"))
    assert "adds up to 9: take 3 away" in private(await ann.slash("pick", number="3-3-3"))
    assert "0 3 3" not in text(server.table) + text(bob.dm)
    await server.restart()
    await bob.press("Even split", bob.dm)
    assert "Ann · sent `0 3 3` · **+4**" in text(server.table)
    assert (await checked_receipt(server, ann))["moves"] == [{"0": [0, 3, 3], "1": [2, 2, 2]}]
    (hand,) = await exported(server)
    assert [seat["moves"] for seat in hand["seats"]] == [[[0, 3, 3]], [[2, 2, 2]]]
    with monkeypatch.context() as patch:
        patch.setattr(GAMES["castles"], "rules_version", 2)
        assert await exported(server) == [hand]


async def test_cards_come_out_one_by_one_and_a_seat_that_is_out_watches(server):
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="stick", seats=2, hands=1)
    await ann.press("Keep", ann.dm)
    shown = []
    for _ in range(8):
        await bob.press("Wait", bob.dm)
        (line,) = [line for line in text(server.table).splitlines() if line.startswith("Turned")]
        assert line in text(ann.dm) and "Keep" not in labels(ann.dm)
        shown.append(line)
    assert "you can watch" in private(await ann.slash("pick", number="wait"))
    await bob.press("Keep", bob.dm)
    deck = (await checked_receipt(server, ann))["deal"]["deck"]
    assert shown == [f"Turned: {' '.join(map(str, deck[:n]))}." for n in range(2, 10)]
    assert f"Bob · kept {deck[8]} ·" in text(server.table)
    (hand,) = await exported(server)
    assert [seat["moves"] for seat in hand["seats"]] == [["1"], ["0"] * 8 + ["1"]]
