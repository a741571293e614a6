"""The cave among friends: its pace, its watchers and its secrets."""

import pytest
from sqlalchemy import select

from bot.services.play.dealer import WATCH_SECONDS
from bot.storage.schema import hands
from engine import receipt
from engine.chance import Chance
from engine.games.cave import Cave, path
from tests.chat.commands.test_nights import begin, scoreboard
from tests.chat.server import labels, private, text


async def deep_cave(server, *people, **terms):
    """Starts tables until a deal is safe for five cards, and returns that deck."""
    runner = server.env.bot.runner
    while True:
        await server.start(*people, game="cave", hands=1, **terms)
        deck = await runner.read(latest_deck, terms["seats"])
        dangers = [card for card in deck[:5] if isinstance(card, str)]
        if isinstance(deck[0], int) and len(dangers) == len(set(dangers)) > 0:
            return deck
        for person in people:
            await person.slash("table leave")


def latest_deck(tx, seats):
    seed = tx.run(select(hands.c.seed).order_by(hands.c.id.desc())).scalar()
    return Cave().deal(seats, Chance(seed)).deck.cards


async def test_a_step_closes_when_all_inside_have_pressed_and_the_rest_watch(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    deck = await deep_cave(server, ann, bob, cy, seats=3)
    before = text(bob.dm)
    await ann.press("Go home", ann.dm)
    assert text(bob.dm) == before and "home" not in text(server.table).lower()
    await bob.press("Go deeper", bob.dm)
    await cy.slash("pick", number="Deeper!")
    assert "Go home" not in labels(ann.dm)
    assert "you can watch" in private(await ann.slash("pick", number="deeper"))
    for turned in (2, 3, 4):
        for message in (ann.dm, bob.dm, server.table):
            assert path(deck[:turned]) in text(message).splitlines()
        await bob.press("Go deeper", bob.dm)
        await cy.slash("pick", number="deeper")
    assert "risk of disaster: another" in text(ann.dm)
    sent = len(ann.dms)
    await bob.press("Go home", bob.dm)
    await server.wait(35)
    assert len(ann.dms) == sent and "time runs out in about" in text(cy.dms[-1])
    await server.wait(12)
    (lapsed,) = [line for line in text(server.table).splitlines() if "by default" in line]
    assert "Cy · banked" in lapsed
    (file,) = (await ann.fair_deal()).response.attachments
    written = receipt.parse(server.env.backend.cdn.get(file.url))
    receipt.check(written)
    assert written["hands"][0]["deal"]["deck"] == list(deck)


async def test_bots_play_on_a_card_at_a_time_for_those_who_went_home(server):
    (ann,) = server.people("Ann")
    deck = await deep_cave(server, ann, seats=3, bots="reckless")
    await ann.press("Go home", ann.dm)
    for turned in (2, 3):
        assert path(deck[:turned]) in text(ann.dm).splitlines()
        assert "The bots play on" in text(ann.dm)
        assert "runs out" not in text(ann.dm) + text(server.table)
        await server.wait(WATCH_SECONDS + 0.3)
    await ann.slash("table leave")
    assert "Hand 1 revealed" in text(server.table) and "by default" not in text(server.table)


async def test_bots_that_are_watched_play_on_at_once_after_a_restart(server):
    (ann,) = server.people("Ann")
    deck = await deep_cave(server, ann, seats=3, bots="reckless")
    await ann.press("Go home", ann.dm)
    await server.restart()
    await server.wait(WATCH_SECONDS + 1)
    assert path(deck[:3]) in text(ann.dm).splitlines()


@pytest.mark.parametrize(("gem", "answer"), [(10, "Start"), (11, "1,089 chips at stake")])
async def test_the_stake_is_the_same_at_twelve_seats(server, gem, answer):
    (ann,) = server.people("Ann")
    result = await ann.slash("play", game="cave", seats=12, options=f"gem={gem}")
    assert answer in (labels(server.table) if gem == 10 else private(result))


async def test_the_strategy_page_gives_rules_of_thumb(server):
    (ann,) = server.people("Ann")
    page = private(await ann.slash("strategy", game="cave"))
    assert "**1 danger seen:** go deeper with under 9 gems. From there, it is close" in page


async def test_a_night_in_the_cave_reaches_its_podium(server):
    people = ann, bob = server.people("Ann", "Bob")
    await begin(server, ann, bob, games="cave", hands=3)
    for _ in range(20):
        for person, move in zip(people, ("Go home", "Go deeper"), strict=True):
            if move in labels(person.dm):
                await person.press(move, person.dm)
        await server.wait(3)
    assert "🥇" in text(scoreboard(server)) and "🏆" in text(server.public[-1])
