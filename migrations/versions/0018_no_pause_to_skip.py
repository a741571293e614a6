"""A reveal comes with the next deal, so there is no pause to skip."""

from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.drop_column("sitters", "skips_pause")
