import asyncio
import csv
import json

import pytest

from tests.services.competitions.playing import night
from tests.wire.process import nashville


@pytest.fixture
async def export(club, config):
    """Zoë leads a season that nobody set up. Another server has played too."""
    await night(club, "Zoë =1+1 Bob")
    await night(club, "Cy Zoë", guild=2)

    async def lines(*options):
        result = await asyncio.to_thread(
            nashville, "export", "standings", *options, NASHVILLE_DATABASE_URL=config.database.url
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout.splitlines()

    return lines


async def test_as_json_it_covers_every_server(export):
    rows = [json.loads(line) for line in await export()]
    assert rows[0] == {
        "guild": "1",
        "season": 1,
        "starts": "2027-01-01T00:00:00+00:00",
        "ends": "2027-02-01T00:00:00+00:00",
        "final": False,
        "rank": 1,
        "player": "Zoë",
        "name": "Zoë",
        "points": 300,
        "counted": 1,
        "played": 1,
        "champion": False,
    }
    assert [(row["guild"], row["rank"], row["name"]) for row in rows[1:]] == [
        ("1", 2, "=1+1"),
        ("1", 3, "Bob"),
        ("2", 1, "Cy"),
        ("2", 2, "Zoë"),
    ]


async def test_as_csv_for_one_server_it_is_safe_in_a_spreadsheet(export):
    lines = await export("--guild", "1", "--format", "csv")
    assert lines[0].startswith("\ufeffguild,season,starts,ends,final,rank,player,name,points,")
    rows = [(row["rank"], row["name"]) for row in csv.DictReader(lines)]
    assert rows == [("1", "Zoë"), ("2", "'=1+1"), ("3", "Bob")]


@pytest.mark.slow
def test_hands_are_exported_with_their_deal_and_can_be_filtered(sqlite_config):
    url = {"NASHVILLE_DATABASE_URL": sqlite_config.database.url}
    for game, move in (("duel", "40"), ("smallest-number", "2")):
        nashville("play", game, "--hands", "1", typed=f"{move}\n", **url)
    duel, picks = map(json.loads, nashville("export", "hands", **url).stdout.splitlines())
    dealt = json.loads(nashville("receipt", "1", **url).stdout)["hands"][0]["deal"]["hands"]
    assert [seat["hand"] for seat in duel["seats"]] == dealt
    assert (duel["options"]["ante"], duel["night"], duel["scored"]) == (10, None, True)
    assert {(seat["hand"], *seat["defaults"]) for seat in picks["seats"]} == {(None,)}
    assert json.loads(nashville("export", "hands", "--table", "2", **url).stdout) == picks
    assert nashville("export", "hands", "--night", "1", **url).stdout == ""
    assert nashville("export", "balances", "--night", "1", **url).returncode == 2
    header = nashville("export", "showdowns", "--format", "csv", **url).stdout
    assert header == "guild,day,ladder,player,bets,score\n"
