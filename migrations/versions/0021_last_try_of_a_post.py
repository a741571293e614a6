"""A post that awaits Discord's reply notes when it was sent, and what it said."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("messages", sa.Column("tried_at", sa.Double))
    op.add_column("messages", sa.Column("words_hash", sa.BigInteger))
