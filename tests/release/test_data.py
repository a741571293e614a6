"""What a release stored opens whole, and exports as it did."""

import csv
import io
import json

import pytest

from bot.services.admin import books_check
from bot.services.core.runner import running
from engine import receipt
from tests.release.conftest import DROPPED, rows_by_table
from tests.release.surface import EXPORTS
from tests.wire.process import nashville


def as_in_schema_0009(rows):
    """Undoes each later migration on today's rows. A new migration adds its step here."""
    for each in rows["open_rounds"]:
        if each["kind"] == "number":
            assert each["terms"] == "smallest-number"
            each["terms"] = ""
        each["terms"] = each["terms"].removeprefix("showdown bets=").replace(",", " ")
    topics = {"number": "daily-number", "showdown": "showdown"}
    days = {each["id"]: topics.get(each["kind"]) for each in rows["open_rounds"]}
    has_card = {each["guild_id"] for each in rows["settings"] if each["daily_channel"]}
    for post in rows["bulletins"]:
        if post["kind"] == "daily card" and post["guild_id"] not in has_card:
            post["kind"] = days[post["subject"]]
    for night in rows["nights"]:
        assert night["zone"] or not (night["wall_time"] and night["due_at"])
        night["zone"] = None  # None of the fixture's named one.
        night["is_knockout"] = night["format"] == "knockout"
        night["league_id"] = night["season_id"] if night["finalists"] else None
    sent = {each["bulletin_id"]: each["message_id"] for each in rows["messages"]}
    for post in rows["bulletins"]:
        post["message_id"] = sent.get(post["id"])
    rows["messages"] = [
        each | {"kind": each["kind"].replace("public", "table")}
        for each in rows["messages"]
        if each["table_id"]
    ]
    for season in rows["seasons"]:
        rules = (season["ladder_rules"] or f"{season['best_days']} 1 0").split()
        names = "most_matches", "least_matches", "most_meetings"
        season |= zip(names, map(int, rules), strict=True)
    for each in rows["standings"]:
        each["mean"] = each["points"]
    rated = [each for each in rows["placings"] if each["turn"]]
    turns = {each["contest_id"]: each["turn"] for each in rated}
    rows["matches"] = [
        each
        | {"id": turns[each["id"]], "contest_id": each["id"]}
        | {"season_id": each["ladder_id"], "voided": each["is_void"]}
        for each in rows["contests"]
        if each["id"] in turns
    ]
    rows["results"] = [
        each | {"match_id": each["turn"], "stale": each["is_stale"]} for each in rated
    ]
    return rows


def as_in_schema_0001(rows):
    rows = as_in_schema_0009(rows)
    for night in rows["nights"]:
        rounds = [each for each in rows["night_rounds"] if each["night_id"] == night["id"]]
        games = {each["number"]: each["game"] for each in rounds}
        night["programme"] = ",".join(games[number] for number in range(1, len(games) + 1))
    for table in rows["tables"]:
        table |= {"held": table["suspended"], "trouble": table["missing_permissions"]}
        table |= {"pace": table["step_seconds"], "paced_from": table["timed_from"]}
    seats = {
        each["member_id"]: each["table_id"] for each in rows["sitters"] if each["status"] != "left"
    }
    for contact in rows["contacts"]:
        # It had the id of its interaction, which simcord's token ends in.
        was = {"table_id": seats[contact["member_id"]], "kind": "contact", "is_original": True}
        was["message_id"] = int(contact["token"].rpartition("_")[2])
        rows["messages"].append(contact | was)
    rows["number_rounds"] = [each for each in rows["open_rounds"] if each["kind"] == "number"]
    rows["number_picks"] = [each | {"number": int(each["move"])} for each in rows["entries"]]
    return rows


def is_reshaped(table, row, release):
    """The upgrade closes a running ladder and changes its successor, and the queue's posts go."""
    running = [each["id"] for each in release.rows["seasons"] if each["closed_at"] is None]
    return (table == "seasons" and row["id"] in running) or row.get("kind") == "match"


def test_the_fixture_has_something_in_every_table(release):
    assert [name for name, rows in release.rows.items() if not rows] == []


async def test_every_value_is_still_there(release, released_config):
    async with running(released_config) as runner:
        undo = {"0001": as_in_schema_0001, "0009": as_in_schema_0009}[release.schema]
        found = undo(await runner.read(lambda tx: rows_by_table(tx.connection)))
        assert await runner.read(books_check.faults) == []
    found["notes"] += [each for each in release.rows["notes"] if "commands:" in each["name"]]
    for name in release.rows.keys() - DROPPED:
        columns = [each for each in release.rows[name][0] if not {each, f"{name}.{each}"} & DROPPED]
        old, new = (
            {
                tuple(row[each] for each in columns)
                for row in rows[name]
                if not is_reshaped(name, row, release)
            }
            for rows in (release.rows, found)
        )
        assert new >= old if name in ("seasons", "bulletins") else new == old, name


def only_as_in(released, found):
    """Leaves out any fields that have been added since."""
    if isinstance(released, dict):
        return {name: only_as_in(value, found[name]) for name, value in released.items()}
    if isinstance(released, list):
        return [only_as_in(*pair) for pair in zip(released, found, strict=True)]
    return found


@pytest.mark.parametrize(("what", "kind"), [each for each in EXPORTS if each[0] != "standings"])
def test_the_exports_agree(release, released_config, what, kind):
    url = released_config.database.url
    found = nashville("export", what, "--format", kind, NASHVILLE_DATABASE_URL=url).stdout
    released = (release.folder / f"{what}.{kind}").read_text("utf-8")
    if kind == "csv":
        old, new = (list(csv.reader(io.StringIO(each))) for each in (released, found))
        assert [row[: len(old[0])] for row in new] == old
    else:
        old, new = (list(map(json.loads, each.splitlines())) for each in (released, found))
        assert only_as_in(old, new) == old


def test_every_standing_is_exported_as_it_was(release, released_config):
    """But that the ladder which was running has ended. Seasons that nobody started are added."""
    url = released_config.database.url
    lines = nashville("export", "standings", NASHVILLE_DATABASE_URL=url).stdout.splitlines()
    old = list(
        map(json.loads, (release.folder / "standings.jsonl").read_text("utf-8").splitlines())
    )
    known = {(each["guild"], each["season"]) for each in old}
    new = [each for each in map(json.loads, lines) if (each["guild"], each["season"]) in known]
    for was, now in zip(old, new, strict=True):
        if now["final"] and not was["final"]:
            was |= {"final": True, "ends": now["ends"]}
        assert only_as_in(was, now) == was
        assert now["champion"] == (now["final"] and now["rank"] == 1)


def test_a_receipt_is_written_as_it_was(release, released_config):
    written = nashville("receipt", "4", NASHVILLE_DATABASE_URL=released_config.database.url)
    assert json.loads(written.stdout) == release.json("receipt-4")


def test_every_games_receipt_still_checks_out(release):
    games = set()
    for path in release.folder.glob("receipt-*.json"):
        receipt.check(found := receipt.parse(path.read_bytes()))
        games.add(found["game"])
    assert games == {table["game"] for table in release.rows["tables"]}
