"""When each move was sent, so that a slow one cannot replace a later one."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("moves", sa.Column("sent_at", sa.Double))
