"""Marks and indexes for deleting a server and replaying ratings in steps, and people's expiry."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_INDEXED = {
    "bulletins": "guild_id",
    "champions": "member_id",
    "contests": "guild_id",
    "matches": "season_id",
    "passes": "guild_id",
    "past_zones": "guild_id",
    "queue": "guild_id",
    "standings": "member_id",
    "transfers": "book",
}


def upgrade() -> None:
    for table, column in _INDEXED.items():
        op.create_index(f"ix_{table}_{column}", table, [column])
    for table, flag, key in (("guilds", "deleting", "id"), ("results", "stale", "match_id")):
        op.add_column(table, sa.Column(flag, sa.Boolean, nullable=False, server_default=sa.false()))
        op.create_index(
            f"ix_{table}_{flag}",
            table,
            [key],
            sqlite_where=sa.text(f"{flag} = 1"),
            postgresql_where=sa.text(flag),
        )
    op.add_column("people", sa.Column("expires_at", sa.Double()))
    timed = sa.text("expires_at IS NOT NULL")
    op.create_index(
        "ix_people_expires_at", "people", ["expires_at"], sqlite_where=timed, postgresql_where=timed
    )
    # Erasing used to leave the id of the DM in which a lesson was held.
    op.execute(
        "UPDATE tables SET channel_id = NULL WHERE lesson IS NOT NULL AND host_id IN "
        "(SELECT id FROM members WHERE person_id IN (SELECT person_id FROM erasures))"
    )
