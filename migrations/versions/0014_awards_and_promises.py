"""The awards and promises that a profile shows, and a member's tables in order."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "awards",
        sa.Column("table_id", _ID, sa.ForeignKey("tables.id"), primary_key=True),
        sa.Column("title", sa.Text, primary_key=True),
        sa.Column("member_id", _ID, sa.ForeignKey("members.id"), nullable=False),
    )
    op.create_index("ix_awards_member_id_title", "awards", ["member_id", "title"])
    op.create_table(
        "promises",
        sa.Column("hand_id", _ID, sa.ForeignKey("hands.id"), primary_key=True),
        sa.Column("member_id", _ID, sa.ForeignKey("members.id"), primary_key=True),
        sa.Column("is_kept", sa.Boolean, nullable=False),
    )
    op.create_index("ix_promises_member_id_is_kept", "promises", ["member_id", "is_kept"])
    op.drop_index("ix_sitters_member_id", "sitters")
    op.create_index("ix_sitters_member_id_table_id", "sitters", ["member_id", "table_id"])
