"""Play in the room, stories of hands, challenges, and nights that keep to their length."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_FLAGS = [
    ("bulletins", "in_room"),
    ("contacts", "in_room"),
    ("hands", "bluff_shown"),
    ("nights", "in_room"),
    ("people", "refuses_challenges"),
    ("tables", "in_room"),
    ("tables", "without_bots"),
]
_OPTIONAL = [
    ("contests", "progress", sa.Text),
    ("hands", "headline", sa.Text),
    ("hands", "hero", sa.Integer),
    ("nights", "seconds_left", sa.Double),
    ("nights", "round_began_at", sa.Double),
    ("settings", "in_room", sa.Boolean),
    ("settings", "pictures", sa.Boolean),
]


def upgrade() -> None:
    for table, name in _FLAGS:
        op.add_column(table, sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    for table, name, kind in _OPTIONAL:
        op.add_column(table, sa.Column(name, kind))
    op.add_column("messages", sa.Column("edition", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "challenges",
        sa.Column("table_id", Id, autoincrement=False, nullable=False),
        sa.Column("person_id", Id, nullable=False),
        sa.Column("made_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["table_id"], ["tables.id"], name="fk_challenges_table_id"),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="fk_challenges_person_id"),
        sa.PrimaryKeyConstraint("table_id", name="pk_challenges"),
    )
    op.create_index("ix_challenges_person_id", "challenges", ["person_id"])
