import pytest

from engine.games import GAMES
from tests.chat.commands.test_nights import begin
from tests.chat.server import labels, private, simulated_server, text

WORDY = """
from engine.game import Ask, Game, Result, Step, View
from typing import NamedTuple

class State(NamedTuple):
    hands: tuple
    moves: tuple = ()

MOVES = ("Rock: hard", "✂️", -1, 0, 1, 2, 3)

class Wordy(Game):
    key, title, pitch, unit_name, unit = "wordy", "Wordy", "No options.", "chip", 1
    seat_range, default_seats = range(2, 3), 2
    def most_at_stake(self): return 1
    def deal(self, seats, chance): return State((4, 5))
    def next_step(self, state):
        ask = Ask("pick", MOVES, 0, {str(move): move for move in MOVES}, "Choose.")
        return Result((0, 0), ()) if state.moves else Step({0: ask, 1: ask})
    def advance(self, state, moves): return state._replace(moves=tuple(sorted(moves.items())))
    def view(self, state, seat):
        hands = tuple(hand if at == seat else None for at, hand in enumerate(state.hands))
        return View(seat, hands, state.moves)
    def rules(self): return "One.", "Two.", "Three."
    def example(self): return "None."
    def verdict(self, view, result, names): return f"Moves {[move for _, move in view.actions]}."
"""
SOLVED = "from engine.games import Duel\nclass Game(Duel):\n    key, title = '{0}', '{0}'"


@pytest.fixture
def fingers(site):
    site.install_the_example()
    site.start()


async def test_random_fills_its_seats_and_makes_its_default_moves(fingers, server):
    (ann,) = server.people("Ann")
    assert "Fingers" in private(await ann.slash("rules", game="fingers"))
    await server.start(ann, game="fingers", hands=2)
    await ann.press("0", ann.dm)
    for seconds in (5, 46):
        await server.wait(seconds)
    for shown in ("Practice table", "🤖 Dice", "by default", "All hands are played"):
        assert shown in text(server.table)
    assert "**1,000** chips" in private(await ann.slash("balance"))
    for refused in (
        await ann.press("Review", ann.dm),
        await ann.slash("strategy", game="fingers"),
        await ann.slash("play", game="fingers", bots="nash"),
        await server.moderator("Max").slash("night start", games="fingers", ranked=True),
    ):
        assert "has no solver" in private(refused) and "\n" not in private(refused)


async def test_it_needs_no_catalogue_in_a_translated_server(fingers, config):
    async with simulated_server(config, "es-ES") as server:
        ana = server.speaker("Ana", "es-ES")
        assert "The total decides." in private(await ana.slash("rules", game="fingers"))
        await ana.slash("play", game="fingers", hands=2)
        await ana.press("Empezar")
        assert "Mano 1 de 2" in text(ana.dm) and "Show 0, 1 or 2 fingers." in text(ana.dm)
        await ana.press("2", ana.dm)
        assert "wins: the total is" in text(server.table)


async def test_any_move_that_the_protocol_allows_is_pressed_and_stored_as_it_is(site, server):
    site.install("wordy", WORDY, wordy="wordy:Wordy")
    site.start()
    ann, bob = server.people("Ann", "Bob")
    assert "Options\nNone." in private(await ann.slash("rules", game="wordy"))
    await server.start(ann, bob, game="wordy", hands=3)
    assert "Your hand: **4**\n" in text(ann.dm)
    await ann.press("Rock: hard", ann.dm)
    await bob.press("-1", bob.dm)
    assert "Moves ['Rock: hard', -1]." in text(server.table)
    await server.wait(5)
    await ann.press("✂️", ann.dm)
    await server.wait(46)
    assert "Moves ['✂️', 0]." in text(server.table)


async def test_help_fits_one_message_however_many_games_there_are(site, server):
    for number in range(30):
        site.install(f"game{number}", SOLVED.format(f"game{number}"), game=f"game{number}:Game")
    site.start()
    (ann,) = server.people("Ann")
    assert len(GAMES) > 30
    await ann.slash("help")
    await ann.press("All games", ann.ephemerals[-1])
    assert len(labels(ann.ephemerals[-1])) == 25
    assert len(labels((await ann.slash("rules")).response.message)) == 24


async def test_a_table_of_an_uninstalled_game_is_refunded_and_its_history_opens(site, server):
    site.install("standoff", SOLVED.format("standoff"), standoff="standoff:Game")
    site.start()
    ann, bob = server.people("Ann", "Bob")
    await server.start(ann, bob, game="standoff", seats=2)
    await ann.press("20", ann.dm)
    await bob.press("Ante 10", bob.dm)
    await server.wait(5)
    assert "**910** chips" in private(await ann.slash("balance"))
    site.uninstall_all()
    await server.restart()
    await server.wait(1)
    for message in (server.table, ann.dm):
        assert "This game was uninstalled" in text(message)
    assert "**1,010** chips" in private(await ann.slash("balance"))
    assert "standoff · Table 1 · Hand 1\n20 · **+10**" in text(await ann.hands())
    assert "standoff\nAmong people: **+10**" in private(await ann.slash("stats"))
    for refused in (
        await ann.press("Play again"),
        await ann.slash("review"),
        await ann.fair_deal(),
    ):
        assert private(refused) == "`standoff` is no longer installed here."


async def test_a_night_goes_on_without_its_uninstalled_games(fingers, site, server):
    ann, bob = server.people("Ann", "Bob")
    await begin(server, ann, bob, games="fingers, fingers, duel", hands=1)
    assert "Round 1 · Fingers" in text(ann.dm)
    site.uninstall_all()
    await server.restart()
    await server.wait(26)
    assert "Round 3 · Duel" in text(ann.dm)
