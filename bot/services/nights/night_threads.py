"""Shows a night's tables in threads."""

from contextlib import suppress

from bot.services.core.transaction import Refusal, Tx
from bot.services.nights import contests, nights
from bot.services.nights.nights import Night
from bot.services.play import tables


def thread_plan(tx: Tx, contest_id: int) -> tuple[Night, list[int]]:
    """A round's night, and the tables that need threads: none once the night is over."""
    night = nights.load(tx, contests.night_of(tx, contest_id) or 0)
    return night, [] if night.is_over else sorted(contests.seatings(tx, contest_id))


def move_into_thread(tx: Tx, night_id: int, table_id: int, thread_id: int) -> None:
    """Shows a table in a thread. The night keeps that for later rounds, to make few of them."""
    with nights.locked(tx, night_id) as night, suppress(Refusal):
        night.threads = " ".join(dict.fromkeys([*(night.threads or "").split(), str(thread_id)]))
        with tables.locked(tx, table_id) as table:
            table.channel_id, table.is_public = thread_id, True


def leave_thread(tx: Tx, table: tables.Table) -> None:
    """Makes a contest's table private, its thread being gone."""
    night_id = contests.night_of(tx, table.contest_id)
    if night_id is None or not table.is_public:
        return
    with nights.locked(tx, night_id) as night, tables.locked(tx, table.id) as table:
        kept = [each for each in (night.threads or "").split() if int(each) != table.channel_id]
        night.threads = " ".join(kept)
        table.channel_id, table.is_public = night.channel_id, False
