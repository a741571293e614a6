"""Lessons become the circuit's stages. A pass is one star, and a lesson in play is ended."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

IN_PLAY = "SELECT id FROM tables WHERE lesson IS NOT NULL AND phase <> 'closed'"


def upgrade() -> None:
    op.add_column("lessons", sa.Column("stars", sa.Integer, nullable=False, server_default="0"))
    op.execute("UPDATE lessons SET stars = 1 WHERE passed")
    # Their rivals and games have changed. They are practice, so no chips are in escrow.
    op.execute(
        f"UPDATE hands SET status = 'refunded' WHERE status = 'open' AND table_id IN ({IN_PLAY})"
    )
    op.execute(f"UPDATE sitters SET status = 'left' WHERE table_id IN ({IN_PLAY})")
    op.execute(
        "UPDATE tables SET phase = 'closed', ending = 'ended', revision = revision + 1, "
        "due_at = NULL, nudge_at = NULL, timed_from = NULL, stated_due_at = NULL "
        f"WHERE id IN ({IN_PLAY})"
    )
