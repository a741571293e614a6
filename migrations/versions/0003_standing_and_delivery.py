"""Usernames, departures of members, rebuy counts, contacts, and timers that wait for delivery."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("members", sa.Column("username", sa.Text()))
    op.add_column("members", sa.Column("name_key", sa.Text()))
    op.add_column("members", sa.Column("left_at", sa.Double()))
    op.create_index("ix_members_guild_id_name_key", "members", ["guild_id", "name_key"])
    left = sa.text("left_at IS NOT NULL")
    op.create_index(
        "ix_members_left", "members", ["guild_id"], sqlite_where=left, postgresql_where=left
    )
    op.add_column("settings", sa.Column("rebuys", sa.Integer()))
    op.alter_column("tables", "pace", new_column_name="step_seconds")
    op.alter_column("tables", "paced_from", new_column_name="timed_from")
    op.add_column("tables", sa.Column("stated_due_at", sa.Double()))
    with op.batch_alter_table("audit_log") as log:
        log.alter_column("host_id", existing_type=Id, nullable=True)
    _create_for_members(
        "rebuys",
        sa.Column("day_ends_at", sa.Double(), nullable=False),
        sa.Column("taken", sa.Integer(), nullable=False),
    )
    _create_for_members(
        "contacts",
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("token_expires_at", sa.Double(), nullable=False),
    )
    op.execute(
        "INSERT INTO contacts (member_id, channel_id, token, token_expires_at) "
        "SELECT member_id, channel_id, token, token_expires_at FROM messages "
        "WHERE kind = 'contact' ORDER BY token_expires_at DESC ON CONFLICT DO NOTHING"
    )
    op.execute("DELETE FROM messages WHERE kind = 'contact'")
    op.create_table(
        "season_absences",
        sa.Column("season_id", Id, autoincrement=False, nullable=False),
        sa.Column("member_id", Id, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["season_id"], ["seasons.id"], name="fk_season_absences_season_id"),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_season_absences_member_id"),
        sa.PrimaryKeyConstraint("season_id", "member_id", name="pk_season_absences"),
    )
    op.create_index("ix_season_absences_member_id", "season_absences", ["member_id"])


def _create_for_members(name: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("member_id", Id, autoincrement=False, nullable=False),
        *columns,
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name=f"fk_{name}_member_id"),
        sa.PrimaryKeyConstraint("member_id", name=f"pk_{name}"),
    )
