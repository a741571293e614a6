"""A player can finish the hand in play before they leave."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    leaving = sa.Column("leaving", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("sitters", leaving)
