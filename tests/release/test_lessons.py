"""The released lessons, after they became the circuit."""

import sqlite3
from contextlib import closing

from bot.config import Config
from bot.screens.play.seat import seat_screen
from bot.services.core.runner import running
from bot.services.play import lessons
from bot.services.play.tables import Ending, Phase
from bot.services.views import snapshots


async def test_a_pass_becomes_a_star(released_config):
    async with running(released_config) as runner:
        assert await runner.read(lessons.stars_of, 2) == (1, 72)


async def test_a_lesson_in_play_is_closed_and_offers_the_new_stage(release):
    (table,) = (row["id"] for row in release.rows["tables"] if row["lesson"])
    with closing(sqlite3.connect(release.file)) as connection:
        connection.executescript(
            f"UPDATE tables SET phase = 'hand', ending = NULL, due_at = 1 WHERE id = {table};"
            "UPDATE sitters SET status = 'left';"  # The learner has gone on to another table.
            f"UPDATE sitters SET status = 'seated', remark = NULL WHERE table_id = {table};"
            f"UPDATE hands SET status = 'open', step = 0 WHERE table_id = {table} AND number = 5"
        )
    async with running(Config(database={"url": f"sqlite:///{release.file}"})) as runner:
        seen = await runner.read(snapshots.snapshot, table)
    (seat,) = seen.seats.values()
    assert (seen.table.phase, seen.table.ending, seat.hand) == (Phase.CLOSED, Ending.ENDED, None)
    screen = seat_screen(seen.table, seat)
    assert screen.sections[-1].lines == ["This table was ended early."]
    assert "Try again" in [button.label for button in screen.buttons[0]]
