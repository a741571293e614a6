"""What must hold whatever has happened. Each is a service, so it sees one moment."""

from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy import update

from bot.services.play import clock
from bot.services.records import receipts
from bot.services.rounds import results
from bot.services.schedule import chores
from bot.services.views import snapshots
from bot.storage import schema
from engine import receipt

KEPT = "guild_id NOT IN (SELECT id FROM guilds WHERE deleting)"
"""Of a server that is being deleted, only a part is left."""


def rows(tx, statement):
    return tx.connection.exec_driver_sql(statement).all()


def seats(tx):
    return rows(
        tx,
        """SELECT "user", phase, table_id, contest_id, forfeited, kicked, left_at,
            sitters.member_id IN (SELECT member_id FROM bars) AS barred
        FROM sitters JOIN tables ON tables.id = table_id JOIN members ON members.id = member_id
        JOIN people ON people.id = members.person_id WHERE status != 'left'""",
    )


def nobody_holds_two_seats(tx):
    held = seats(tx)
    assert len({each.user for each in held}) == len(held), held
    assert all(each.user and each.phase != "closed" for each in held), held
    twice = "SELECT hand_id FROM hand_seats GROUP BY hand_id, member_id HAVING count(member_id) > 1"
    assert rows(tx, twice) == []


def nobody_plays_without_standing(tx):
    """Someone who is barred may only finish their hand."""
    for each in seats(tx):
        assert each.left_at is None and (each.kicked or not each.barred), each
    entered = f"""SELECT name FROM members WHERE {KEPT}
        AND (left_at IS NOT NULL OR id IN (SELECT member_id FROM bars)) AND id IN (
            SELECT member_id FROM night_players
            JOIN nights ON nights.id = night_id WHERE present AND due_at IS NOT NULL)"""
    assert rows(tx, entered) == []


def still_open(tx):
    return rows(
        tx,
        f"""SELECT kind, id, due_at FROM (
        SELECT 'table' AS kind, id, due_at, guild_id FROM tables WHERE phase != 'closed'
        UNION ALL SELECT 'night', id, due_at, guild_id FROM nights
            WHERE phase NOT IN ('over', 'cancelled')
        UNION ALL SELECT 'contest', id, NULL, guild_id FROM contests WHERE status = 'open'
        UNION ALL SELECT 'round', id, due_at, guild_id FROM open_rounds WHERE status != 'closed'
        UNION ALL SELECT 'departure', guild_id, due_at, guild_id FROM departures
        UNION ALL SELECT 'season', id, ends_at, guild_id FROM seasons
            WHERE closed_at IS NULL AND length = 'custom') AS things WHERE {KEPT}""",
    )


def nothing_is_stuck(tx):
    tables = rows(tx, "SELECT * FROM tables WHERE phase != 'closed' OR nudge_at IS NOT NULL")
    to_score = {subject for chore, subject in chores.due(tx) if chore.name == "Contest"}
    moving = to_score | {each.contest_id for each in tables}
    for kind, subject, due_at in still_open(tx):
        has_a_future = subject in moving if kind == "contest" else due_at is not None
        assert has_a_future, f"Nothing will ever happen to {kind} {subject}."
    for each in (each for each in tables if each.phase == "hand"):
        assert each.due_at <= tx.now + each.timer + clock.LONGEST_DELIVERY_SECONDS, each
    rounds = rows(
        tx,
        f"""SELECT id, phase, (SELECT count(*) FROM contests WHERE night_id = nights.id
            AND status = 'open') AS in_play FROM nights WHERE {KEPT}""",
    )
    assert all(each.in_play == (each.phase == "playing") for each in rounds), rounds


def receipts_verify(tx):
    for (table,) in rows(tx, f"SELECT id FROM tables WHERE phase = 'closed' AND {KEPT}"):
        receipt.check(receipts.of_table(tx, table))


def no_view_has_anothers_secret(tx):
    """Changes each secret in the database for a moment. Only its owner may see a difference."""
    for table, secret in rows(tx, "SELECT id, secret FROM tables WHERE phase != 'closed'"):
        before = snapshots.snapshot(tx, table)
        assert bytes(secret).hex() not in repr(before)
        if not (live := before.table.hand):
            continue
        query = f"SELECT id, seed FROM hands WHERE table_id = {table} AND number = {live.number}"
        ((hand, seed),) = rows(tx, query)
        with _changed(tx, schema.hands, {"id": hand}, "seed", seed, bytes(seed)[::-1]):
            assert _seen(snapshots.snapshot(tx, table)) == _seen(before), "The deal shows."
        for owner, seat in before.seats.items():
            if seat.hand and seat.hand.move is not None:
                made, legal = seat.hand.move, seat.hand.ask.moves
                other = legal[-1] if made == legal[0] else legal[0]
                key = {"hand_id": hand, "step": live.step, "seat": seat.hand.view.seat}
                with _changed(tx, schema.moves, key, "move", str(made), str(other)):
                    after = snapshots.snapshot(tx, table)
                assert after.seats[owner].hand.move == other
                assert _seen(after, but=owner) == _seen(before, but=owner), "A sealed move shows."


@contextmanager
def _changed(tx, table, key, column, old, new):
    tx.run(update(table).filter_by(**key).values({column: new}))
    yield
    tx.run(update(table).filter_by(**key).values({column: old}))


def _seen(snapshot, but=None):
    """All that the public and the seats see, apart from each seat's own hand."""

    def blind(seat):
        if seat.hand is None:
            return seat
        view = seat.hand.view
        others = tuple(held for at, held in enumerate(view.hands) if at != view.seat)
        return replace(seat, hand=replace(seat.hand, view=view._replace(hands=others)))

    return snapshot.table, [blind(seat) for owner, seat in snapshot.seats.items() if owner != but]


def picks_stay_sealed(tx):
    for round_id, guild in rows(
        tx, "SELECT id, guild_id FROM open_rounds WHERE status != 'closed'"
    ):
        shown = results.result(tx, guild, round_id)
        assert not (shown.top or shown.winners or shown.season or shown.shift), shown
        assert str(round_id) not in [each["id"] for each in results.export(tx, guild)]
