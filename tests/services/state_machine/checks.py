"""What must hold whatever has happened. Each is a service, so it sees one moment."""

from bot.services.play import clock
from bot.services.records import receipts
from bot.services.schedule import chores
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
        assert (
            each.due_at
            <= tx.now + each.timer + clock.READING_SECONDS + clock.LONGEST_DELIVERY_SECONDS
        ), each
    rounds = rows(
        tx,
        f"""SELECT id, phase, (SELECT count(*) FROM contests WHERE night_id = nights.id
            AND status = 'open') AS in_play FROM nights WHERE {KEPT}""",
    )
    assert all(each.in_play == (each.phase == "playing") for each in rounds), rounds


def receipts_verify(tx):
    for (table,) in rows(tx, f"SELECT id FROM tables WHERE phase = 'closed' AND {KEPT}"):
        receipt.check(receipts.of_table(tx, table))
