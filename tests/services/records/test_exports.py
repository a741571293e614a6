from bot.screens.records.exports import flat
from bot.services.records import exports
from bot.services.rounds import results
from tests.services.rounds.test_daily_number import enter
from tests.services.rounds.test_showdowns import play_day


async def test_a_move_that_was_made_for_a_player_is_marked(club):
    table = await club.table("Ann", "Bob", seats=2, hands=1)
    await club.move(table, Ann=40)
    await club.wait(46)
    (hand,) = await club.read(lambda tx: list(exports.hands(tx, None)))
    seats = [(seat["name"], seat["moves"], seat["defaults"]) for seat in hand["seats"]]
    assert seats == [("Ann", [40], []), ("Bob", [10], [0])]
    assert hand["at"] == "2027-01-15T12:00:46+00:00"


async def test_a_showdown_has_a_row_for_each_entry(club):
    await play_day(club, "Ann", "Bob", "Cy")
    rows = await club.read(lambda tx: list(flat(results.export_showdowns(tx, None))))
    assert [(row["player"], row["bets"][:5], row["score"]) for row in rows] == [
        ("Ann", "40 40", 100),
        ("Bob", "20 20", 50),
        ("Cy", "10 10", 0),
    ]


async def test_every_closed_round_is_exported_with_its_game_and_scores(club):
    await enter(club, Ann=2, Bob=1, Cy=3)
    await club.pass_time(86_400)
    await play_day(club, "Ann", "Bob")
    await enter(club, Ann=5)
    number, showdown = await club.read(lambda tx: list(results.export(tx, None)))
    assert number == {
        "guild": "1",
        "id": "1",
        "kind": "daily",
        "game": "smallest-number",
        "day": "2027-01-15",
        "options": {},
        "entries": [
            {"player": "Bob", "name": "Bob", "move": 1, "score": 100},
            {"player": "Ann", "name": "Ann", "move": 2, "score": 50},
            {"player": "Cy", "name": "Cy", "move": 3, "score": 0},
        ],
    }
    assert [(row["move"][:5], row["score"]) for row in flat([showdown])] == [
        ("40 40", None),
        ("20 20", None),
    ]
