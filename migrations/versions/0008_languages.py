"""Each person's locale and each server's, and the language that its moderators chose."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("people", sa.Column("locale", sa.Text()))
    op.add_column("guilds", sa.Column("locale", sa.Text()))
    op.add_column("settings", sa.Column("language", sa.Text()))
