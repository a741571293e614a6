import pytest

from engine.games import GAMES
from engine.variety import next_games
from tests.chat.server import labels, private, text


async def pick(server, picks):
    for person, number in picks.items():
        await person.slash("pick", number=str(number))
    await server.wait(1)


@pytest.mark.parametrize("where", ["dm", "here"])
async def test_friends_move_on_with_one_press_each_and_keep_their_score(server, where):
    ann, bob, cy, dee = server.people("Ann", "Bob", "Cy", "Dee")
    await server.start(ann, bob, cy, dee, game="smallest-number", hands=1, where=where)
    await pick(server, {ann: 1, bob: 2, cy: 2, dee: 2})
    ended = server.table
    await bob.press("Next game", ended)
    await cy.press("Next game", ended)
    first, second = bob.ephemerals[-1], cy.ephemerals[-1]
    assert labels(first) == ["Castles", "The cave", "Split or steal"]
    await bob.press("Castles", first)
    assert "Castles is already chosen" in private(await cy.press("The cave", second))
    assert "Castles is already chosen" in private(await cy.press("Play again", ended))
    await server.wait(3)
    calls = [each for each in server.public if "picked the next game" in each.content]
    called = "".join(each.content for each in calls)
    assert [called.count(f"<@{each.user.id}>") for each in (ann, bob, cy, dee)] == [1, 0, 1, 1]
    await ann.press("Join", calls[0])
    await cy.press("Next game", ended)
    await server.wait(1)
    lobby = text(server.table)
    assert "Players: 3 of" in lobby and "▫️ Dee" not in lobby and "🤖" not in lobby
    assert "Score after 1 game\n🥇 Ann · **3**" in lobby
    assert ("It is played here" in lobby) == (where == "here")
    await bob.press("Start")
    await server.wait(1)
    assert "Hand 1 of" in text(server.table) and "🤖" not in text(server.table)


async def test_the_score_adds_up_through_play_again_until_a_long_break(server):
    ann, bob, cy = server.people("Ann", "Bob", "Cy")
    await server.start(ann, bob, cy, game="smallest-number", hands=1)
    await pick(server, {ann: 1, bob: 2, cy: 2})
    for _ in range(2):
        ended = server.table
        for person in (ann, bob, cy):
            await person.press("Play again", ended)
        await ann.press("Start")
        await pick(server, {ann: 2, bob: 1, cy: 2})
    for message in (server.table, cy.dm):
        assert "Score after 3 games\n🥇 Bob · **4**\n🥈 Ann · **2**\n🥉 Cy · **0**" in text(message)
    await server.skip(1_801)
    await ann.press("Play again")
    assert "Score after" not in text(server.table)


@pytest.mark.parametrize(
    ("guests", "options", "bots"),
    [(2, {}, 0), (1, {}, 1), (0, {}, 4), (2, {"seats": 5}, 2), (2, {"bots": "random"}, 2)],
)
async def test_bots_come_only_when_needed_or_asked_for(server, guests, options, bots):
    ann, *others = server.people("Ann", "Bob", "Cy")
    await server.start(ann, *others[:guests], game="two-thirds", **options)
    assert text(server.table).count("🤖") == bots
    assert "Hand 1 of 4" in text(server.table)


@pytest.mark.parametrize("people", range(1, 13))
def test_three_other_games_of_three_kinds_seat_any_group(people):
    played = ["sealed-poker"]
    for _ in range(12):
        offered = [GAMES[key] for key in next_games(people, played, 1_000)]
        assert len({each.kind for each in offered}) == 3
        assert all(people == 1 or people in each.seat_range for each in offered)
        assert played[-1] not in [each.key for each in offered]
        played.append(offered[0].key)
    assert len(set(played[:6])) == 6


async def test_a_rival_sees_the_next_challenges_game_before_it_is_dealt(server):
    ann, bob = server.people("Ann", "Bob")
    await ann.slash("challenge", member=bob.member, game="sealed-poker")
    await bob.press("Accept")
    for _ in range(10):
        await ann.slash("bet", amount="20")
        await bob.slash("bet", amount="10")
        await server.wait(5)
    ended = server.table
    await ann.press("Next game", ended)
    await ann.press("The cave", ann.ephemerals[-1])
    await bob.press("Next game", ended)
    assert labels(bob.ephemerals[-1]) == ["The cave"] and "Accept" in labels(server.table)
    await bob.press("The cave", bob.ephemerals[-1])
    await server.wait(1)
    assert "Hand 1 of 4" in text(server.table)
