"""A table that follows another names the first of their sitting."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    table_id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.add_column("tables", sa.Column("sitting_id", table_id))
    follows = sa.text("sitting_id IS NOT NULL")
    op.create_index(
        "ix_tables_sitting_id",
        "tables",
        ["sitting_id"],
        sqlite_where=follows,
        postgresql_where=follows,
    )
