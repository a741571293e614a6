"""One daily puzzle, with its secret, tries, streaks and reminders."""

from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.add_column("open_rounds", sa.Column("secret", sa.LargeBinary))
    op.add_column("open_rounds", sa.Column("streak", sa.Integer))
    op.create_index("ix_open_rounds_guild_id_day", "open_rounds", ["guild_id", "day"])
    op.add_column("entries", sa.Column("tries", sa.Text))
    op.add_column("settings", sa.Column("puzzle", sa.Text))
    op.create_table(
        "reminders",
        sa.Column("member_id", Id, sa.ForeignKey("members.id"), primary_key=True),
        sa.Column("due_at", sa.Double, nullable=False),
        sa.Column("missed", sa.Integer, nullable=False),
    )
    op.create_index("ix_reminders_due_at", "reminders", ["due_at"])
    op.execute(
        "UPDATE bulletins SET kind = 'daily card' WHERE kind IN ('showdown', 'daily-number') "
        "AND subject NOT IN (SELECT subject FROM bulletins WHERE kind = 'daily card')"
    )
    op.execute("DELETE FROM bulletins WHERE kind IN ('showdown', 'daily-number')")
    _merge_members_streaks(op.get_bind())
    _count_servers_streaks(op.get_bind())


def _merge_members_streaks(connection: sa.Connection) -> None:
    """A member's latest entry takes the longer streak of the two dailies, and the better best."""
    latest_of_each_kind = sa.text(
        "SELECT e.member_id, e.round_id, r.day, e.streak, e.best_streak FROM ("
        "  SELECT member_id, max(round_id) AS round_id FROM entries"
        "  JOIN open_rounds ON id = round_id WHERE day IS NOT NULL GROUP BY member_id, kind"
        ") AS latest JOIN entries AS e USING (member_id, round_id) "
        "JOIN open_rounds AS r ON r.id = e.round_id ORDER BY e.member_id, e.round_id"
    )
    save = sa.text(
        "UPDATE entries SET streak = :streak, best_streak = :best "
        "WHERE member_id = :member AND round_id = :round"
    )
    rows = connection.execute(latest_of_each_kind).all()
    for member, group in groupby(rows, lambda row: row.member_id):
        *_, last = both = list(group)
        # One that ended the day before is kept going by the entry in the other daily.
        streak = max(e.streak + (e.day < last.day) for e in both if e.day >= last.day - 1)
        best = max(streak, *(each.best_streak for each in both))
        if (streak, best) != (last.streak, last.best_streak):
            merged = {"member": member, "round": last.round_id, "streak": streak, "best": best}
            connection.execute(save, merged)


def _count_servers_streaks(connection: sa.Connection) -> None:
    """Only a server's latest day needs its count."""
    played = sa.text(
        "SELECT DISTINCT guild_id, day FROM open_rounds WHERE day IS NOT NULL "
        "ORDER BY guild_id, day DESC"
    )
    save = sa.text("UPDATE open_rounds SET streak = :streak WHERE guild_id = :guild AND day = :day")
    for guild, group in groupby(connection.execute(played).all(), lambda row: row.guild_id):
        days = [row.day for row in group]
        streak = sum(day == days[0] - nth for nth, day in enumerate(days))
        connection.execute(save, {"guild": guild, "day": days[0], "streak": streak})
