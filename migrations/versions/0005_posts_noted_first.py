"""What it takes to find a post again after its reply was lost."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("messages", sa.Column("attempt", sa.BigInteger()))
    op.add_column("bulletins", sa.Column("retired_id", sa.BigInteger()))
